#pragma once

#include <optional>

#include "analysis/remedies/remedies.hpp"
#include "analysis/trust.hpp"
#include "io/field.hpp"

namespace shardshift::api {

// Null for a model that is not fitted.
Json trust_json(const Scenario& scenario, const Workload& workload, const Score& score,
                const std::optional<Trust>& trust);

// A merge patch that turns the request's scenario, which reads as `before`, into `after`. It covers
// what a remedy may change.
Json scenario_patch(const Field& request, const Scenario& before, const Scenario& after);

Json shortfall_json(const Field& request, const Scenario& scenario, const CostModel& model,
                    const Workload& workload, const Shortfall& shortfall);

}  // namespace shardshift::api
