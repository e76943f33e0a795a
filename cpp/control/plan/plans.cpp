#include "control/plan/plans.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "control/plan/break_even.hpp"
#include "control/plan/optimal_plan.hpp"
#include "control/plan/static_plans.hpp"
#include "domain/documents.hpp"

namespace shardshift {

Plans::Plans(const CostModel& model, const Scenario& scenario, BreakEven wanted,
             const Progress& progress)
    : run(model, scenario, progress.part(0, 0.3)), cost(run, scenario.control.switching) {
  run.progress = progress.part(0.3, 0.6);
  robust = static_robust(run, cost);
  run.progress = progress.part(0.6, 1);
  // The break-even comes first, since the shardings that it lists then serve the optimum too.
  if (const auto found = wanted == BreakEven::find ? find_break_even(run, robust) : std::nullopt) {
    break_even = found->each;
    break_even_is_cliff = found->is_cliff;
  }
  optimal = optimal_plan(run, cost, robust);
  small = static_small(run, cost, optimal);
  run.progress = {};
  fixed_scenario_ = with_fixed_groups(scenario);
  if (fixed_scenario_) {
    fixed_ = std::make_unique<Plans>(model, *fixed_scenario_);
  }
}

std::vector<DominantLayout> dominant_layouts(const Run& run, const Schedule& schedule) {
  // By phase, condition and sharding. Under `no_sharding − 1` is the condition's whole amount.
  constexpr ShardingId any_sharding = no_sharding - 1;
  std::map<std::array<int, 3>, double> amounts;
  for (int index = 0; index < run.size(); ++index) {
    const Segment& segment = run.segments[index];
    amounts[{segment.phase, segment.condition, any_sharding}] += segment.amount;
    amounts[{segment.phase, segment.condition, sharding_at(schedule, index)}] += segment.amount;
  }
  std::vector<DominantLayout> stays(run.scenario.phases.size());
  std::vector<std::pair<double, double>> largest(stays.size());
  double whole = 0;
  for (const auto& [key, amount] : amounts) {
    const auto [phase, condition, sharding] = key;
    if (sharding == any_sharding) {
      whole = amount;
    } else if (std::pair(whole, amount) >= largest[phase]) {
      largest[phase] = {whole, amount};
      stays[phase] = {condition, sharding};
    }
  }
  return stays;
}

double differing_share(Run& run, const Plan& held, const Plan& optimal) {
  double seconds = 0;
  for (int index = 0; index < run.size(); ++index) {
    const Segment& segment = run.segments[index];
    const ShardingId sharding = sharding_at(held.schedule, index);
    if (sharding != sharding_at(optimal.schedule, index)) {
      seconds += segment.amount /
                 (run.timed() ? 1 : run.rates.throughput(segment.condition, sharding).tokens_per_s);
    }
  }
  return std::min(1.0, seconds / held.outcome.time.value);
}

}  // namespace shardshift
