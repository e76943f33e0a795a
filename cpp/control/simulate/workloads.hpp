#pragma once

#include <vector>

#include "base/progress.hpp"
#include "control/simulate/segment.hpp"

namespace shardshift {

// The scenario's phases or step lengths, cut wherever the batch ramps or a node leaves or returns.
std::vector<Segment> segments_of(const Scenario& scenario, RateTable& rates,
                                 const Progress& progress = {});

}  // namespace shardshift
