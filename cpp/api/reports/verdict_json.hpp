#pragma once

#include "analysis/verdict.hpp"
#include "io/json.hpp"

namespace shardshift::api {

Json restart_json(const RestartCost& restart);
Json verdict_json(const Plans& plans, const Verdict& verdict);

// Null where the scenario has no baseline.
Json yours_json(const Plans& plans, const Verdict& verdict);

}  // namespace shardshift::api
