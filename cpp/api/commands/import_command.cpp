#include <utility>

#include "analysis/cost_models.hpp"
#include "api/calibrating.hpp"
#include "api/commands.hpp"
#include "api/logs/import_log.hpp"
#include "api/reports/plan_json.hpp"
#include "api/request.hpp"
#include "api/wording/import_text.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/model/layer_order.hpp"
#include "io/import/import_file.hpp"
#include "io/scenario/calibration_json.hpp"
#include "io/scenario/model_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift::api {
namespace {

// Against the best layout of the scenario's first phase.
Json comparison(const Json& scenario, const Json& layout) {
  const Json request = Json::object(
      {{"scenario", scenario}, {"phase", 0}, {"layouts", std::vector{layout, Json::object()}}});
  return compare_command(Field(request), {});
}

// Sets the script's layout as the baseline, and compares it. Null if its framework would not run
// it.
Json adopt_script_layout(ImportedFile& import) {
  const Json& layout = import.script->layout;
  std::string problem;
  for (const Json& tried : {layout, without_members(Field(layout), "stage_layers")}) {
    try {
      Json compared = comparison(import.scenario, tried);
      import.scenario.set("baseline", tried);
      if (!problem.empty()) {
        import.warnings.push_back(fill(
            "The script's split of the layers cannot be scored ({}), so the best split is assumed.",
            {problem}));
      }
      return compared;
    } catch (const InputError& error) {
      problem = error.cause();
    }
  }
  import.warnings.insert(import.warnings.begin(),
                         fill("The {}'s layout cannot run: {}.",
                              {file_kind_names[std::to_underlying(import.kind)], problem}));
  return {};
}

void calibrate_on_runs(ImportedFile& import, bool lends) {
  const Scenario scenario = scenario_in(import.scenario);
  Calibrating calibrating(scenario.calibration);
  calibrating.add_table(import.runs_table, lends ? &scenario.job : nullptr);
  const fit::CalibrationFit fitted = calibrating.fit_for(scenario.job.cluster.accelerator);
  import.summary += import.summary.empty() ? "" : " ";
  import.summary +=
      fill("Calibrated on these runs. The median error of their step time was {}, and is now {}.",
           {percent(*fitted.error_before), percent(*fitted.error_after)});
  import.scenario.set("calibration", to_json(calibrating.calibration()));
  for (const std::string& warning : calibrating.warnings()) {
    import.warnings.push_back(warning);
  }
}

// A layout brought in earlier may not suit the model or the phases brought in now.
void drop_stale_baseline(ImportedFile& import, const Scenario& scenario) {
  try {
    check_baseline(scenario, *make_cost_model(scenario));
  } catch (const InputError& error) {
    import.scenario = without_members(Field(import.scenario), "baseline");
    import.warnings.push_back(
        fill("Your own layout no longer applies, and was removed: {}.", {error.cause()}));
  }
}

}  // namespace

Json import_command(const Field& request, const Host& host) {
  request.allow_only({"file", "name", "files", "scenario", "variables", "arguments", "model",
                      "keep_model", "gpus", "accelerator", "seq", "lengths_as", "column", "phase"});
  if (std::optional<Json> report = import_with_log(request, host)) {
    return *std::move(report);
  }
  const Json given =
      request["scenario"] ? given_scenario(request) : Json::object({{"version", scenario_version}});
  ImportedFile import = import_files(request, given);
  const bool has_real_scenario = import.kind != FileKind::scenario && request["scenario"] &&
                                 capabilities_of(requested_scenario(request).cost_model).real_job;
  Json details = Json::object();
  if (import.script) {
    const Json compared = adopt_script_layout(import);
    const Scenario job = scenario_in(import.scenario);
    details = Json::object(
        {{"answer", import_answer(job, *import.script, Field(compared), has_real_scenario)},
         {"comparison", compared},
         {"forms", import.script->forms},
         {"assumed", import.script->assumed},
         {"missing_files", import.script->missing_files},
         {"layout", import.script->layout},
         {"unresolved", import.script->unresolved},
         {"ignored", import.script->ignored}});
  }
  if (import.could_be) {
    details.set("could_be", file_kind_names[std::to_underlying(*import.could_be)]);
  }
  if (!import.runs_table.empty()) {
    calibrate_on_runs(import, has_real_scenario);
  }
  const Scenario scenario = scenario_in(import.scenario);
  if (scenario.control.baseline && import.kind != FileKind::scenario) {
    drop_stale_baseline(import, scenario);
  }
  const ModelShape& model = scenario.job.model;
  const auto params_of = [&model](int group) { return layer_params(model.groups[group], model); };
  Json report = Json::object({{"kind", file_kind_names[std::to_underlying(import.kind)]},
                              {"summary", import.summary},
                              {"model", to_json(model)},
                              {"total_params", total_params(model)},
                              {"active_params", active_params(model)},
                              {"layer_params", Json::array(layer_order(model), params_of)},
                              {"warnings", import.warnings},
                              {"scenario", std::move(import.scenario)}});
  return report.merge(std::move(details));
}

}  // namespace shardshift::api
