#pragma once

#include <memory>

#include "cost/cost_model.hpp"
#include "domain/scenario.hpp"

namespace shardshift::api {

// The model keeps its own copy of what it needs.
std::unique_ptr<CostModel> make_cost_model(const Scenario& scenario);

}  // namespace shardshift::api
