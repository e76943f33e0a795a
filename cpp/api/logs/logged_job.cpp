#include "api/logs/logged_job.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/cost_models.hpp"
#include "api/logs/log_text.hpp"
#include "api/logs/placing.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/documents.hpp"
#include "io/logs/log_json.hpp"
#include "io/scenario/calibration_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift::api {
namespace {

// Reading a log again, or the same log grown longer, replaces the runs that it gave before.
bool is_replaced(const MeasuredRun& held, const std::vector<MeasuredRun>& runs) {
  return held.id.starts_with(logged_run_prefix) &&
         std::ranges::any_of(runs, [&held](const MeasuredRun& run) {
           return (run.id == held.id && run.step_time == held.step_time) ||
                  (run.layout == held.layout && run.workload == held.workload &&
                   run.job.model == held.job.model);
         });
}

void calibrate_on_log(LoggedJob& job) {
  job.runs = calibration_runs(job.launches);
  Calibration calibration = scenario_in(job.scenario).calibration;
  std::erase_if(calibration.runs,
                [&](const MeasuredRun& run) { return is_replaced(run, job.runs); });
  job.earlier_calibration = calibration;
  if (const std::string cause = job.runs.empty() ? "" : why_not_this_job(job.runs.back());
      !cause.empty()) {
    job.warnings.insert(job.warnings.begin(), fill("The log {}.", {cause}));
    job.runs.clear();
  }
  std::erase_if(job.runs,
                [](const MeasuredRun& run) { return mismatch_of(run) != JobMismatch::none; });
  calibration.runs.append_range(job.runs);
  if (calibration.runs.empty()) {
    job.scenario.erase("calibration");
  } else {
    job.scenario.set("calibration", to_json(calibration));
  }
}

// The released default of 120 s is an assumption, so a log gets the fit unless the user has chosen.
void price_restart(LoggedJob& job) {
  const Field given = Field(job.scenario)["switch"];
  const bool chosen = !given.keys().empty();
  if (chosen && !scenario_in(job.scenario).control.switching.restarts()) {
    return;
  }
  Json settings = without_members(given, "");
  if (const std::optional<Seconds> restart = measured_restart(job.launches)) {
    settings.set("method", "fitted").set("restart_seconds", std::round(restart->value));
  } else if (!chosen) {
    settings.set("method", "fitted");
  }
  job.scenario.set("switch", std::move(settings));
}

}  // namespace

std::optional<RunLog> log_in(const Field& file) {
  if (is_log_digest(file)) {
    return read_log_digest(file);
  }
  const bool is_state = file.is_object() && file["log_history"];
  const std::string dumped = is_state ? file.copy().dump() : "";
  const std::string_view text = file.is_text() ? file.text() : dumped;
  if (text.starts_with("#!") || !may_be_log(text)) {
    return std::nullopt;
  }
  RunLog log = read_log(text);
  return log.form == LogForm::none ? std::nullopt : std::optional(std::move(log));
}

LoggedJob join_log(RunLog log, const Field& supplied, const std::optional<Json>& scenario) {
  const bool is_real = scenario && capabilities_of(scenario_in(*scenario)).real_job;
  LoggedJob job{.log = std::move(log),
                .scenario = is_real ? *scenario : Json::object({{"version", scenario_version}})};
  job.states_job = std::ranges::any_of(job.log.launches, states_its_job);
  if (job.states_job) {
    place_stated_launches(job, supplied);
  } else {
    supply_job(job, supplied);
    if (!job.log.launches.empty() && (is_real || supplied["model"])) {
      place_in_scenario(job);
    }
  }
  const bool lacks_model = !is_real && std::ranges::contains(job.report.assumed, "model");
  if (lacks_model || (!job.launches.empty() &&
                      job.launches.back().logged.number != job.log.launches.back().number)) {
    job.launches.clear();
  }
  if (!job.launches.empty()) {
    calibrate_on_log(job);
    price_restart(job);
    if (has_documents(scenario_in(job.scenario))) {
      job.warnings.emplace_back(
          "The job is taken to pack its documents into whole sequences, all of one mean length.");
    }
  }
  job.lacks_model = lacks_model;
  job.warnings.append_range(log_warnings(job));
  return job;
}

void require_runs(const LoggedJob& job) {
  if (job.runs.empty()) {
    throw InputError("log", why_no_runs(job));
  }
}

}  // namespace shardshift::api
