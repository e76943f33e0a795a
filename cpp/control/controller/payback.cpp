#include <algorithm>
#include <utility>

#include "control/controller/decision.hpp"

namespace shardshift {

void accumulate_gain(Candidate& candidate, const Decision& decision) {
  if (candidate.earlier_estimate > 0) {
    const double gain = 1 - decision.current.earlier_estimate / candidate.earlier_estimate;
    candidate.accumulated_gain =
        std::max(Seconds{}, candidate.accumulated_gain + decision.ran * gain);
  } else {
    candidate.accumulated_gain = {};
  }
}

// The ski-rental rule. Switch once staying has cost as much as a switch would.
const Candidate* payback(const Decision& decision) {
  const Candidate& current = decision.current;
  const Candidate* best = nullptr;
  Seconds best_surplus;
  for (Candidate& candidate : decision.candidates) {
    accumulate_gain(candidate, decision);
    if (candidate.estimate <= current.estimate ||
        candidate.accumulated_gain < decision.min_switch_cost) {
      continue;
    }
    const Seconds surplus = candidate.accumulated_gain - decision.switch_cost(candidate);
    const bool leads = best == nullptr || std::pair(surplus, candidate.estimate) >
                                              std::pair(best_surplus, best->estimate);
    if (surplus.value >= 0 && leads) {
      best = &candidate;
      best_surplus = surplus;
    }
  }
  return best;
}

}  // namespace shardshift
