#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/verdict.hpp"
#include "analysis/watch/log_advice.hpp"
#include "api/logs/logged_job.hpp"

// Sentences on a log.
namespace shardshift::api {

// What was read, and how many lines were not.
std::string log_summary(const RunLog& log);
std::vector<std::string> log_warnings(const LoggedJob& job);
// What the scenario stood in for; empty where the log states its job.
std::string log_needs_text(const LoggedJob& job);

// Why a run cannot be the one that was logged; empty where it can. Each of these two completes
// "The log …".
std::string why_not_this_job(const MeasuredRun& run);
std::string why_no_runs(const LoggedJob& job);

// The latest steady steps and peak memory, against the prediction.
std::string measured_text(const MeasuredRun& run, Seconds predicted, Bytes predicted_memory);
std::string slowdown_text(const LastingSlowdown& slowdown, const std::optional<Finding>& finding);
std::string log_advice_text(const LogAdvice& advised, const std::optional<RestartCost>& restart);

}  // namespace shardshift::api
