#include "api/reports/result_json.hpp"

#include <utility>

#include "analysis/fine_tuning/overflow.hpp"
#include "analysis/packing_of.hpp"
#include "io/layout_json.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {

Json layout_json(const CostModel& model, const Layout& layout) {
  return to_json(
      layout, model.capabilities().all_axes ? CostModelKind::transformer : CostModelKind::teaching);
}

Json label_parts_json(const Layout& layout) {
  Json parts = Json::object();
  for (const LabelPart& part : label_parts(layout)) {
    parts.set(part.axis, part.text);
  }
  return parts;
}

Json label_json(const Layout& layout) {
  return Json::object(
      {{"label", sharding_label(layout)}, {"label_parts", label_parts_json(layout)}});
}

Json axis_json(std::optional<TrafficAxis> axis) {
  return axis ? Json(traffic_axis_names[std::to_underlying(*axis)]) : Json();
}

Json result_json(const CostModel& model, const Workload& workload,
                 const std::optional<Scored>& scored) {
  const Score score = scored ? scored->score : Score{};
  Json result = Json::object({
      {"layout", scored ? layout_json(model, scored->layout) : Json()},
      {"label", scored ? sharding_label(scored->layout) : "no layout"},
      {"label_parts", scored ? label_parts_json(scored->layout) : Json::object()},
      {"fits", score.fits},
      {"safe", is_safe(model, score)},
      {"tokens_per_s", score.fits ? score.tokens_per_s : 0},
      {"step_time_s", score.fits ? Json(score.step_time) : Json()},
      {"peak_memory_gib", scored ? Json(in_gib(score.peak_memory)) : Json()},
      {"required_memory_gib", scored ? Json(in_gib(score.required_memory)) : Json()},
      {"out_of_host_memory", overflow_of(model, score).of_host()},
      {"mfu", score.fits ? model.mfu(workload, score.tokens_per_s) : std::nullopt},
  });
  if (const auto packing = scored ? packing_of(model, workload, *scored) : std::nullopt) {
    result.set("packing", packing_names[std::to_underlying(*packing)]);
  }
  return result;
}

}  // namespace shardshift::api
