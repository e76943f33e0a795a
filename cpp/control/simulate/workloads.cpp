#include "control/simulate/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "control/simulate/outages.hpp"
#include "domain/limits.hpp"
#include "domain/step_lengths.hpp"

namespace shardshift {
namespace {

// Every condition costs a search, so their number is limited.
ConditionId bounded_id(RateTable& rates, const Condition& condition) {
  if (rates.conditions() > limits::workloads) {
    throw InputError("workload", fill("gives more than the limit of {} different workloads",
                                      {grouped(limits::workloads)}));
  }
  return rates.id_of(condition);
}

std::vector<Segment> curriculum(const Scenario& scenario, RateTable& rates,
                                const Progress& progress) {
  const std::vector<Phase>& phases = scenario.phases;
  std::vector<Segment> segments;
  int max_gpus_before = 0;
  for (auto phase = phases.begin(); phase != phases.end(); ++phase) {
    progress.count(segments.size(), phases.size(), "phases searched");
    Condition condition{.workload = phase->workload};
    // A timed phase on fewer GPUs, between two on more, is an outage that can be waited out.
    if (scenario.phase_unit == PhaseUnit::seconds && max_gpus_before > phase->workload.gpus) {
      const int max_gpus_after =
          std::ranges::max_element(phase, phases.end(), {}, [](const Phase& later) {
            return later.workload.gpus;
          })->workload.gpus;
      condition.returning_gpus = max_gpus_after > phase->workload.gpus ? max_gpus_after : 0;
    }
    max_gpus_before = std::max(max_gpus_before, phase->workload.gpus);

    Workload launched = (phase == phases.begin() ? phase : phase - 1)->workload;
    launched.gpus = phase->workload.gpus;
    segments.push_back({.condition = rates.id_of(condition),
                        .phase = static_cast<int>(phase - phases.begin()),
                        .amount = phase->amount,
                        .relaunch = launched != phase->workload});
  }
  return segments;
}

std::vector<Segment> steps(const Scenario& scenario, RateTable& rates, const Progress& progress) {
  std::vector<Segment> segments;
  for (const PaddedRun& run : padded_runs(scenario.control.workload)) {
    const int searched = rates.conditions();
    const Workload workload = scenario.workload_at(run.bucket);
    const auto phase = std::ranges::lower_bound(scenario.phases, workload, {}, &Phase::workload);
    segments.push_back({.condition = rates.id_of({.workload = workload}),
                        .phase = static_cast<int>(phase - scenario.phases.begin()),
                        .amount = run.steps * static_cast<double>(workload.batch_tokens),
                        .real_share = run.real_share});
    if (rates.conditions() > searched) {
      progress.count(rates.conditions(), scenario.phases.size(), "lengths searched");
    }
  }
  return segments;
}

// Takes up to `amount` off the front of a segment, with whatever happens as that begins.
Segment take_front(Segment& segment, double amount) {
  constexpr double sliver = 1e-9;
  Segment front = segment;
  front.amount = amount < segment.amount * (1 - sliver) ? amount : segment.amount;
  segment.amount -= front.amount;
  segment.relaunch = false;
  return front;
}

// A whole number of sequences, on a straight line up to the workload's own batch.
Count ramped_batch(const BatchRamp& ramp, int stage, const Workload& workload) {
  const Count tokens =
      ramp.from_tokens + (workload.batch_tokens - ramp.from_tokens) * stage / ramp.stages;
  return std::min(workload.batch_tokens, std::max<Count>(tokens / workload.seq, 1) * workload.seq);
}

std::vector<Segment> with_ramp(const std::vector<Segment>& whole, const BatchRamp& ramp,
                               RateTable& rates) {
  double stage_amount = 0;
  for (const Segment& segment : whole) {
    stage_amount += segment.amount * ramp.share / ramp.stages;
  }
  std::vector<Segment> segments;
  int stage = 0;
  double stage_left = stage_amount;
  for (Segment rest : whole) {
    while (rest.amount > 0 && stage < ramp.stages) {
      Segment& front = segments.emplace_back(take_front(rest, stage_left));
      Condition condition = rates.condition(front.condition);
      condition.workload.batch_tokens = ramped_batch(ramp, stage, condition.workload);
      front.condition = bounded_id(rates, condition);
      stage_left -= front.amount;
      if (stage_left <= stage_amount * 1e-9) {
        ++stage;
        stage_left = stage_amount;
      }
    }
    if (rest.amount > 0) {
      segments.push_back(rest);
    }
  }
  return segments;
}

// Splits segments where nodes leave and return. In a run given in tokens, an event is pinned to the
// token that a run at the best rates would have reached, so that every policy meets the same ones.
class OutageSplitter {
 public:
  OutageSplitter(const Scenario& scenario, RateTable& rates)
      : rates_(&rates),
        timed_(scenario.phase_unit == PhaseUnit::seconds),
        node_(scenario.job.cluster.gpus_per_node),
        checkpoint_interval_(scenario.control.workload.failures->checkpoint_interval),
        outages_(*scenario.control.workload.failures,
                 (scenario.job.cluster.gpus + node_ - 1) / node_, scenario.control.workload.seed) {}

