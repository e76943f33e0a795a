#pragma once

#include <optional>

#include "control/controller/decision.hpp"
#include "control/learn/controller_state.hpp"

// How long a job's present workload will go on.
namespace shardshift {

// Closes the stay on the workload that is held, as the job goes on to `next`, and gives its length.
Seconds end_stay(ControllerState& state, const Workload& next);

// With no future, a workload is taken to last as long again as it has so far, as in ski rental. So
// waiting to be sure costs at most one switch more. It is also taken to last as long as the
// shortest of the latest few did.
Seconds guessed_horizon(const ControllerState& state);

// The first phase from `from` on that has the length, and failing that the first of all.
std::optional<std::size_t> phase_with(const Scenario& scenario, std::size_t from, int seq);

// Moves `state.phase` on to the one that runs `next`. False where no phase does.
bool follow_phases(ControllerState& state, const Scenario& scenario, const Workload& next);

}  // namespace shardshift
