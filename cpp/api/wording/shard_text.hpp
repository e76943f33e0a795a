#pragma once

#include <string>

#include "cost/cost_model.hpp"

namespace shardshift::api {

// What one rank holds: "layers 1–8; tensor slice 2 of 4".
std::string shard_text(const CostModel& model, const Layout& layout, int rank);

}  // namespace shardshift::api
