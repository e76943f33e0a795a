#include "control/simulate/runner.hpp"

#include <algorithm>
#include <utility>

namespace shardshift {

Runner::Runner(Run& run, SwitchCost& cost, bool keeps_stretches)
    : run_(&run), cost_(&cost), keeps_stretches_(keeps_stretches) {
  outcome_.phases.resize(run.scenario.phases.size());
}

bool Runner::enter(ShardingId sharding) {
  return enter(run_->rates.throughput(run_->segments[segment_ + 1].condition, sharding));
}

bool Runner::enter(const Throughput& throughput) {
  const ShardingId sharding = throughput.sharding;
  const Segment& segment = run_->segments[++segment_];
  const Throughput before = std::exchange(throughput_, throughput);
  if (!throughput_.goes_on()) {
    outcome_.stop = {.segment = segment_, .sharding = sharding};
    return false;
  }
  amount_left_ = segment.amount;
  const ConditionId ran =
      std::exchange(last_ran_, throughput_.waits ? last_ran_ : segment.condition);
  if (segment_ == 0) {
    return true;
  }
  const Seconds stall = cost_->entering(segment_, before, throughput_);
  stall_left_ += stall;
  const Interruption interruption =
      interruption_at(*run_, segment_, run_->rates.sharding(before.sharding), before.waits);
  // A layout that waits redoes its lost work once it runs again.
  const Seconds lost_work =
      throughput_.waits ? Seconds{} : interruption.lost_time - segment.blackout;
  lost_work_left_ += lost_work;
  if (before.sharding != sharding) {
    const Seconds held = cost_->stall(interruption, before.sharding, before.sharding);
    note_switch({.before = ran,
                 .from = before.sharding,
                 .lost_gpus = interruption.lost_gpus,
                 .stall = stall,
                 .extra = std::max(Seconds{}, stall - held),
                 .lost_work = lost_work,
                 .blackout = segment.blackout});
  }
  return true;
}

void Runner::switch_at(Seconds moment, ShardingId sharding) {
  change_at(moment, run_->rates.throughput(run_->segments[segment_].condition, sharding), {});
}

void Runner::change_at(Seconds moment, const Throughput& throughput, Seconds retuning) {
  serve_stall();
  const Seconds time = moment - now();
  pass(Activity::run, time, time.value * throughput_.tokens_per_s);
  const ConditionId condition = run_->segments[segment_].condition;
  const Throughput before = std::exchange(throughput_, throughput);
  const bool switches = before.sharding != throughput.sharding;
  stall_left_ = switches ? cost_->stall({}, before.sharding, throughput.sharding) : retuning;
  // A stall as long as the phase is ruled out wherever in the phase it begins.
  const double phase_amount = run_->scenario.phases[run_->segments[segment_].phase].amount;
  phase_began_ = phase_began_ && stall_left_.value < phase_amount;
  if (switches) {
    note_switch(
        {.before = condition, .from = before.sharding, .stall = stall_left_, .extra = stall_left_});
  }
}

Seconds Runner::segment_ends() const {
  return run_->timed() ? now() + Seconds{amount_left_}
                       : stall_ends() + Seconds{amount_left_ / throughput_.tokens_per_s};
}

bool Runner::leave() {
  serve_stall();
  const double amount = amount_left_;
  if (!run_->timed()) {
    const double best = run_->rates.best(run_->segments[segment_].condition).tokens_per_s;
    const Seconds outage{throughput_.waits ? amount / best : 0};
    pass(Activity::wait, outage);
    pass(Activity::run, Seconds{amount / throughput_.tokens_per_s} - outage, amount);
    return segment_ + 1 < run_->size();
  }
  pass(throughput_.waits ? Activity::wait : Activity::run, Seconds{amount},
       amount * throughput_.tokens_per_s);
  phase_began_ = phase_began_ || throughput_.waits;
  if (closes_phase(*run_, segment_) && !std::exchange(phase_began_, false)) {
    outcome_.stop = {.segment = segment_, .sharding = throughput_.sharding, .stalled = true};
    return false;
  }
  return segment_ + 1 < run_->size();
}

void Runner::note_switch(Switch change) {
  ++outcome_.switches;
  outcome_.switching += change.extra;
  if (outcome_.log.size() < (keeps_stretches_ ? logged_switches_with_stretches : logged_switches)) {
    change.segment = segment_;
    change.to = throughput_.sharding;
    change.at = now();
    change.at_tokens = outcome_.tokens;
    outcome_.log.push_back(change);
  }
}

// In a timed run, what the segment has no room for goes on into the next.
void Runner::serve_stall() {
  const Seconds served = run_->timed() ? std::min(stall_left_, Seconds{amount_left_}) : stall_left_;
  stall_left_ = stall_left_ - served;
  const Seconds redone = std::max(Seconds{}, lost_work_left_ - stall_left_);
  lost_work_left_ = lost_work_left_ - redone;
  outcome_.lost_work += redone;
  pass(Activity::stall, served);
}

void Runner::pass(Activity activity, Seconds time, double padded_tokens) {
  if (time.value <= 0) {
    return;
  }
  const Segment& segment = run_->segments[segment_];
  const double tokens = padded_tokens * segment.real_share;
  amount_left_ -= run_->timed() ? time.value : padded_tokens;
  outcome_.time += time;
  outcome_.tokens += tokens;
  outcome_.gpu_seconds += time.value * run_->condition_of(segment_).workload.gpus;
  outcome_.phases[segment.phase].tokens += tokens;
  outcome_.phases[segment.phase].time += time;
  if (activity == Activity::run) {
    phase_began_ = true;
  } else {
    outcome_.stalled += time;
  }
  if (keeps_stretches_) {
    outcome_.stretches.push_back({.end = now(),
                                  .tokens = outcome_.tokens,
                                  .switches = outcome_.switches,
                                  .lost_work = outcome_.lost_work,
                                  .condition = segment.condition,
                                  .sharding = throughput_.sharding,
                                  .activity = activity});
  }
}

}  // namespace shardshift
