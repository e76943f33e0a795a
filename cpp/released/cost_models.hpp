#pragma once

#include "analysis/cost_models.hpp"

// Release 1.0.0's "api/cost_models.hpp".
namespace shardshift::api {

using shardshift::make_cost_model;

}  // namespace shardshift::api
