#pragma once

#include "api/logs/logged_job.hpp"

// Gives each launch of a log its job and its layout.
namespace shardshift::api {

bool states_its_job(const LoggedLaunch& launch);
// From each launch's own arguments. The last launch's job becomes the scenario's.
void place_stated_launches(LoggedJob& job, const Field& supplied);

// For a log that states no job.
void supply_job(LoggedJob& job, const Field& supplied);
void place_in_scenario(LoggedJob& job);

}  // namespace shardshift::api
