#include <utility>

#include "analysis/cost_models.hpp"
#include "api/calibrating.hpp"
#include "api/commands.hpp"
#include "api/logs/import_log.hpp"
#include "api/reports/calibrate_json.hpp"
#include "api/reports/next_runs_json.hpp"
#include "api/request.hpp"
#include "io/run_json.hpp"

namespace shardshift::api {
namespace {

MeasuredRun one_run(const Field& request, Scenario scenario) {
  const Seconds step_time = read_step_time(request["step_time_s"]);
  const Workload workload = requested_workload(request, scenario);
  if (workload.documents != nullptr) {
    request["step_time_s"].fail(
        "is of a phase with documents, whose steps vary; calibrate on a run of whole sequences");
  }
  const Scored scored =
      requested_layout(request["layout"], scenario, *make_cost_model(scenario), workload);
  MeasuredRun run{.job = std::move(scenario.job),
                  .workload = workload,
                  .layout = scored.layout,
                  .step_time = step_time};
  run.workload.gpus = run.layout.used_gpus();
  return run;
}

}  // namespace

Json calibrate_command(const Field& request, const Host& host) {
  allow_workload_and(request, {"table", "configs", "layout", "step_time_s", "log"});
  if (std::optional<Json> report = calibrate_with_log(request, host)) {
    return *std::move(report);
  }
  const bool adds_one = request["step_time_s"] || request["layout"];
  const bool has_scenario = request["scenario"] || adds_one || !request["table"];
  Scenario scenario = has_scenario ? requested_scenario(request) : Scenario{};
  if (!capabilities_of(scenario).fitted) {
    request.named("cost_model")
        .fail("the teaching formula has no measured runs; use \"transformer\"");
  }
  const auto report_steps_done = [&](std::size_t done) {
    host.progress.count(done, 3, "steps: read, fit, suggest");
  };
  report_steps_done(0);
  Calibrating calibrating(scenario.calibration);
  if (adds_one) {
    calibrating.add_run(one_run(request, scenario));
  }
  if (request["table"]) {
    const Field configs = request["configs"];
    calibrating.add_table(request["table"].text(), has_scenario ? &scenario.job : nullptr,
                          &configs);
  }
  const Calibration& calibration = scenario.calibration = calibrating.calibration();
  const Job& job = has_scenario ? scenario.job : calibration.runs.front().job;
  report_steps_done(1);
  Json report = calibrate_json(calibration, calibrating.fit_for(job.cluster.accelerator));
  report_steps_done(2);
  report.merge(Json::object({{"next_runs", has_scenario ? next_runs_json(scenario) : Json::array()},
                             {"warnings", calibrating.warnings()}}));
  return report;
}

}  // namespace shardshift::api
