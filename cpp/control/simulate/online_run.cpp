#include <algorithm>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "control/controller/controller.hpp"
#include "control/controller/online.hpp"
#include "domain/limits.hpp"

namespace shardshift {
namespace {

// A policy weighs the leading shardings of the present workload, and of those that it last met.
constexpr double leading_share = 0.9;
constexpr std::size_t leaders_of_a_workload = 6;

// The default interval grows with the time gone by, since the run's length lies in the future.
constexpr Seconds default_interval{10};
constexpr double default_interval_share = 1e-4;

// Each look gives every sharding's true rate with fresh noise, which no real job could have.
class NoisyTruth final : public Estimator {
 public:
  NoisyTruth(SwitchCost& cost, const ControllerSettings& settings)
      : cost_(&cost), noise_(settings.noise), random_(settings.seed, RandomStream::noise) {}

  // The true one, which the rule never sees.
  double& rate_of(ShardingId sharding) {
    rates_.resize(std::max<std::size_t>(rates_.size(), sharding + 1));
    return rates_[sharding];
  }

  void estimate(std::span<Candidate> candidates) override {
    constexpr double min_share = 0.01;
    for (Candidate& candidate : candidates) {
      candidate.estimate =
          rates_[candidate.sharding] * std::max(min_share, 1 + noise_ * random_.bell());
    }
  }
  Seconds stall(const Interruption& interruption, ShardingId from, ShardingId to) override {
    return cost_->stall(interruption, from, to);
  }
  Seconds min_switch_stall(const Interruption& interruption) override {
    return cost_->min_switch_stall(interruption);
  }

 private:
  SwitchCost* cost_;
  double noise_;
  Random random_;
  std::vector<double> rates_;
};

class OnlineRun {
 public:
  OnlineRun(Run& run, SwitchCost& cost, OnlineRule rule, bool keeps_stretches)
      : run_(&run),
        settings_(&run.scenario.control.controller),
        truth_(cost, *settings_),
        controller_(rule, *settings_, truth_),
        runner_(run, cost, keeps_stretches),
        leaders_(run.rates.conditions()) {}

  Outcome finish(const Progress& progress) {
    for (int segment = 0;; ++segment) {
      choose_entering(segment);
      if (!runner_.enter(controller_.current())) {
        break;
      }
      decide_at_intervals();
      if (!runner_.leave()) {
        break;
      }
      progress.count(segment + 1, run_->size(), "stretches simulated");
    }
    return runner_.take_outcome();
  }

 private:
  void choose_entering(int segment) {
    const ConditionId condition = run_->segments[segment].condition;
    if (leaders_[condition].empty()) {
      leaders_[condition] = reachable_leaders(condition);
    }
    controller_.meet(leaders_[condition]);
    if (controller_.candidates().empty()) {
      return;
    }
    for (const Candidate& candidate : controller_.candidates()) {
      const Throughput throughput = run_->rates.throughput(condition, candidate.sharding);
      truth_.rate_of(candidate.sharding) = throughput.runs() ? throughput.tokens_per_s : 0;
    }
    if (segment > 0) {
      rule_out_unreachable();
    }
    if (segment == 0 || truth_.rate_of(controller_.current()) == 0) {
      last_decision_ = runner_.time_running();
      if (controller_.choose_afresh()) {
        rule_out_unreachable();
      }
      return;
    }
    const Throughput& held = runner_.throughput();
    decide(interruption_at(*run_, segment, run_->rates.sharding(held.sharding), held.waits),
           runner_.time_running());
  }

  void decide_at_intervals() {
    if (!runner_.throughput().runs()) {
      return;
    }
    for (Seconds moment = after(runner_.stall_ends()); moment < runner_.segment_ends();) {
      if (decide({}, runner_.time_running() + (moment - runner_.stall_ends()))) {
        runner_.switch_at(moment, controller_.current());
        moment = runner_.stall_ends();
      }
      moment = after(moment);
    }
  }

  // The floor keeps time moving where an interval would be lost in rounding, and bounds the
  // decisions of a policy whose run is far longer than the optimum's.
  Seconds after(Seconds moment) {
    const Seconds stated = settings_->interval.value_or(default_interval);
    const double min_share = settings_->interval ? 0.5 / limits::decisions : default_interval_share;
    const Seconds interval = std::max(stated, moment * min_share);
    dwell_scale_ = interval / stated;
    return moment + interval;
  }

  bool decide(const Interruption& interruption, Seconds time_running) {
    const bool switches =
        controller_.decide({.interruption = interruption,
                            .ran = time_running - std::exchange(last_decision_, time_running),
                            .dwell_scale = dwell_scale_});
    if (switches) {
      rule_out_unreachable();
    }
    return switches;
  }

  void rule_out_unreachable() {
    for (const Candidate& candidate : controller_.candidates()) {
      if (!run_->can_switch(controller_.current(), candidate.sharding)) {
        truth_.rate_of(candidate.sharding) = 0;
      }
    }
  }

  std::vector<ShardingId> leaders_in(Run& run, ConditionId condition) {
    std::vector<ShardingId> leaders;
    for (const Throughput& leader :
         run.rates.at_least(condition, leading_share * run.rates.best(condition).tokens_per_s)) {
      if (leaders.size() < leaders_of_a_workload) {
        leaders.push_back(run_->rates.sharding_id(run.rates.first_tuning(leader.sharding)));
      }
    }
    return leaders;
  }

  // Once a run has begun, it keeps the format of its checkpoints.
  std::vector<ShardingId> reachable_leaders(ConditionId condition) {
    std::vector<ShardingId> leaders = leaders_in(*run_, condition);
    const ShardingId current = controller_.current();
    const bool all_reachable = std::ranges::all_of(
        leaders, [&](ShardingId leader) { return run_->can_switch(current, leader); });
    Run* limited = all_reachable
                       ? nullptr
                       : run_->in_format(checkpoint_format(run_->scenario.job.training,
                                                           run_->rates.sharding(current).zero));
    return limited != nullptr ? leaders_in(*limited, condition) : leaders;
  }

  Run* run_;
  const ControllerSettings* settings_;
  NoisyTruth truth_;
  Controller controller_;
  Runner runner_;
  std::vector<std::vector<ShardingId>> leaders_;  // by condition
  double dwell_scale_ = 1;  // the dwell grows with the interval, so that it takes as many looks
  Seconds last_decision_;   // in time spent running
};

}  // namespace

Outcome run_online(Run& run, SwitchCost& cost, OnlineRule rule, bool keeps_stretches,
                   const Progress& progress) {
  return OnlineRun(run, cost, rule, keeps_stretches).finish(progress);
}

}  // namespace shardshift
