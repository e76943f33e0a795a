#include "api/commands.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "api/wording/why_text.hpp"

namespace shardshift::api {
namespace {

Json pair_json(const TermPair& pair) {
  return Json::object({{"name", pair.name},
                       {"label", pair.label},
                       {"axis", axis_json(pair.axis)},
                       {"amounts", std::vector{pair.first, pair.second}},
                       {"difference", pair.second - pair.first}});
}

}  // namespace

Json compare_command(const Field& request, const Host& host) {
  const auto [scenario, workload, model] = read_workload_request(request, {"layouts"});
  const Field layouts = request["layouts"];
  if (layouts.size(2) != 2) {
    layouts.fail("must list two layouts");
  }
  const Scored a = requested_layout(layouts.at(0), scenario, *model, workload);
  host.progress.count(1, 2, "layouts tuned");
  const Scored b = requested_layout(layouts.at(1), scenario, *model, workload);
  const Comparison pair = compare(*model, workload, a.layout, b.layout);
  return Json::object({
      {"results", std::vector{result_json(*model, workload, a), result_json(*model, workload, b)}},
      {"time_s", Json::array(pair.time, pair_json)},
      {"memory_gib", Json::array(pair.memory_gib, pair_json)},
      {"capacity_gib", in_gib(model->capacity())},
      {"why", comparison_text(*model, compare_slower_first(*model, workload, a.layout, b.layout))},
  });
}

}  // namespace shardshift::api
