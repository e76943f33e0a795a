#pragma once

#include <string>

#include "analysis/figures/memory_curve.hpp"

namespace shardshift::api {

// What a GPU holds at one length, and what became of the layout before.
std::string memory_point_text(const CostModel& model, const MemoryPoint& point);

}  // namespace shardshift::api
