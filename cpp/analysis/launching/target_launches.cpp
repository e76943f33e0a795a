#include "analysis/launching/target_launches.hpp"

#include <algorithm>
#include <utility>

#include "analysis/launching/document_legs.hpp"
#include "base/text.hpp"
#include "frameworks/checkpoints.hpp"
#include "frameworks/rules.hpp"

namespace shardshift {
namespace {

bool takes_over(const Target& target, const Job& job, const Layout& from, const Layout& to) {
  return job.training.own_stack || can_resume({.framework = target.framework}, from, to);
}

}  // namespace

std::vector<Refusal> refusals(const Target& target, const Job& job,
                              const std::vector<PlannedLaunch>& planned) {
  std::vector<Refusal> refused;
  const Layout* before = nullptr;
  for (const PlannedLaunch& launch : planned) {
    if (!launch.scored) {
      continue;
    }
    const Layout& layout = launch.scored->layout;
    std::string reason = why_inexpressible(target, job, launch.workload.seq, layout);
    if (reason.empty() && before != nullptr && !takes_over(target, job, *before, layout)) {
      reason = fill("{} cannot load it from a checkpoint of {}",
                    {rules_of(target.framework).label, sharding_label(*before)});
    }
    before = &layout;
    if (!reason.empty()) {
      refused.push_back({launch, std::move(reason)});
    }
  }
  return refused;
}

AxisLimits expressible_part(const Target& target, AxisLimits limits) {
  if (!target.why_no_pipeline.empty()) {
    limits[Axis::pp] = {1};
  }
  return limits;
}

std::vector<PlannedLaunch> resumable_launches(const Target& target, const CostModel& model,
                                              const Scenario& scenario, const Progress& progress) {
  std::vector<PlannedLaunch> launches = planned_launches(model, scenario, progress);
  Scenario fitting = scenario;
  fitting.control.workload = {};
  fitting.phases.clear();
  for (const PlannedLaunch& launch : launches) {
    if (launch.scored) {
      fitting.phases.push_back(
          {launch.workload, launch.amount, scenario.phases[launch.phase].documents});
    }
  }
  if (fitting.phases.size() == launches.size() ||
      refusals(target, scenario.job, launches).empty()) {
    return launches;
  }
  const std::vector<PlannedLaunch> again = planned_launches(model, fitting, progress);
  auto next = again.begin();
  for (PlannedLaunch& launch : launches) {
    if (launch.scored) {
      launch.run_with((next++)->scored.value_or(*launch.scored), scenario.phase_unit);
    }
  }
  return launches;
}

WrittenRun written_run(const Target& target, const Job& job, const CostModel& model,
                       const std::vector<PlannedLaunch>& planned) {
  WrittenRun run;
  for (const PlannedLaunch& launch : planned) {
    if (!launch.scored) {
      run.completes = false;
      continue;
    }
    const Count done = run.legs.empty() ? 0 : run.legs.back().last_step;
    run.completes =
        run.completes && (run.legs.empty() ||
                          takes_over(target, job, run.legs.back().layout, launch.scored->layout));
    run.legs.push_back({launch.workload, launch.scored->layout, done + 1, done + launch.steps,
                        model.capacity() - launch.scored->score.required_memory});
    count_in_samples(run.legs.back(), model, *launch.scored);
  }
  for (const Leg& leg : run.legs) {
    run.patches.push_back(write_launch(target, {job, run.legs, leg}));
  }
  return run;
}

}  // namespace shardshift
