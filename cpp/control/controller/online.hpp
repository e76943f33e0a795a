#pragma once

#include "base/progress.hpp"
#include "control/controller/decision.hpp"
#include "control/simulate/runner.hpp"

namespace shardshift {

// Takes a Controller through a run, on estimates that are the truth with fresh noise. It decides at
// each change of workload and at each interval. Where its sharding cannot run, it takes the one
// that looks best, and it waits only where none can run.
Outcome run_online(Run& run, SwitchCost& cost, OnlineRule rule, bool keeps_stretches,
                   const Progress& progress);

}  // namespace shardshift
