#pragma once

#include <optional>

#include "domain/scenario.hpp"
#include "search/search.hpp"

namespace shardshift {

// A batch near the user's that allows a clearly faster layout.
struct BetterBatch {
  Scenario scenario;
  Workload workload;
  Scored layout;
  double gain = 0;
};

std::optional<BetterBatch> better_batch(const Scenario& scenario, const CostModel& model,
                                        const Workload& workload, const Scored& best);

}  // namespace shardshift
