#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/launching/target_launches.hpp"

namespace shardshift::api {

// With the best layout that the target has in its place.
std::string refusal_text(const Refusal& refusal, const std::optional<Scored>& offered);

// With what became of that launch among those `offered`, of which `still_refused` cannot be loaded.
std::string refusal_text(const Refusal& refusal, const std::vector<PlannedLaunch>& offered,
                         const std::vector<Refusal>& still_refused);

std::vector<std::string> plan_warnings(const Target& target, const Scenario& scenario);

}  // namespace shardshift::api
