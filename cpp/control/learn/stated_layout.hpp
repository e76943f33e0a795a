#pragma once

#include <optional>

#include "control/learn/advice.hpp"
#include "control/learn/controller_state.hpp"
#include "cost/cost_model.hpp"
#include "domain/scenario.hpp"

namespace shardshift {

// The layout that a job says it runs; or, where none is `held` yet, the scenario's baseline. Axes
// that are left out take their best value. It need not fit. A `running` that the framework rejects
// is bad input.
std::optional<Trial> stated_layout(const Scenario& scenario, const CostModel& model,
                                   const std::optional<Trial>& held,
                                   const Observation& observation);

}  // namespace shardshift
