#include "analysis/launches.hpp"

#include <algorithm>
#include <cmath>

#include "control/plan/plans.hpp"

namespace shardshift {
namespace {

// So that the steps of a whole run stay exact in a double.
constexpr double max_steps = 1e12;

PlannedLaunch launch_of(Run& run, int phase, const DominantLayout& stay, double amount) {
  PlannedLaunch launch{
      .phase = phase, .workload = run.rates.condition(stay.condition).workload, .amount = amount};
  auto scored = run.rates.tuned(stay.condition, stay.sharding);
  // A schedule ends at a phase where nothing fits, but later phases may still be launched.
  if (!scored) {
    scored = run.rates.tuned(stay.condition, run.rates.best(stay.condition).sharding);
  }
  if (scored) {
    launch.run_with(*scored, run.scenario.phase_unit);
  }
  return launch;
}

}  // namespace

void PlannedLaunch::run_with(const Scored& layout, PhaseUnit unit) {
  scored = layout;
  const double tokens = unit == PhaseUnit::seconds ? amount * layout.score.tokens_per_s : amount;
  const double step_tokens = workload.documents != nullptr
                                 ? static_cast<double>(workload.batch_tokens)
                                 : static_cast<double>(layout.layout.global_batch) * workload.seq;
  steps = static_cast<Count>(std::clamp(std::ceil(tokens / step_tokens), 1.0, max_steps));
}

std::vector<PlannedLaunch> planned_launches(const CostModel& model, const Scenario& scenario,
                                            const Progress& progress) {
  Plans plans(model, scenario, Plans::BreakEven::skip, progress);
  Run& run = plans.run;
  const Schedule& schedule = plans.optimal.schedule;
  std::vector<PlannedLaunch> launches;
  if (scenario.control.workload.lengths) {
    for (const DominantLayout& stay : dominant_layouts(run, schedule)) {
      const int phase = static_cast<int>(launches.size());
      launches.push_back(launch_of(run, phase, stay, scenario.phases[phase].amount));
    }
    return launches;
  }
  for (int at = 0; at < run.size(); ++at) {
    const Segment& segment = run.segments[at];
    launches.push_back(launch_of(run, segment.phase, {segment.condition, sharding_at(schedule, at)},
                                 segment.amount));
  }
  return launches;
}

}  // namespace shardshift
