#pragma once

#include "cost/cost_model.hpp"
#include "io/json.hpp"

namespace shardshift::api {

inline Json traffic_json(const CostModel& /*model*/, const Workload& /*workload*/,
                         const Layout& /*layout*/, const Breakdown& /*breakdown*/,
                         bool /*with_matrix*/) {
  return {};
}

}  // namespace shardshift::api
