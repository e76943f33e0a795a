#pragma once

#include <functional>
#include <span>

#include "control/rate_table.hpp"

namespace shardshift {

// How a candidate compares with the current layout, over all that may be true of the cluster. A
// gain is the share of the time that it would save.
struct Prospect {
  double support = 0;   // the chance that it is faster, by more than the doubt where that counts
  double upside = 0;    // its mean gain, with losses as 0
  double downside = 0;  // its mean loss, with gains as 0
  double risk = 0;      // the chance that it turns out no faster
  Seconds gain_ahead;   // in later phases, where those are known
};

// A sharding that an online policy could switch to.
struct Candidate {
  ShardingId sharding = no_sharding;
  double estimate = 0;          // tokens/s; 0 where it cannot run now
  double earlier_estimate = 0;  // at the decision before
  // What the policies remember of it. A switch clears both.
  union {
    Seconds accumulated_gain{};  // the time that it would have saved, never below zero
    [[deprecated("use accumulated_gain")]] Seconds tally;
  };
  Seconds time_above_threshold;  // for which its gain has held without a break
  Prospect prospect;             // only from an estimator that knows its own doubt
};

using Rival [[deprecated("use Candidate")]] = Candidate;

// How far a policy may look ahead.
struct Horizon {
  Seconds length;         // for which the present workload is taken to go on
  bool is_known = false;  // and not guessed from the past
  Seconds trial;          // that it takes to measure a layout
};

// All that an online policy is told. None of it depends on the future, unless the job has told it.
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
  Horizon horizon;
};

// Gives the candidate to switch to, or null to stay.
using OnlineRule = const Candidate* (*)(const Decision& decision);

// Each is defined in the file of its name.
const Candidate* greedy(const Decision& decision);
const Candidate* hysteresis(const Decision& decision);
const Candidate* payback(const Decision& decision);
const Candidate* learning(const Decision& decision);

// Adds what the candidate would have saved since the decision before.
void accumulate_gain(Candidate& candidate, const Decision& decision);

// Below this support, `learning` does not try a candidate however long the horizon.
inline constexpr double min_support = 0.04;

}  // namespace shardshift
