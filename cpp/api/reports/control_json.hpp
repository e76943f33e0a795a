#pragma once

#include <optional>

#include "control/learn/advice.hpp"
#include "domain/scenario.hpp"
#include "io/json.hpp"

namespace shardshift::api {

Json finding_json(const std::optional<Finding>& finding);
Json control_advice_json(const Scenario& scenario, const Advice& advice);

}  // namespace shardshift::api
