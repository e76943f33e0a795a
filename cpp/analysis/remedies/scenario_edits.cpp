#include "analysis/remedies/scenario_edits.hpp"

#include <algorithm>
#include <vector>

namespace shardshift {

Scenario with_batch(Scenario scenario, const Workload& workload, Count batch_tokens) {
  const bool whole_run = scenario.control.workload.lengths ||
                         !std::ranges::contains(scenario.phases, workload, &Phase::workload);
  Count& own_batch = scenario.job.training.batch_tokens;
  for (Phase& phase : scenario.phases) {
    if (whole_run ? phase.workload.batch_tokens == own_batch : phase.workload == workload) {
      phase.workload.batch_tokens = batch_tokens;
    }
  }
  own_batch = whole_run ? batch_tokens : own_batch;
  return scenario;
}

int add_phase(Scenario& scenario, const Workload& workload) {
  std::vector<Phase>& phases = scenario.phases;
  auto place = std::ranges::find(phases, workload, &Phase::workload);
  if (place == phases.end()) {
    place = std::ranges::find_if(
        phases, [&](const Phase& phase) { return phase.workload.seq > workload.seq; });
    const double amount = (place == phases.end() ? phases.back() : *place).amount;
    place = phases.insert(place, {workload, amount});
  }
  return static_cast<int>(place - phases.begin());
}

}  // namespace shardshift
