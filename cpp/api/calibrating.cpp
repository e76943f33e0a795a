#include "api/calibrating.hpp"

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "fit/measured_accuracy.hpp"
#include "io/tables/runs_table.hpp"

namespace shardshift::api {

std::string Calibrating::objection_to(const MeasuredRun& run) {
  const fit::Plausibility plausibility =
      run.timed() ? fit::plausibility_of(run) : fit::Plausibility::fits;
  runs_over_memory_ += plausibility == fit::Plausibility::over_memory ? 1 : 0;
  if (plausibility != fit::Plausibility::cannot_have_fitted) {
    return {};
  }
  const Accelerator& accelerator = run.job.cluster.accelerator;
  return fill(
      "this run cannot have fitted: {} needs {}, and the {} has {}. Check that its degrees, ZeRO "
      "stage, micro-batch and recompute are stated",
      {fit::tuning_label(run.layout), gib_text(fit::predict(run).required), accelerator.label,
       gib_text(accelerator.memory)});
}

void Calibrating::check_limit() const {
  if (calibration_.runs.size() > limits::calibration_runs) {
    throw InputError("runs", fill("a calibration holds at most {} runs, and these make {}",
                                  {grouped(limits::calibration_runs),
                                   grouped(static_cast<Count>(calibration_.runs.size()))}));
  }
}

void Calibrating::add_run(MeasuredRun run) {
  if (std::string cause = objection_to(run); !cause.empty()) {
    throw InputError("layout", std::move(cause));
  }
  calibration_.runs.push_back(std::move(run));
  check_limit();
}

void Calibrating::add_table(std::string_view text, const Job* lender, const Field* configs) {
  RunsTable table =
      read_runs_table(text, RunColumns::all, limits::predicted_runs,
                      {.lender = lender,
                       .configs = configs,
                       .needs_times = true,
                       .objection = [this](const MeasuredRun& run) { return objection_to(run); }});
  warnings_.insert(warnings_.end(), table.warnings.begin(), table.warnings.end());
  if (!table.names_models && lender != nullptr) {
    warnings_.push_back(fill("The table names no model, so its rows take the scenario's{}{}.",
                             {lender->model.name.empty() ? "" : ", ", lender->model.name}));
  }
  const auto untimed =
      std::erase_if(table.runs, [](const MeasuredRun& run) { return !run.timed(); });
  if (table.runs.empty()) {
    throw InputError("runs", "no row has a step_time_s, with a status of ok or none");
  }
  if (untimed > 0) {
    warnings_.push_back(fill("Rows left out, for a status other than ok or no step_time_s: {}.",
                             {grouped(static_cast<Count>(untimed))}));
  }
  // A table calibrates time alone, as it always has.
  for (MeasuredRun& run : table.runs) {
    run.peak_memory = {};
  }
  calibration_.runs.insert(calibration_.runs.end(), table.runs.begin(), table.runs.end());
  check_limit();
}

fit::CalibrationFit Calibrating::fit_for(const Accelerator& accelerator) {
  constexpr double suspect_ratio = 5;
  fit::CalibrationFit fitted = fit::fit_calibration(calibration_, accelerator);
  if (fitted.has_other_accelerators) {
    warnings_.push_back(
        fill("Runs adjust only their own accelerator. The factors shown are for {}.",
             {accelerator.label}));
  }
  if (runs_over_memory_ > 0) {
    warnings_.push_back(
        fill("Runs that ran, but are predicted not to fit: {}. Check their ZeRO stage, micro-batch "
             "and recompute.",
             {grouped(runs_over_memory_)}));
  }
  if (fitted.worst_ratio > suspect_ratio) {
    warnings_.emplace_back(
        "A measured time is over five times off the model's. Check that it is in seconds, and for "
        "a whole optimizer step.");
  }
  return fitted;
}

}  // namespace shardshift::api
