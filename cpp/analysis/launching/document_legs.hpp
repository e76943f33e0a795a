#pragma once

#include "cost/cost_model.hpp"
#include "frameworks/launch.hpp"
#include "search/ranking.hpp"

namespace shardshift {

// Restates a leg with documents as its trainer counts it: by the packing that was planned, and in
// the samples of that packing. It trains as many tokens as before.
void count_in_samples(Leg& leg, const CostModel& model, const Scored& planned);

}  // namespace shardshift
