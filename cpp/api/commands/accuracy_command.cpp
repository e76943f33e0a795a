#include <utility>

#include "api/commands.hpp"
#include "api/published_runs.hpp"
#include "fit/measured_accuracy.hpp"

namespace shardshift::api {
namespace {

Json errors_json(const fit::TimeErrors& errors) {
  return Json::object({{"runs", errors.fitted.count},
                       {"median_error", errors.fitted.median},
                       {"p90_error", errors.fitted.p90},
                       {"held_out_median_error", errors.held_out.median},
                       {"held_out_p90_error", errors.held_out.p90}});
}

Json run_json(const fit::TimedRun& timed) {
  const MeasuredRun& run = *timed.run;
  return Json::object({
      {"id", run.id},
      {"source", run.source},
      {"kind", fit::job_kind_names[std::to_underlying(fit::job_kind(run.job))]},
      {"model", run.job.model.name},
      {"accelerator", run.job.cluster.accelerator.name},
      {"framework", framework_names[std::to_underlying(run.job.training.framework)]},
      {"precision", precision_names[std::to_underlying(run.job.training.precision)]},
      {"gpus", run.workload.gpus},
      {"seq", run.workload.seq},
      {"pp", run.layout.pp},
      {"label", fit::tuning_label(run.layout)},
      {"measured_s", run.step_time},
      {"predicted_s", timed.predicted},
      {"held_out_s", timed.held_out},
      {"held_out_error", timed.held_out_error()},
  });
}

}  // namespace

Json accuracy_command(const Field& request, const Host& /*host*/) {
  constexpr std::size_t worst_runs = 8;
  request.allow_only(std::span<const std::string_view>{});
  const std::vector<MeasuredRun> runs = published_runs();
  const fit::MeasuredAccuracy accuracy =
      fit::measure_accuracy(runs, transformer::fitted_constants(), published_held_out_times());
  const fit::Tolerances& tolerances = fit::fitted_record().tolerances;
  const fit::Picks picks = accuracy.picks(tolerances);
  const auto kind_json = [&](fit::JobKind kind) {
    const fit::KindErrors errors = fit::kind_errors(accuracy.timed, kind, tolerances);
    const auto index = std::to_underlying(kind);
    return Json::object({{"name", fit::job_kind_names[index]},
                         {"label", fit::job_kind_labels[index]},
                         {"sources", errors.sources},
                         {"runs", errors.runs},
                         {"typical_error", errors.fitted},
                         {"held_out_typical_error", errors.held_out},
                         {"held_out_p90_error", errors.held_out_p90},
                         {"error_band", tolerances.error_bands[index]},
                         {"inside_band", errors.inside_band}});
  };
  const auto source_json = [&](const fit::Source& source) {
    Json json = Json::object({{"name", source.name},
                              {"credit", source.credit},
                              {"description", source.description},
                              {"caveat", source.caveat.empty() ? Json() : Json(source.caveat)}});
    return std::move(json.merge(errors_json(fit::time_errors(accuracy.timed, source.name))));
  };
  Json memory = Json::array();
  for (std::size_t kind = 0; kind < accuracy.memory.size(); ++kind) {
    memory.push(Json::object({{"kind", memory_kind_names[kind]},
                              {"runs", accuracy.memory[kind].count},
                              {"median_error", accuracy.memory[kind].median}}));
  }
  return Json::object({
      {"kinds", Json::array(fit::job_kinds, kind_json)},
      {"overall", errors_json(fit::time_errors(accuracy.timed))},
      {"sources", Json::array(fit::sources(), source_json)},
      {"runs", Json::array(accuracy.timed, run_json)},
      {"worst", Json::array(accuracy.worst(worst_runs), run_json)},
      {"memory", std::move(memory)},
      {"verdicts", Json::object({{"ran", accuracy.ran},
                                 {"ran_said_to_fit", accuracy.ran_said_to_fit},
                                 {"failed", accuracy.failed},
                                 {"failed_said_not_to_fit", accuracy.failed_said_not_to_fit}})},
      {"picks", Json::object({{"sweeps", picks.sweeps},
                              {"out_of_memory", picks.out_of_memory},
                              {"mean_loss", picks.mean_loss}})},
      {"method",
       "Each held-out time comes from constants fitted on the other sources' runs alone. The "
       "figures for memory, fit and picks are not held out, and the formulas and priors were "
       "chosen with all of these runs in view."},
  });
}

}  // namespace shardshift::api
