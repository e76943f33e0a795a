#pragma once

#include <vector>

#include "analysis/launching/target_launches.hpp"
#include "io/json.hpp"

namespace shardshift::api {

// An object with each text under its name.
Json text_map(const std::vector<NamedText>& entries);

// An entry for each planned launch, with its patch where it fits.
Json launches_json(const WrittenRun& run, const Job& job, const CostModel& model,
                   const std::vector<PlannedLaunch>& planned);

}  // namespace shardshift::api
