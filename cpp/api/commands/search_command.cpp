#include "api/commands.hpp"
#include "api/reports/advice_json.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"

namespace shardshift::api {

Json search_command(const Field& request, const Host& host) {
  const auto [scenario, workload, model] = read_workload_request(request, {"top", "exhaustive"});
  // One past the limit shows that the limit is passed.
  int top = limits::listed_layouts + 1;
  request["top"].read(top, 1, limits::listed_layouts);
  SearchOptions options{.top = static_cast<std::size_t>(top),
                        .progress = host.progress.part(0, 0.9)};
  request["exhaustive"].read(options.exhaustive);

  const double start_seconds = host.now_seconds();
  const SearchResult found = search(*model, workload, scenario.search, options);
  const double seconds = host.now_seconds() - start_seconds;
  if (found.layouts.size() > limits::listed_layouts) {
    request["top"].fail(
        fill("is needed, since more than {} layouts fit", {grouped(limits::listed_layouts)}));
  }

  Json report = Json::object({
      {"engine_version", engine_version},
      {"layouts",
       Json::array(found.layouts,
                   [&](const Scored& scored) { return result_json(*model, workload, scored); })},
      {"evaluated", found.evaluated},
      {"seconds", seconds},
  });
  if (found.layouts.empty()) {
    const Shortfall shortfall = shortfall_at(scenario, *model, workload, WorkloadOrigin::asked);
    report.set("shortfall", shortfall_json(request, scenario, *model, workload, shortfall));
  }
  return report;
}

}  // namespace shardshift::api
