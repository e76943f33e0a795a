#pragma once

#include <optional>

#include "control/plan/shortest_path.hpp"

namespace shardshift {

// The shardings of every stay that an optimal schedule may make. A stay is of no use if it loses
// more than `known` does in all, or more than a way through the same segments among the
// `leading_choices`.
//
// It needs a run of few segments, each with a condition of its own, that is given in tokens and
// stalls only to switch. For any other it is empty.
std::optional<Choices> choices_for_useful_stays(Run& run, const SwitchCost& cost, const Plan& known,
                                                const Plan& robust);

}  // namespace shardshift
