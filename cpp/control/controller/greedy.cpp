#include "control/controller/decision.hpp"

namespace shardshift {

const Candidate* greedy(const Decision& decision) {
  const Candidate* best = &decision.current;
  for (const Candidate& candidate : decision.candidates) {
    best = candidate.estimate > best->estimate ? &candidate : best;
  }
  return best == &decision.current ? nullptr : best;
}

}  // namespace shardshift
