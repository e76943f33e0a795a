#include "control/reshard/switch_cost.hpp"

#include <algorithm>
#include <numeric>

#include "control/reshard/reshard.hpp"

namespace shardshift {
namespace {

Interruption interruption_of(const Segment& segment, bool waited) {
  const bool recovery = waited || segment.lost_gpus > 0;
  return {.relaunch = segment.relaunch,
          .recovery = recovery,
          .lost_gpus = segment.lost_gpus,
          .lost_time = segment.blackout + (recovery ? segment.lost_work : Seconds{})};
}

Bytes whole_state(const CostModel& model) {
  const StateSize size = model.state_size();
  return size.weights + size.optimizer;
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
    : run_(&run),
      settings_(settings),
      state_(run.model),
      restart_(restart_time(settings, whole_state(run.model), max_phase_gpus(run.scenario))),
      checkpoint_(whole_state(run.model) / settings.storage_bandwidth) {}

Seconds SwitchCost::min_stall(const Interruption& interruption, bool switches) const {
  Seconds cost;
  switch (settings_.method) {
    case SwitchMethod::fixed:
      cost = switches ? settings_.fixed : Seconds{};
      break;
    case SwitchMethod::restart:
    case SwitchMethod::fitted:
      if (switches || interruption.relaunch || interruption.recovery) {
        cost = restart_.total(!interruption.recovery, switches);
      }
      break;
    case SwitchMethod::reshard:
      cost = switches || interruption.recovery ? settings_.regroup : Seconds{};
      break;
  }
  return interruption.lost_time + cost;
}

Seconds SwitchCost::stall(const Interruption& interruption, ShardingId from, ShardingId to) {
  const bool moves_shards = depends_on_layouts() && (from != to || interruption.recovery);
  return min_stall(interruption, from != to) +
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
  return min_stall(interruption, true);
}

Seconds SwitchCost::min_switch_stall(int segment) const {
  const Segment& next = run_->segments[segment];
  const bool may_have_waited = run_->condition_of(segment - 1).returning_gpus > 0;
  return std::min(min_stall(interruption_of(next, false), true),
                  min_stall(interruption_of(next, may_have_waited), true));
}

Seconds SwitchCost::max_stall() const {
  const CostModel& model = run_->model;
  if (!depends_on_layouts()) {
    return min_stall({}, true);
  }
  // No rank receives more than it can hold.
  const BytesPerSecond slowest =
      std::min(model.in_node_link().bandwidth, model.inter_node_link().bandwidth);
  const bool reads_checkpoint = run_->scenario.control.workload.failures || run_->has_outages;
  return settings_.regroup + model.capacity() / slowest + checkpoint_ * (reads_checkpoint ? 2 : 0);
}

Seconds SwitchCost::unavoidable() const {
  Seconds total;
  for (const Segment& segment : run_->segments) {
    total += min_stall(interruption_of(segment, false), false);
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
    const double stall = std::min(min_stall(interruption_of(segment, false), false),
                                  min_stall(interruption_of(segment, may_have_waited), false))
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

// Ranks receive at the same time, so the one that lacks the most sets the pace.
Seconds SwitchCost::transfer(ShardingId from, ShardingId to, int lost_gpus) {
  const auto [entry, is_new] = transfers_.try_emplace({from, to, lost_gpus});
  if (is_new) {
    const Layout before = run_->rates.sharding(from);
    const Layout after = run_->rates.sharding(to);
    const CostModel& model = run_->model;
    const bool one_node = std::max(before.used_gpus(), after.used_gpus()) <= model.gpus_per_node();
    const Link link = one_node ? model.in_node_link() : model.inter_node_link();
    const Reshard moved = reshard(state_, before, after, lost_gpus);
    entry->second =
        moved.most / link.bandwidth + moved.from_checkpoint / settings_.storage_bandwidth;
    ranks_visited_ += after.used_gpus();
  }
  return entry->second;
}

}  // namespace shardshift
