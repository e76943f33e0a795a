#pragma once

#include <span>

#include "base/progress.hpp"
#include "control/simulate/runner.hpp"

namespace shardshift {

// A sharding that an online policy could switch to.
struct Candidate {
  ShardingId sharding = no_sharding;
  double estimate = 0;          // tokens/s, with fresh noise; 0 where it cannot run now
  double earlier_estimate = 0;  // at the decision before
  // What the policies remember of it. A switch clears both.
  union {
    Seconds accumulated_gain{};  // the time that it would have saved, never below zero
    [[deprecated("use accumulated_gain")]] Seconds tally;
  };
  Seconds time_above_threshold;  // for which its gain has held without a break
};

using Rival [[deprecated("use Candidate")]] = Candidate;

// All that an online policy is told. None of it depends on the future.
struct Decision {
  double threshold;
  Seconds dwell;
  Seconds ran;  // since the decision before, stalls aside
  const Candidate& current;
  union {
    std::span<Candidate> candidates;
    [[deprecated("use candidates")]] std::span<Candidate> rivals;
  };
  // What a switch would add to the stall now. The second is at most that, and costs nothing to ask.
  const std::function<Seconds(const Candidate&)>& switch_cost;
  union {
    Seconds min_switch_cost;
    [[deprecated("use min_switch_cost")]] Seconds least_switch_cost;
  };
};

// Gives the candidate to switch to, or null to stay.
using OnlineRule = const Candidate* (*)(const Decision& decision);

// Runs a rule that decides at each change of workload and at each interval. Where its sharding
// cannot run, it takes the one that looks best, and it waits only where none can run.
Outcome run_online(Run& run, SwitchCost& cost, OnlineRule rule, bool keeps_stretches,
                   const Progress& progress);

}  // namespace shardshift
