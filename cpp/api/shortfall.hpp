#pragma once

#include "domain/scenario.hpp"
#include "io/json.hpp"
#include "search/search.hpp"

namespace shardshift::api {

// For a workload at which nothing fits: why, by how much, and changes to the scenario that would
// fit, each of them searched. It costs some tens of searches.
Json shortfall_json(const Scenario& scenario, const CostModel& model, const Workload& workload);

// A merge patch that puts `to` in the place of `from`: at the top level where `from` takes its
// value from there, and otherwise in each phase that has that workload.
Json workload_patch(const Scenario& scenario, const Workload& from, const Workload& to);

}  // namespace shardshift::api
