#pragma once

#include "api/logs/logged_job.hpp"

namespace shardshift::api {

// The measured steps against the prediction, and the advice. See web/engine/types/watch.ts.
Json watch_json(const LoggedJob& job);

}  // namespace shardshift::api