  void split(Segment rest, std::vector<Segment>& segments) {
    const Condition whole = rates_->condition(rest.condition);
    const bool ever_runs = timed_ || rates_->best(rest.condition).runs();
    while (rest.amount > 0) {
      while (outages_.next_change() <= clock_) {
        take_change();
      }
      const Condition condition = degraded(whole);
      rest.condition = bounded_id(*rates_, condition);
      const double amount_per_s = timed_ ? 1 : rates_->best(rest.condition).tokens_per_s;
      const Seconds until_change = outages_.next_change() - clock_;
      if (amount_per_s == 0 && ever_runs && condition.returning_gpus > 0) {
        pending_.blackout += until_change;
        clock_ = outages_.next_change();
        continue;
      }
      Segment& front = segments.emplace_back(
          take_front(rest, amount_per_s > 0 ? until_change.value * amount_per_s : rest.amount));
      front.lost_work = pending_.lost_work;
      front.blackout = std::exchange(pending_.blackout, {});
      front.lost_gpus = std::exchange(pending_.lost_gpus, 0);
      if (amount_per_s > 0) {
        clock_ = rest.amount > 0 ? outages_.next_change()
                                 : clock_ + Seconds{front.amount / amount_per_s};
      }
    }
  }

 private:
  [[nodiscard]] Condition degraded(Condition condition) const {
    const auto without = [&](int gpus, int nodes) {
      return static_cast<int>(std::max<Count>(0, gpus - Count{nodes} * node_));
    };
    const int most = std::max(condition.workload.gpus, condition.returning_gpus);
    const int returning = without(most, outages_.nodes_gone());
    condition.workload.gpus = without(condition.workload.gpus, outages_.nodes_down());
    condition.returning_gpus = returning > condition.workload.gpus ? returning : 0;
    return condition;
  }

  void take_change() {
    if (++changes_ > limits::node_changes) {
      throw InputError(
          "workload.failures.per_node_day",
          fill("makes nodes leave or return more than the limit of {} times in this run",
               {grouped(limits::node_changes)}));
    }
    const int failed = outages_.advance();
    if (failed == 0) {
      return;
    }
    if (pending_.lost_gpus == 0) {
      const Seconds since_checkpoint{std::fmod(clock_.value, checkpoint_interval_.value)};
      pending_.lost_work = std::min(since_checkpoint, clock_ - last_failure_);
    }
    pending_.lost_gpus =
        static_cast<int>(std::min<Count>(limits::gpus, pending_.lost_gpus + Count{failed} * node_));
    last_failure_ = clock_;
  }

  RateTable* rates_;
  bool timed_;
  int node_;
  Seconds checkpoint_interval_;
  Outages outages_;
  Seconds clock_;
  Seconds last_failure_;
  Segment pending_;  // what the next segment begins with
  int changes_ = 0;
};

}  // namespace

std::vector<Segment> segments_of(const Scenario& scenario, RateTable& rates,
                                 const Progress& progress) {
  const WorkloadSettings& workload = scenario.control.workload;
  const Progress unbroken = progress.part(0, workload.failures ? 0.2 : 1);
  std::vector<Segment> segments =
      workload.lengths ? steps(scenario, rates, unbroken) : curriculum(scenario, rates, unbroken);
  if (workload.batch_ramp) {
    segments = with_ramp(segments, *workload.batch_ramp, rates);
  }
  if (workload.failures) {
    OutageSplitter splitter(scenario, rates);
    const std::vector<Segment> whole = std::exchange(segments, {});
    for (std::size_t index = 0; index < whole.size(); ++index) {
      progress.part(0.2, 1).count(index, whole.size(), "stretches searched through failures");
      splitter.split(whole[index], segments);
    }
  }
  return segments;
}

}  // namespace shardshift
