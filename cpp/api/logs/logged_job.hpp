#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/watch/logged_runs.hpp"
#include "domain/calibration.hpp"
#include "io/import/import_file.hpp"

namespace shardshift::api {

// A log's text or its digest. Empty where it is neither.
std::optional<RunLog> log_in(const Field& file);

// A log joined to a scenario. The log's arguments give the job, and the scenario gives the rest.
struct LoggedJob {
  RunLog log;
  Json scenario;  // with the job, its layout, its restart, and a calibration on its steps
  Calibration earlier_calibration;     // the scenario's, without the runs of this log
  std::vector<PlacedLaunch> launches;  // those with a layout; none unless the last has one
  std::vector<MeasuredRun> runs;       // that were added to the calibration
  bool states_job = false;
  ScriptReport report;  // its `assumed` is what the scenario stood in for
  bool assumes_layout = false;
  bool lacks_model = false;  // neither the log nor a scenario names one
  std::vector<std::string> warnings;
};

// `supplied` may have a `model`, an `accelerator`, `gpus` and a `seq`. With no scenario, or the
// teaching formula's, a log that names no model places no launch.
LoggedJob join_log(RunLog log, const Field& supplied, const std::optional<Json>& scenario);

// Bad input in "log", with the cause, unless it added a run to the calibration.
void require_runs(const LoggedJob& job);

}  // namespace shardshift::api
