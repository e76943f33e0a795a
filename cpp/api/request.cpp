#include "api/request.hpp"

#include "analysis/cost_models.hpp"
#include "base/text.hpp"
#include "control/rate_table.hpp"
#include "domain/limits.hpp"
#include "fit/calibrated.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/scenario_json.hpp"
#include "search/recommended.hpp"
#include "search/ruled_out.hpp"

namespace shardshift::api {
namespace {

void check_only_basic_axes(const Field& layout, const AxisLimits& pins, std::string_view model) {
  for (const AxisRow& row : axis_table) {
    if (!row.in_teaching_model && !pins.allows(row.axis, row.default_value())) {
      layout[row.name].fail(fill("the {} has only dp, tp and pp", {model}));
    }
  }
}

}  // namespace

Json given_scenario(const Field& request) {
  const Field scenario = request["scenario"];
  return scenario.is_text() ? Json::parse(scenario.text(), "scenario") : scenario.copy();
}

std::optional<Json> scenario_if_given(const Field& request) {
  return request["scenario"] ? std::optional(given_scenario(request)) : std::nullopt;
}

Scenario requested_scenario(const Field& request) {
  const Field given = request["scenario"];
  const Json parsed = given.is_text() ? given_scenario(request) : Json();
  Scenario scenario = read_scenario(given.is_text() ? Field(parsed, "scenario") : given);
  fit::keep_fits(scenario.calibration);
  return scenario;
}

Workload requested_workload(const Field& request, const Scenario& scenario) {
  const int last_phase = static_cast<int>(scenario.phases.size()) - 1;
  if (!request["phase"] && !request["seq"]) {
    request["seq"].fail(
        fill("is missing; give a length, or a phase from 0 to {}", {grouped(last_phase)}));
  }
  Workload workload =
      request["phase"]
          ? scenario.phases[static_cast<std::size_t>(request["phase"].integer(0, last_phase))]
                .workload
          : scenario.workload_at(0);
  request["seq"].read(workload.seq, 1, limits::seq);
  // A length alone stands for the phase of that length, where that has documents.
  for (const Phase& phase : scenario.phases) {
    if (!request["phase"] && workload.documents == nullptr && phase.documents &&
        (phase.stated_seq == workload.seq || phase.workload.seq == workload.seq)) {
      workload.seq = phase.workload.seq;
      workload.documents = phase.workload.documents;
      workload.packing = phase.workload.packing;
    }
  }
  request["gpus"].read(workload.gpus, 1, limits::gpus);
  request["batch_tokens"].read(workload.batch_tokens, 1, limits::batch_tokens);
  return workload;
}

void allow_workload_and(const Field& request, std::initializer_list<std::string_view> options) {
  std::vector<std::string_view> known{"scenario", "phase", "seq", "gpus", "batch_tokens"};
  known.insert(known.end(), options);
  request.allow_only(known);
}

WorkloadRequest read_workload_request(const Field& request,
                                      std::initializer_list<std::string_view> options) {
  allow_workload_and(request, options);
  WorkloadRequest read{.scenario = requested_scenario(request)};
  read.workload = requested_workload(request, read.scenario);
  read.model = make_cost_model(read.scenario);
  return read;
}

Scored requested_layout(const Field& layout, const Scenario& scenario, const CostModel& model,
                        const Workload& workload) {
  const AxisLimits pins = read_axis_limits(layout);
  const Capabilities capabilities = model.capabilities();
  if (!capabilities.all_axes) {
    const Json none;
    check_only_basic_axes(Field(none, layout.path()), pins, capabilities.label);
  }
  const AxisLimits limits = scenario.search.stating(pins);
  if (const auto plain =
          scenario.search.plain
              ? recommended_layout(model, workload, scenario.search.overridden_by(pins))
              : std::nullopt) {
    return *plain;
  }
  if (const auto best = recommended_layout(model, workload, limits)) {
    return *best;
  }
  if (const auto smallest = min_memory_layout(model, workload, limits)) {
    return *smallest;
  }
  // A plan may hold such a layout once the cluster has changed size.
  if (!capabilities.idles_gpus && pins[Axis::tp].size() == 1 && pins[Axis::pp].size() == 1) {
    const Count replica_gpus = Count{pins[Axis::tp].front()} * pins[Axis::pp].front();
    const int at_most = static_cast<int>(std::min<Count>(replica_gpus, workload.gpus + 1));
    if (const auto held = best_on_whole_replicas(model, workload, limits, at_most);
        held && !pins[Axis::dp].empty()) {
      return *held;
    }
  }
  layout.fail(why_no_layout(model, workload, limits));
}

std::optional<Scored> requested_or_best_layout(const Field& layout, const Scenario& scenario,
                                               const CostModel& model, const Workload& workload) {
  if (layout) {
    return requested_layout(layout, scenario, model, workload);
  }
  const auto best = recommended_layout(model, workload, scenario.search);
  return best ? best : min_memory_layout(model, workload, scenario.search);
}

}  // namespace shardshift::api
