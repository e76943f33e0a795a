#include "control/controller/decision.hpp"

namespace shardshift {

const Candidate* hysteresis(const Decision& decision) {
  const double bar = 1 + decision.threshold;
  const Candidate* best = nullptr;
  for (Candidate& candidate : decision.candidates) {
    const bool is_above = candidate.estimate > bar * decision.current.estimate;
    const bool was_above = candidate.earlier_estimate > bar * decision.current.earlier_estimate;
    candidate.time_above_threshold =
        is_above && was_above ? candidate.time_above_threshold + decision.ran : Seconds{};
    // Intervals that add up to the dwell count as reaching it, whatever their rounding.
    const bool has_dwelt =
        is_above && candidate.time_above_threshold >= decision.dwell * (1 - 1e-9);
    if (has_dwelt && (best == nullptr || candidate.estimate > best->estimate)) {
      best = &candidate;
    }
  }
  return best;
}

}  // namespace shardshift
