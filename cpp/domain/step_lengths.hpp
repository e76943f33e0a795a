#pragma once

#include <vector>

#include "domain/scenario.hpp"

namespace shardshift {

// Consecutive steps that are padded to one bucket.
struct PaddedRun {
  int bucket = 0;
  int steps = 0;
  double real_share = 1;  // of their tokens; the rest is padding
};

// The steps of `workload.lengths`, in order.
std::vector<PaddedRun> padded_runs(const WorkloadSettings& workload);

// A phase for each bucket that the scenario's lengths use, shortest first, with its real tokens.
std::vector<Phase> phases_of_lengths(const Scenario& scenario);

}  // namespace shardshift
