#include "io/scenario/scenario_json.hpp"

#include <limits>

#include "base/text.hpp"
#include "domain/limits.hpp"
#include "domain/model/model_presets.hpp"
#include "domain/step_lengths.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/calibration_json.hpp"
#include "io/scenario/cluster_json.hpp"
#include "io/scenario/control_json.hpp"
#include "io/scenario/layout_fields.hpp"
#include "io/scenario/model_json.hpp"
#include "io/scenario/training_json.hpp"
#include "io/scenario/workload_json.hpp"

namespace shardshift {
namespace {

constexpr std::string_view default_model = "llama-3.1-8b";

void check_version(const Field& field) {
  const int version = field.integer(1, std::numeric_limits<int>::max());
  if (version > scenario_version) {
    field.fail(fill("{} is from a later Shardshift; this one reads up to version {}",
                    {std::to_string(version), std::to_string(scenario_version)}));
  }
}

void check_is_text(const Field& field, Scenario& /*scenario*/) {
  if (field) {
    static_cast<void>(field.text());
  }
}

void read_scenario_name(const Field& field, Scenario& scenario) {
  scenario.name = field ? field.name() : "";
}

void read_scenario_model(const Field& field, Scenario& scenario) {
  scenario.job.model = field ? read_model(field) : *find_model(default_model);
}
Json model_name_json(const Scenario& scenario) { return scenario.job.model.name; }

// The engine plans one model at a time. A view asks for the other's plan.
void check_beside(const Field& field, Scenario& /*scenario*/) {
  if (field) {
    static_cast<void>(read_model(field));
  }
}

void read_search(const Field& field, Scenario& scenario) {
  scenario.search = read_axis_limits(field);
}

void read_baseline(const Field& field, Scenario& scenario) {
  if (field) {
    scenario.control.baseline = read_axis_limits(field);
  }
}

void read_switch(const Field& field, Scenario& scenario) {
  const bool restarts = capabilities_of(scenario.cost_model).real_job && !field["seconds"];
  scenario.control.switching =
      switch_fields.read(field, {.method = restarts ? SwitchMethod::restart : SwitchMethod::fixed});
}
Json switch_settings_json(const Scenario& scenario) {
  return switch_fields.write(scenario.control.switching);
}

void read_scenario_calibration(const Field& field, Scenario& scenario) {
  scenario.calibration = read_calibration(field);
}

void apply_rules_between_parts(const Field& root, Scenario& scenario) {
  const Job& job = scenario.job;
  if (capabilities_of(scenario.cost_model).real_job && job.training.precision == Precision::fp8 &&
      job.cluster.accelerator.fp8_peak.value == 0) {
    root["training"]["precision"].fail(fill("{} has no FP8", {job.cluster.accelerator.label}));
  }
  if (capabilities_of(scenario.cost_model).real_job && job.training.precision == Precision::fp4 &&
      job.cluster.accelerator.fp4_peak.value == 0) {
    root["training"]["precision"].fail(fill("{} has no FP4", {job.cluster.accelerator.label}));
  }
  if (scenario.control.workload.lengths) {
    scenario.phase_unit = PhaseUnit::tokens;
    scenario.phases = phases_of_lengths(scenario);
  }
}

constexpr auto any_phase = object_of(phase_fields);

// A row that writes nothing stays as it was given, in a resolved scenario.
// clang-format off
constexpr auto scenario_rows = rows_of<Scenario>({
    {"$schema", handled_by<check_is_text>, text_up_to(),
     {"Schema", "Where an editor finds the JSON Schema."}},
    {"version", read_by_caller, required(whole_in(1, scenario_version)),
     {"Version", "The version of the format."}},
    {"engine_version", handled_by<check_is_text>, text_up_to(),
     {"Engine version", "The engine that saved the file."}},
    {"name", handled_by<read_scenario_name>, text_up_to(limits::name_bytes),
     {"Name", "Shown with the answer."}},
    {"cost_model", kept_in<&Scenario::cost_model>, one_of(cost_model_names),
     {"Costs from", "The predictor (`transformer`), which is fitted to measured runs, or the teaching formula."}},
    {"model", handled_by<read_scenario_model, model_name_json>, either_of(model_forms),
     {"Model", "A preset, or a shape.", "", "`llama-3.1-8b`"}},
    {"cluster", kept_in<&Scenario::job, &Job::cluster>, object_of(cluster_fields),
     {"Cluster", "The GPUs and their network."}},
    {"training", kept_in<&Scenario::job, &Job::training>, object_of(training_fields),
     {"Training", "The software and the batch."}},
    {"teaching", kept_in<&Scenario::teaching>, object_of(teaching_fields),
     {"Teaching constants", "The constants of the teaching formula."}},
    {"phases", handled_by<read_phases, phases_json>, list_of(any_phase, 1, limits::phases),
     {"Phases", "The run, in order: all in tokens, or all in seconds.", "",
      "a run of rising lengths"}},
    {"search", handled_by<read_search>, any_layouts,
     {"Search limits", "The values that each axis may take."}},
    {"plain_layouts", kept_in<&Scenario::search, &AxisLimits::plain>, true_or_false,
     {"Plain layouts", "Only layouts that use every node, keep the batch, and have round degrees."}},
    {"beside", handled_by<check_beside>, either_of(model_forms),
     {"Model beside it", "Another model, whose plan for the same run is drawn beside this one."}},
    {"switch", handled_by<read_switch, switch_settings_json>, object_of(switch_fields),
     {"Switch", "What a change of layout costs."}},
    {"controller", kept_in<&Scenario::control, &ControlSettings::controller>,
     object_of(controller_fields),
     {"Controller", "The online policies that `simulate` runs."}},
    {"workload", kept_in<&Scenario::control, &ControlSettings::workload>,
     object_of(workload_fields),
     {"Workload", "What moves in a run, besides its phases."}},
    {"baseline", handled_by<read_baseline>, any_layouts,
     {"Your layout", "Your own layout, whole or in part, in place of static-robust."}},
    {"price", kept_in<&Scenario::control, &ControlSettings::price>, object_of(price_fields),
     {"Price", "What GPU time costs."}},
    {"calibration", handled_by<read_scenario_calibration>, object_of(calibration_fields),
     {"Calibration", "Your own measured runs, which are refitted on each load."}},
});
// clang-format on

}  // namespace

constexpr FieldTable<Scenario> scenario_fields{"Scenario", scenario_rows,
                                               Then<apply_rules_between_parts>{}};

Scenario read_scenario(const Field& field) {
  if (!field.is_object()) {
    field.fail("must be a JSON object, such as {\"version\": 1}");
  }
  const Field root = field.named("");
  // First, since a later version's new fields would be refused with a worse message.
  check_version(root["version"]);
  return scenario_fields.read(root);
}

Json resolved_json(const Scenario& scenario, const Field& given) {
  Json resolved = given.copy();
  resolved.set("version", scenario_version).merge(scenario_fields.write(scenario));
  if (given["model"].is_object()) {
    resolved.set("model", to_json(scenario.job.model));
  }
  return resolved;
}

}  // namespace shardshift
