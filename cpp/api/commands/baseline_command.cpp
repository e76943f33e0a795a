#include <algorithm>

#include "analysis/cost_models.hpp"
#include "api/commands.hpp"
#include "api/request.hpp"
#include "base/text.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/scenario_json.hpp"
#include "search/adapted_layout.hpp"
#include "search/ruled_out.hpp"

namespace shardshift::api {
namespace {

Json baseline_reply(std::string_view outcome, Json baseline, const std::string& note) {
  return Json::object({{"outcome", outcome}, {"baseline", std::move(baseline)}, {"note", note}});
}

Json baseline_dropped(std::string_view cause) {
  return baseline_reply("dropped", nullptr,
                        fill("Your layout no longer applies, and was removed: {}.", {cause}));
}

// The axes that the user stated, with the values of `layout`. `changes` gets those that moved.
Json restated_baseline(const AxisLimits& pins, const AdaptedLayout& adapted, const Layout& layout,
                       CostModelKind kind, std::vector<std::string>& changes) {
  const Json whole = to_json(layout, kind);
  Json baseline = Json::object();
  for (std::size_t index = 0; index < axis_names.size(); ++index) {
    const auto axis = static_cast<Axis>(index);
    const Field value = Field(whole)[axis_names[index]];
    if (value && !(pins[axis].empty() && adapted.kept[axis].empty())) {
      baseline.set(axis_names[index], value.copy());
    }
    if (axis != Axis::idle_gpus && !pins.allows(axis, axis_value(layout, axis))) {
      std::string name(axis_names[index]);
      std::ranges::replace(name, '_', ' ');
      changes.push_back(fill("{} goes from {} to {}", {name, grouped(pins[axis].front()),
                                                       grouped(axis_value(layout, axis))}));
    }
  }
  if (!adapted.kept.stage_layers.empty()) {
    baseline.set("stage_layers", Field(whole)["stage_layers"].copy());
  } else if (!pins.stage_layers.empty() && layout.pp > 1) {
    changes.emplace_back("the layers are dealt to the stages afresh");
  }
  return baseline;
}

}  // namespace

Json baseline_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario", "previous"});
  const Scenario scenario = requested_scenario(request);
  const Scenario previous = read_scenario(request["previous"]);
  if (!scenario.control.baseline) {
    return baseline_reply("kept", nullptr, "");
  }
  if (scenario.cost_model != previous.cost_model) {
    return baseline_dropped("the teaching formula and the predictor do not share layouts");
  }
  const AxisLimits& pins = *scenario.control.baseline;
  const auto model = make_cost_model(scenario);
  const Workload& workload = scenario.phases.front().workload;
  const AdaptedLayout adapted = adapt_layout(
      pins, {*make_cost_model(previous), previous.phases.front().workload, previous.search},
      {*model, workload, scenario.search});
  if (!adapted.after) {
    return baseline_dropped(why_no_layout(*model, workload, scenario.search.stating(adapted.kept)));
  }
  const bool other_model = scenario.job.model != previous.job.model;
  if (other_model && !adapted.after->score.fits) {
    return baseline_dropped("it was made for another model, and this one does not fit in it");
  }

  std::vector<std::string> changes;
  Json baseline =
      restated_baseline(pins, adapted, adapted.after->layout, scenario.cost_model, changes);
  const int idle_gpus = adapted.after->layout.idle_gpus;
  if (idle_gpus > 0 && workload.gpus != previous.phases.front().workload.gpus) {
    changes.push_back(fill("it leaves {} idle", {counted(idle_gpus, "GPU")}));
  }
  if (changes.empty() && !other_model) {
    return baseline_reply("kept", nullptr, "");
  }
  const std::vector<std::string_view> clauses(changes.begin(), changes.end());
  return baseline_reply(
      "adapted", std::move(baseline),
      fill("Your layout was {}{}{}.",
           {other_model ? "made for another model, and is carried over" : "adapted to this edit",
            changes.empty() ? "" : ": ", joined(clauses)}));
}

}  // namespace shardshift::api
