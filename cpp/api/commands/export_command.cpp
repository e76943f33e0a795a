#include <utility>

#include "analysis/cost_models.hpp"
#include "analysis/launching/target_launches.hpp"
#include "api/commands.hpp"
#include "api/reports/export_json.hpp"
#include "api/request.hpp"
#include "api/wording/export_text.hpp"
#include "api/wording/why_text.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/documents.hpp"
#include "frameworks/checkpoints.hpp"
#include "frameworks/run_script.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {
namespace {

const Target& requested_target(const Field& field, Framework framework) {
  std::vector<std::string_view> names;
  for (const Target* target : targets()) {
    if (!field && target->framework == framework) {
      return *target;
    }
    names.push_back(target->name);
  }
  if (!field) {
    field.fail("is missing; it may be " + joined(names));
  }
  return *targets()[field.index_in(names)];
}

// A plan cannot be offered in the place of one that the scenario's own limits insist on.
void refuse_if_pinned(const Target& target, const Scenario& scenario, const CostModel& model,
                      const Refusal& refusal) {
  const Workload& workload = refusal.launch.workload;
  const bool allows_target = target.why_no_pipeline.empty() || scenario.search.allows(Axis::pp, 1);
  if (!allows_target ||
      !min_memory_layout(model, workload, expressible_part(target, scenario.search))) {
    throw InputError(
        "search",
        refusal_text(refusal, recommended_layout(model, workload, expressible_part(target, {}))) +
            " The scenario's search limits allow nothing that it can express.");
  }
}

// The user's own choice, which takes the plan's place in one phase.
struct ChosenLayout {
  int phase = 0;
  Scored scored;
};

ChosenLayout chosen_layout(const Field& request, const Scenario& scenario, const CostModel& model) {
  const int phase = request["phase"].integer(0, static_cast<int>(scenario.phases.size()) - 1);
  const Workload& workload = scenario.phases[static_cast<std::size_t>(phase)].workload;
  const Scored chosen = requested_layout(request["layout"], scenario, model, workload);
  if (!chosen.score.fits) {
    request["layout"].fail(
        fill("{} {}, so it cannot be launched",
             {sharding_label(chosen.layout), memory_shortage(model, chosen.score)}));
  }
  return {phase, chosen};
}

// The other phases are planned in the chosen layout's format of checkpoint. Where the batch ramps
// up, the earlier launches of its phase hold its sharding.
std::vector<PlannedLaunch> planned_around_choice(const Field& request, Scenario scenario,
                                                 const CostModel& model, const Progress& progress) {
  const auto [phase, chosen] = chosen_layout(request, scenario, model);
  const Workload workload = scenario.phases[static_cast<std::size_t>(phase)].workload;
  const CheckpointFormat& format = checkpoint_format(scenario.job.training, chosen.layout.zero);
  std::vector<int>& stages = scenario.search[Axis::zero];
  stages = format.stages_among(stages);
  stages = stages.empty() ? format.stages_among({}) : stages;
  std::vector<PlannedLaunch> planned = planned_launches(model, scenario, progress);
  for (PlannedLaunch& launch : planned) {
    if (launch.phase != phase) {
      continue;
    }
    const auto held =
        launch.workload == workload
            ? chosen
            : recommended_layout(model, launch.workload,
                                 scenario.search.stating(pin_sharding(chosen.layout)));
    if (!held) {
      request["layout"].fail(
          fill("{} cannot run the batch of {} tokens that this phase starts with",
               {sharding_label(chosen.layout), grouped(launch.workload.batch_tokens)}));
    }
    launch.run_with(*held, scenario.phase_unit);
  }
  return planned;
}

// The launches are planned without what the target cannot turn on, unless the stack is the user's.
std::vector<std::string> meet_target(const Target& target, Job& job) {
  Job met = job;
  std::vector<std::string> warnings;
  for (const auto& [field, why, instead] : meet_options(target, met)) {
    if (job.training.own_stack) {
      warnings.push_back(
          fill("The prediction assumes training.{}, which your own stack must provide, since {}.",
               {field, why}));
    } else if (instead.empty()) {
      throw InputError(
          fill("training.{}", {field}),
          fill("{}; export to another target, or set training.own_stack if your software has it",
               {why}));
    } else {
      warnings.push_back(fill(
          "training.{} cannot be met, since {}. These launches are planned and predicted with {}.",
          {field, why, instead}));
    }
  }
  if (!job.training.own_stack) {
    job = std::move(met);
  }
  return warnings;
}

}  // namespace

Json export_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "to", "phase", "layout"});
  Scenario scenario = requested_scenario(request);
  if (!capabilities_of(scenario).real_job) {
    throw InputError("cost_model",
                     "the teaching formula describes no real job to launch; use \"transformer\"");
  }
  const Target& target = requested_target(request["to"], scenario.job.training.framework);
  // Flags are for the run as it is meant to go.
  scenario.control.workload.failures.reset();
  scenario.control.baseline.reset();
  if (auto fixed =
          target.framework != Framework::megatron ? with_fixed_groups(scenario) : std::nullopt) {
    scenario = std::move(*fixed);
  }
  std::vector<std::string> warnings = meet_target(target, scenario.job);
  auto model = make_cost_model(scenario);
  std::vector<PlannedLaunch> planned =
      request["layout"]
          ? planned_around_choice(request, scenario, *model, host.progress.part(0, 0.8))
          : planned_launches(*model, scenario, host.progress.part(0, 0.8));

  const std::vector<Refusal> refused = refusals(target, scenario.job, planned);
  if (!refused.empty()) {
    scenario.job.training.framework = target.framework;
    model = make_cost_model(scenario);
    refuse_if_pinned(target, scenario, *model, refused.front());
    scenario.search = expressible_part(target, scenario.search);
    if (SwitchMethod& method = scenario.control.switching.method; method == SwitchMethod::reshard) {
      method = SwitchMethod::restart;
    }
    planned = resumable_launches(target, *model, scenario, host.progress.part(0.8, 1));
  }
  const std::vector<Refusal> still_refused = refusals(target, scenario.job, planned);
  const auto refusal_json = [&](const Refusal& refusal) {
    const PlannedLaunch& launch = refusal.launch;
    return Json::object({{"phase", launch.phase},
                         {"seq", launch.workload.seq},
                         {"label", sharding_label(launch.scored->layout)},
                         {"reason", refusal.reason},
                         {"text", refusal_text(refusal, planned, still_refused)}});
  };
  const WrittenRun run = written_run(target, scenario.job, *model, planned);
  warnings.append_range(plan_warnings(target, scenario));
  return Json::object(
      {{"engine_version", engine_version},
       {"target", target.name},
       {"target_version", target.version},
       {"model_name", scenario.job.model.name},
       {"refused", Json::array(refused, refusal_json)},
       {"phases", launches_json(run, scenario.job, *model, planned)},
       {"completes", run.completes},
       {"scripts", text_map(run.completes ? run_scripts(target, scenario.job, run.legs, run.patches)
                                          : std::vector<NamedText>{})},
       {"warnings", warnings}});
}

}  // namespace shardshift::api
