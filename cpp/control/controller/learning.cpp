#include <algorithm>

#include "control/controller/decision.hpp"

namespace shardshift {
namespace {

// What a switch is expected to save over the horizon, before its cost. A candidate that proves
// slower is left after a trial, so its downside lasts no longer than that. Where it is the likely
// winner, staying has the greater downside.
Seconds expected_gain(const Prospect& prospect, const Horizon& horizon) {
  const double downside = prospect.support < 0.5 ? prospect.downside : 0;
  return horizon.length * prospect.upside - std::min(horizon.length, horizon.trial) * downside +
         prospect.gain_ahead;
}

}  // namespace

// Switches where the expected gain covers the switch, and the chance of having to switch back.
// Where the horizon is a guess, it also does so as `payback` would, which serves lengths that
// change too often for any one of them to pay.
const Candidate* learning(const Decision& decision) {
  const Candidate* best = nullptr;
  Seconds best_surplus;
  for (Candidate& candidate : decision.candidates) {
    accumulate_gain(candidate, decision);
    const Prospect& prospect = candidate.prospect;
    const bool prepares = prospect.gain_ahead.value > 0 && candidate.estimate > 0;
    if (prospect.support < min_support && !prepares) {
      continue;
    }
    Seconds gain = expected_gain(prospect, decision.horizon);
    if (prospect.support < min_support) {
      gain = prospect.gain_ahead +
             decision.horizon.length * (1 - decision.current.estimate / candidate.estimate);
    } else if (!decision.horizon.is_known && prospect.support >= 0.5) {
      gain = std::max(gain, candidate.accumulated_gain);
    }
    if (gain <= decision.min_switch_cost) {
      continue;
    }
    const double switches = 1 + (prepares ? 0 : prospect.risk);
    const Seconds surplus = gain - decision.switch_cost(candidate) * switches;
    if (surplus > best_surplus) {
      best = &candidate;
      best_surplus = surplus;
    }
  }
  return best;
}

}  // namespace shardshift
