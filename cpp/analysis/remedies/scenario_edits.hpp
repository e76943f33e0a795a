#pragma once

#include "domain/scenario.hpp"

namespace shardshift {

// For the phases of that workload, or for the whole run where none has it or lengths stand in.
Scenario with_batch(Scenario scenario, const Workload& workload, Count batch_tokens);

// Puts a workload among the phases in order of length, as long as its neighbour, unless it is one
// already. Gives its index. The run must be given as phases, with room for one more.
int add_phase(Scenario& scenario, const Workload& workload);

}  // namespace shardshift
