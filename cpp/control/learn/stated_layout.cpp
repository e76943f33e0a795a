#include "control/learn/stated_layout.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "search/recommended.hpp"
#include "search/ruled_out.hpp"

namespace shardshift {
namespace {

// The best layout that agrees with the pins, or the one nearest to fitting.
std::optional<Trial> pinned(const Scenario& scenario, const CostModel& model,
                            const AxisLimits& pins, const Workload& workload) {
  if (workload.gpus == 0) {
    return std::nullopt;
  }
  const AxisLimits limits = scenario.search.stating(pins);
  return recommended_or_nearest(model, workload, limits).transform([&](const Scored& scored) {
    return Trial{scored.layout, workload};
  });
}

bool agrees(const AxisLimits& pins, const Layout& layout) {
  return std::ranges::all_of(
             axis_table,
             [&](const AxisRow& row) { return pins.allows(row.axis, row.value_in(layout)); }) &&
         (pins.stage_layers.empty() ||
          std::ranges::contains(pins.stage_layers, layout.split.by_stage(layout.pp, layout.vpp)));
}

}  // namespace

std::optional<Trial> stated_layout(const Scenario& scenario, const CostModel& model,
                                   const std::optional<Trial>& held,
                                   const Observation& observation) {
  const std::optional<AxisLimits>& baseline = scenario.control.baseline;
  if (!observation.running && (held || !baseline)) {
    return std::nullopt;
  }
  const bool has_run = observation.measured || observation.out_of_memory;
  Workload workload = held && has_run ? held->workload : observation.workload;
  if (observation.measured) {
    workload.seq = observation.measured->seq.value_or(workload.seq);
  }
  if (observation.running) {
    const AxisLimits& pins = *observation.running;
    if (held && held->workload == workload && agrees(pins, held->layout)) {
      return held;
    }
    std::optional<Trial> found = pinned(scenario, model, pins, workload);
    found = found ? found : pinned(scenario, model, pins, observation.workload);
    if (!found) {
      throw InputError("running", why_no_layout(model, workload, scenario.search.stating(pins)));
    }
    return found;
  }
  // A global batch is in sequences, so it holds only for the length that it was stated for.
  const Workload& first = scenario.phases.front().workload;
  AxisLimits pins = *baseline;
  if (workload.seq != first.seq || workload.batch_tokens != first.batch_tokens) {
    pins[Axis::global_batch].clear();
  }
  const std::optional<Trial> found = pinned(scenario, model, pins, workload);
  return found ? found : pinned(scenario, model, *baseline, first);
}

}  // namespace shardshift
