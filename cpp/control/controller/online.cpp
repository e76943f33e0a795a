#include "control/controller/online.hpp"

#include <algorithm>
#include <utility>

#include "base/random.hpp"
#include "domain/limits.hpp"

namespace shardshift {
namespace {

// A policy weighs the leading shardings of the present workload, and of those that it last met.
constexpr double leading_share = 0.9;
constexpr std::size_t leaders_of_a_workload = 6;
constexpr std::size_t remembered = 18;

// The default interval grows with the time gone by, since the run's length lies in the future.
constexpr Seconds default_interval{10};
constexpr double default_interval_share = 1e-4;

class OnlineRun {
 public:
  OnlineRun(Run& run, SwitchCost& cost, OnlineRule rule, bool keeps_stretches)
      : run_(&run),
        cost_(&cost),
        rule_(rule),
        settings_(&run.scenario.control.controller),
        random_(settings_->seed, RandomStream::noise),
        runner_(run, cost, keeps_stretches),
        leaders_(run.rates.conditions()) {}

  Outcome finish(const Progress& progress) {
    for (int segment = 0;; ++segment) {
      if (!runner_.enter(choose_entering(segment))) {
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
  ShardingId choose_entering(int segment) {
    const ConditionId condition = run_->segments[segment].condition;
    meet_leaders(condition);
    rates_.clear();
    for (const Candidate& candidate : candidates_) {
      const Throughput throughput = run_->rates.throughput(condition, candidate.sharding);
      const bool reachable =
          segment == 0 || run_->can_switch(candidates_.front().sharding, candidate.sharding);
      rates_.push_back(throughput.runs() && reachable ? throughput.tokens_per_s : 0);
    }
    if (candidates_.empty()) {
      return no_sharding;
    }
    if (segment == 0 || rates_.front() == 0) {
      draw_estimates();
      const Candidate& best = *std::ranges::max_element(candidates_, {}, &Candidate::estimate);
      last_decision_ = runner_.time_running();
      return best.estimate > 0 ? adopt(best) : candidates_.front().sharding;
    }
    const Throughput& held = runner_.throughput();
    const Interruption interruption =
        interruption_at(*run_, segment, run_->rates.sharding(held.sharding), held.waits);
    const Candidate* chosen = decide(interruption, runner_.time_running());
    return chosen != nullptr ? adopt(*chosen) : held.sharding;
  }

  void decide_at_intervals() {
    if (!runner_.throughput().runs()) {
      return;
    }
    for (Seconds moment = after(runner_.stall_ends()); moment < runner_.segment_ends();) {
      if (const Candidate* chosen =
              decide({}, runner_.time_running() + (moment - runner_.stall_ends()))) {
        runner_.switch_at(moment, adopt(*chosen));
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

  const Candidate* decide(const Interruption& interruption, Seconds time_running) {
    draw_estimates();
    struct {
      const Interruption& interruption;
      ShardingId from;
      Seconds holding;
    } const now{
        interruption, candidates_.front().sharding,
        cost_->stall(interruption, candidates_.front().sharding, candidates_.front().sharding)};
    const std::function<Seconds(const Candidate&)> switch_cost =
        [this, &now](const Candidate& candidate) {
          return cost_->stall(now.interruption, now.from, candidate.sharding) - now.holding;
        };
    return rule_({.threshold = settings_->threshold,
                  .dwell = settings_->dwell * dwell_scale_,
                  .ran = time_running - std::exchange(last_decision_, time_running),
                  .current = candidates_.front(),
                  .candidates = std::span(candidates_).subspan(1),
                  .switch_cost = switch_cost,
                  .min_switch_cost = cost_->min_switch_stall(interruption) - now.holding});
  }

  void draw_estimates() {
    constexpr double min_share = 0.01;
    for (std::size_t place = 0; place < candidates_.size(); ++place) {
      Candidate& candidate = candidates_[place];
      candidate.earlier_estimate = candidate.estimate;
      candidate.estimate =
          rates_[place] * std::max(min_share, 1 + settings_->noise * random_.bell());
    }
  }

  ShardingId adopt(const Candidate& chosen) {
    const auto place = &chosen - candidates_.data();
    std::swap(candidates_.front(), candidates_[place]);
    std::swap(rates_.front(), rates_[place]);
    for (std::size_t other = 0; other < candidates_.size(); ++other) {
      Candidate& candidate = candidates_[other];
      candidate.accumulated_gain = candidate.time_above_threshold = {};
      if (!run_->can_switch(candidates_.front().sharding, candidate.sharding)) {
        rates_[other] = 0;
      }
    }
    return candidates_.front().sharding;
  }

  std::vector<Throughput> leaders_in(Run& run, ConditionId condition) {
    std::vector<Throughput> leaders =
        run.rates.at_least(condition, leading_share * run.rates.best(condition).tokens_per_s);
    leaders.resize(std::min(leaders.size(), leaders_of_a_workload));
    for (Throughput& leader : leaders) {
      leader.sharding = run_->rates.sharding_id(run.rates.first_tuning(leader.sharding));
    }
    return leaders;
  }

  // Once a run has begun, it keeps the format of its checkpoints.
  std::vector<Throughput> reachable_leaders(ConditionId condition) {
    std::vector<Throughput> leaders = leaders_in(*run_, condition);
    if (candidates_.empty()) {
      return leaders;
    }
    const ShardingId current = candidates_.front().sharding;
    const bool all_reachable = std::ranges::all_of(leaders, [&](const Throughput& leader) {
      return run_->can_switch(current, leader.sharding);
    });
    Run* limited = all_reachable
                       ? nullptr
                       : run_->in_format(checkpoint_format(run_->scenario.job.training,
                                                           run_->rates.sharding(current).zero));
    return limited != nullptr ? leaders_in(*limited, condition) : leaders;
  }

  // Moves each leader to the place after the current sharding, so that the stalest candidate is
  // last.
  void meet_leaders(ConditionId condition) {
    std::vector<Throughput>& leaders = leaders_[condition];
    if (leaders.empty()) {
      leaders = reachable_leaders(condition);
    }
    std::ptrdiff_t place = candidates_.empty() ? 0 : 1;
    for (const Throughput& leader : leaders) {
      auto known = std::ranges::find(candidates_, leader.sharding, &Candidate::sharding);
      if (known == candidates_.end()) {
        known = candidates_.insert(known, {.sharding = leader.sharding});
      }
      if (known - candidates_.begin() >= place) {
        std::rotate(candidates_.begin() + place++, known, known + 1);
      }
    }
    candidates_.resize(std::min(candidates_.size(), remembered));
  }

  Run* run_;
  SwitchCost* cost_;
  OnlineRule rule_;
  const ControllerSettings* settings_;
  Random random_;
  Runner runner_;
  std::vector<std::vector<Throughput>> leaders_;  // by condition
  std::vector<Candidate> candidates_;             // the current sharding, then its candidates
  std::vector<double> rates_;                     // their true ones, which the rule never sees
  double dwell_scale_ = 1;  // the dwell grows with the interval, so that it takes as many looks
  Seconds last_decision_;   // in time spent running
};

}  // namespace

Outcome run_online(Run& run, SwitchCost& cost, OnlineRule rule, bool keeps_stretches,
                   const Progress& progress) {
  return OnlineRun(run, cost, rule, keeps_stretches).finish(progress);
}

}  // namespace shardshift
