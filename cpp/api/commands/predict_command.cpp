#include "analysis/cost_models.hpp"
#include "analysis/trust.hpp"
#include "api/commands.hpp"
#include "api/request.hpp"
#include "domain/limits.hpp"
#include "fit/calibrated.hpp"
#include "fit/record.hpp"
#include "io/tables/runs_table.hpp"

namespace shardshift::api {

Json predict_command(const Field& request, const Host& host) {
  request.allow_only({"table", "configs", "scenario"});
  const Scenario scenario = request["scenario"] ? requested_scenario(request) : Scenario{};
  const bool lends = request["scenario"] && capabilities_of(scenario).real_job;
  const Field configs = request["configs"];
  const RunsTable table =
      read_runs_table(request["table"].text(), RunColumns::settings, limits::predicted_runs,
                      {.lender = lends ? &scenario.job : nullptr, .configs = &configs});
  fit::CalibratedPredictor predictor(scenario.calibration);
  const auto row_json = [&](const MeasuredRun& run) {
    host.progress.count(&run - table.runs.data(), table.runs.size(), "runs predicted");
    const fit::Prediction predicted = predictor.predict(run);
    return Json::object(
        {{"id", run.id},
         {"step_time_s", predicted.step_time},
         {"peak_memory_gib", in_gib(predicted.allocated)},
         {"reserved_memory_gib", in_gib(predicted.reserved)},
         {"fits", predicted.fits},
         {"error_band", error_band(run, predictor.on(run.job.cluster.accelerator))},
         {"safe", predicted.fits && fit::leaves_margin(run.job, predicted.required)}});
  };
  return Json::object({{"rows", Json::array(table.runs, row_json)}, {"warnings", table.warnings}});
}

}  // namespace shardshift::api
