#include "control/reshard/switch_cost.hpp"

#include <algorithm>
#include <numeric>

namespace shardshift {
namespace {

Interruption interruption_of(const Segment& segment, bool waited) {
  const bool recovery = waited || segment.lost_gpus > 0;
  return {.relaunch = segment.relaunch,
          .recovery = recovery,
          .lost_gpus = segment.lost_gpus,
          .lost_time = segment.blackout + (recovery ? segment.lost_work : Seconds{})};
}

int max_phase_gpus(const Scenario& scenario) {
  int gpus = 1;
  for (const Phase& phase : scenario.phases) {
    gpus = std::max(gpus, phase.workload.gpus);
  }
  return gpus;
}

}  // namespace

Interruption interruption_at(const Run& run, int segment, const Layout& layout, bool waited) {
  Interruption interruption = interruption_of(run.segments[segment], waited);
  if (waited) {
    interruption.lost_gpus += layout.used_gpus() - run.condition_of(segment - 1).workload.gpus;
  }
  return interruption;
}

SwitchCost::SwitchCost(const Run& run, const SwitchSettings& settings)
    : run_(&run), price_(run.model, settings, max_phase_gpus(run.scenario)) {}

Seconds SwitchCost::stall(const Interruption& interruption, ShardingId from, ShardingId to) {
  const bool moves_shards = price_.moves_shards(interruption, from != to);
  return price_.min_stall(interruption, from != to) +
         (moves_shards ? transfer(from, to, interruption.lost_gpus) : Seconds{});
}

Seconds SwitchCost::entering(int segment, const Throughput& from, const Throughput& to) {
  const Segment& next = run_->segments[segment];
  if (to.waits) {
    return next.blackout;
  }
  const Interruption interruption =
      from.waits ? interruption_at(*run_, segment, run_->rates.sharding(from.sharding), true)
                 : interruption_of(next, false);
  return stall(interruption, from.sharding, to.sharding);
}

Seconds SwitchCost::min_switch_stall(const Interruption& interruption) const {
  return price_.min_stall(interruption, true);
}

Seconds SwitchCost::min_switch_stall(int segment) const {
  const Segment& next = run_->segments[segment];
  const bool may_have_waited = run_->condition_of(segment - 1).returning_gpus > 0;
  return std::min(price_.min_stall(interruption_of(next, false), true),
                  price_.min_stall(interruption_of(next, may_have_waited), true));
}

Seconds SwitchCost::max_stall() const {
  const CostModel& model = run_->model;
  if (!depends_on_layouts()) {
    return price_.min_stall({}, true);
  }
  // No rank receives more than it can hold.
  const BytesPerSecond slowest =
      std::min(model.in_node_link().bandwidth, model.inter_node_link().bandwidth);
  const bool reads_checkpoint = run_->scenario.control.workload.failures || run_->has_outages;
  return settings().regroup + model.capacity() / slowest +
         price_.checkpoint() * (reads_checkpoint ? 2 : 0);
}

Seconds SwitchCost::unavoidable() const {
  Seconds total;
  for (const Segment& segment : run_->segments) {
    total += price_.min_stall(interruption_of(segment, false), false);
  }
  return total;
}

// A segment is either stalled in or waited out, and a wait loses at least its own work.
std::vector<double> SwitchCost::min_regret_ahead() const {
  double fastest = 0;
  for (ConditionId condition = 0; condition < run_->rates.conditions(); ++condition) {
    fastest = std::max(fastest, run_->rates.best(condition).tokens_per_s);
  }
  std::vector<double> regrets;
  bool may_have_waited = false;
  for (const Segment& segment : run_->segments) {
    const double stall =
        std::min(price_.min_stall(interruption_of(segment, false), false),
                 price_.min_stall(interruption_of(segment, may_have_waited), false))
            .value;
    may_have_waited = run_->rates.condition(segment.condition).returning_gpus > 0;
    if (run_->timed()) {
      regrets.push_back(std::min(stall, segment.amount) *
                        run_->rates.best(segment.condition).tokens_per_s);
    } else {
      regrets.push_back(may_have_waited ? std::min(stall, segment.amount / fastest) : stall);
    }
  }
  regrets.push_back(0);
  std::partial_sum(regrets.rbegin(), regrets.rend(), regrets.rbegin());
  return regrets;
}

Seconds SwitchCost::transfer(ShardingId from, ShardingId to, int lost_gpus) {
  const auto [entry, is_new] = transfers_.try_emplace({from, to, lost_gpus});
  if (is_new) {
    const Layout after = run_->rates.sharding(to);
    entry->second = price_.transfer(run_->rates.sharding(from), after, lost_gpus);
    ranks_visited_ += after.used_gpus();
  }
  return entry->second;
}

}  // namespace shardshift
