#include "analysis/cost_models.hpp"
#include "analysis/figures/memory_curve.hpp"
#include "api/commands.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "api/wording/memory_text.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {
namespace {

Json filled_json(const CostModel& model, const std::optional<FilledLayout>& filled) {
  if (!filled) {
    return {};
  }
  const auto& [layout, score] = filled->scored;
  Json entry = label_json(layout);
  entry.merge(Json::object({{"layout", layout_json(model, layout)},
                            {"gpus_per_replica", layout.replica_gpus()},
                            {"fits", score.fits},
                            {"safe", is_safe(model, score)},
                            {"state_gib", in_gib(filled->parts.state)},
                            {"activations_gib", in_gib(filled->parts.activations)},
                            {"other_gib", in_gib(filled->parts.other)},
                            {"required_memory_gib", in_gib(score.required_memory)}}));
  return entry;
}

}  // namespace

Json memory_curve_command(const Field& request, const Host& host) {
  request.allow_only({"scenario"});
  const Scenario scenario = requested_scenario(request);
  const auto model = make_cost_model(scenario);
  const auto point_json = [&](const MemoryPoint& point) {
    return Json::object({{"seq", point.workload.seq},
                         {"held", filled_json(*model, point.held)},
                         {"former", filled_json(*model, point.former)},
                         {"changes", point.changes},
                         {"text", memory_point_text(*model, point)}});
  };
  return Json::object(
      {{"gpus", scenario.phases.front().workload.gpus},
       {"capacity_gib", in_gib(model->capacity())},
       {"points", Json::array(memory_curve(scenario, *model, host.progress), point_json)}});
}

}  // namespace shardshift::api
