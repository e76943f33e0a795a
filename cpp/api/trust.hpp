#pragma once

#include "domain/scenario.hpp"
#include "io/json.hpp"
#include "search/search.hpp"

namespace shardshift::api {

// Two layouts whose speeds differ by less than this fraction are a tie; 0 under the teaching model.
double tie_band(const Scenario& scenario);

// Nine in ten measured steps lie within this fraction of the prediction; 0 under the teaching
// model.
double error_band(const Scenario& scenario, const Workload& workload, const Layout& layout);

inline bool is_tight(const CostModel& model, const Score& score) {
  return score.fits && score.required_memory > 0.9 * model.capacity();
}

// Null under the teaching model.
Json trust_json(const Scenario& scenario, const CostModel& model, const Workload& workload,
                const Scored& scored);

}  // namespace shardshift::api
