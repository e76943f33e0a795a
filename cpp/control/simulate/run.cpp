#include "control/simulate/run.hpp"

#include <algorithm>
#include <utility>

#include "control/simulate/workloads.hpp"

namespace shardshift {

Run::Run(const CostModel& model, const Scenario& scenario, const Progress& searching)
    : model(model),
      scenario(scenario),
      rates(model, scenario),
      segments(segments_of(scenario, rates, searching)) {
  sum_uses();
}

Run::Run(const Run& whole, std::shared_ptr<const Scenario> limited)
    : model(whole.model),
      scenario(*limited),
      rates(model, scenario),
      segments(whole.segments),
      limited_(std::move(limited)) {
  rates.take_conditions(whole.rates);
  sum_uses();
}

bool Run::can_switch(ShardingId from, ShardingId to) const {
  return from == to || from == no_sharding || to == no_sharding ||
         scenario.control.switching.method == SwitchMethod::reshard ||
         can_resume(scenario.job.training, rates.first_tuning(from), rates.first_tuning(to));
}

Run* Run::in_format(const CheckpointFormat& format) {
  std::shared_ptr<Run>& run = by_format_[format.min_zero];
  const std::vector<int> stages = format.stages_among(scenario.search[Axis::zero]);
  if (!run && !stages.empty()) {
    auto limited = std::make_shared<Scenario>(scenario);
    limited->search[Axis::zero] = stages;
    limited->control.baseline.reset();
    run = std::make_shared<Run>(*this, std::move(limited));
  }
  return run.get();
}

void Run::sum_uses() {
  std::vector<int> use_of(rates.conditions(), -1);
  for (const Segment& segment : segments) {
    int& index = use_of[segment.condition];
    if (index < 0) {
      index = static_cast<int>(uses.size());
      uses.push_back({.condition = segment.condition, .shortest = segment.amount});
    }
    uses[index].amount += segment.amount;
    uses[index].shortest = std::min(uses[index].shortest, segment.amount);
  }
  for (const ConditionUse& use : uses) {
    const Condition condition = rates.condition(use.condition);
    gpus_vary = gpus_vary || condition.workload.gpus != condition_of(0).workload.gpus;
    has_outages = has_outages || condition.returning_gpus > 0;
    if (const double best = rates.best(use.condition).tokens_per_s; best > 0) {
      ideal += timed() ? use.amount * best : use.amount / best;
    }
  }
}

double Run::regret(ConditionId condition, double amount, double tokens_per_s) const {
  const double best = rates.best(condition).tokens_per_s;
  if (timed()) {
    return amount * (best - tokens_per_s);
  }
  // Only the user's baseline, which `search` does not limit, can run where there is no best.
  return amount / tokens_per_s - (best > 0 ? amount / best : 0);
}

double Run::rate_within(ConditionId condition, double amount, double regret) const {
  const double best = rates.best(condition).tokens_per_s;
  if (best == 0 || regret <= 0) {
    return best;
  }
  return timed() ? std::max(0.0, best - regret / amount) : 1 / (1 / best + regret / amount);
}

}  // namespace shardshift
