#pragma once

#include <optional>
#include <vector>

#include "domain/scenario.hpp"
#include "search/search.hpp"

namespace shardshift::api {

struct PlannedLaunch {
  int phase = 0;
  Workload workload;
  std::optional<Scored> scored;  // empty where nothing fits
  Count steps = 0;
};

// The adaptive schedule as launches: one for each phase, or for each stage of a batch ramp.
std::vector<PlannedLaunch> planned_launches(const CostModel& model, const Scenario& scenario);

}  // namespace shardshift::api
