#include <algorithm>
#include <utility>

#include "analysis/launches.hpp"
#include "analysis/trust.hpp"
#include "api/commands.hpp"
#include "api/cost_models.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "api/wording/why_text.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "frameworks/checkpoints.hpp"
#include "frameworks/launch.hpp"
#include "frameworks/rules.hpp"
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

Json text_map(const std::vector<NamedText>& entries) {
  Json map = Json::object();
  for (const NamedText& entry : entries) {
    map.set(entry.name, entry.text);
  }
  return map;
}

Json launch_json(const Launch& launch) {
  std::vector<std::string> args = launch.first_start_args;
  args.insert(args.end(), launch.args.begin(), launch.args.end());
  return Json::object({{"args", args},
                       {"first_start_args", launch.first_start_args},
                       {"remove", launch.remove},
                       {"env", text_map(launch.env)},
                       {"files", text_map(launch.files)},
                       {"checkpoint", launch.checkpoint},
                       {"warnings", launch.warnings}});
}

// The launches that fit, each with its patch.
struct WrittenRun {
  std::vector<Leg> legs;
  std::vector<Launch> patches;
  bool completes = true;  // every launch fits, and can load the checkpoint of the one before
};

bool takes_over(const Target& target, const Layout& from, const Layout& to) {
  return can_resume({.framework = target.framework}, from, to);
}

WrittenRun written_run(const Target& target, const Job& job, const CostModel& model,
                       const std::vector<PlannedLaunch>& planned) {
  WrittenRun run;
  for (const PlannedLaunch& launch : planned) {
    if (!launch.scored) {
      run.completes = false;
      continue;
    }
    const Count done = run.legs.empty() ? 0 : run.legs.back().last_step;
    run.completes =
        run.completes && (run.legs.empty() || job.training.own_stack ||
                          takes_over(target, run.legs.back().layout, launch.scored->layout));
    run.legs.push_back({launch.workload, launch.scored->layout, done + 1, done + launch.steps,
                        model.capacity() - launch.scored->score.required_memory});
  }
  for (const Leg& leg : run.legs) {
    run.patches.push_back(write_launch(target, {job, run.legs, leg}));
  }
  return run;
}

Json phase_list(const WrittenRun& run, const Job& job, const CostModel& model,
                const std::vector<PlannedLaunch>& planned) {
  std::size_t next = 0;
  return Json::array(planned, [&](const PlannedLaunch& launch) {
    Json entry = Json::object({{"phase", launch.phase}, {"seq", launch.workload.seq}});
    entry.merge(result_json(model, launch.workload, launch.scored));
    if (!launch.scored) {
      return entry.merge(
          launch_json({.warnings = {"No layout fits, so there is nothing to launch."}}));
    }
    const LegInRun place{job, run.legs, run.legs[next]};
    const Leg* previous = place.previous();
    entry.merge(
        Json::object({{"gpus", place.leg.layout.used_gpus()},
                      {"nodes", place.servers()},
                      {"gpus_per_node", place.gpus_per_server()},
                      {"first_step", place.leg.first_step},
                      {"last_step", place.leg.last_step},
                      {"reshards", previous != nullptr && sharding_of(previous->layout) !=
                                                              sharding_of(place.leg.layout)}}));
    Launch patch = run.patches[next++];
    if (const Score& score = launch.scored->score; is_tight(model, score)) {
      patch.warnings.insert(
          patch.warnings.begin(),
          fill("Memory is tight: it needs {} of {}. Try a few steps before you commit to it.",
               {gib_text(score.required_memory), gib_text(model.capacity())}));
    }
    return entry.merge(launch_json(patch));
  });
}

struct Refusal {
  PlannedLaunch launch;
  std::string reason;
};

std::vector<Refusal> refusals(const Target& target, const Job& job,
                              const std::vector<PlannedLaunch>& planned) {
  std::vector<Refusal> refused;
  const Layout* before = nullptr;
  for (const PlannedLaunch& launch : planned) {
    if (!launch.scored) {
      continue;
    }
    const Layout& layout = launch.scored->layout;
    std::string reason = why_inexpressible(target, job, launch.workload.seq, layout);
    if (reason.empty() && before != nullptr && !job.training.own_stack &&
        !takes_over(target, *before, layout)) {
      reason = fill("{} cannot load it from a checkpoint of {}",
                    {rules_of(target.framework).label, sharding_label(*before)});
    }
    before = &layout;
    if (!reason.empty()) {
      refused.push_back({launch, std::move(reason)});
    }
  }
  return refused;
}

std::string refusal_text(const Refusal& refusal, const std::optional<Scored>& offered) {
  const Scored& wanted = *refusal.launch.scored;
  const std::string start =
      fill("At {} tokens, {} is refused: {}.",
           {grouped(refusal.launch.workload.seq), sharding_label(wanted.layout), refusal.reason});
  if (!offered) {
    return start + " Nothing that this target can express fits.";
  }
  return fill("{} The best that it can express is {}, at {} of the speed.",
              {start, sharding_label(offered->layout),
               percent(offered->score.tokens_per_s / wanted.score.tokens_per_s)});
}

AxisLimits expressible_part(const Target& target, AxisLimits limits) {
  if (!target.why_no_pipeline.empty()) {
    limits[Axis::pp] = {1};
  }
  return limits;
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

std::vector<std::string> plan_warnings(const Target& target, const Scenario& scenario) {
  std::vector<std::string> warnings;
  if (const Framework planned = scenario.job.training.framework; planned != target.framework) {
    warnings.push_back(
        fill("The speed and memory were predicted for {}. Set training.framework to \"{}\" to plan "
             "for this target.",
             {rules_of(planned).label, framework_names[std::to_underlying(target.framework)]}));
  }
  if (scenario.control.workload.lengths) {
    warnings.emplace_back(
        "Lengths vary by step, so there is one launch for each bucket, as if the data were sorted "
        "by length.");
  }
  if (scenario.phase_unit == PhaseUnit::seconds) {
    warnings.emplace_back(
        "The phases are in seconds, so their steps follow from the predicted speed.");
  }
  return warnings;
}

}  // namespace

Json export_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "to", "phase", "layout"});
  Scenario scenario = requested_scenario(request);
  if (!capabilities_of(scenario).real_job) {
    throw InputError("cost_model",
                     "the teaching model describes no real job to launch; use \"transformer\"");
  }
  const Target& target = requested_target(request["to"], scenario.job.training.framework);
  // Flags are for the run as it is meant to go.
  scenario.control.workload.failures.reset();
  scenario.control.baseline.reset();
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
    planned = planned_launches(*model, scenario, host.progress.part(0.8, 1));
  }
  const auto refusal_json = [&planned](const Refusal& refusal) {
    const PlannedLaunch& launch = refusal.launch;
    const auto offered = std::ranges::find(planned, launch.workload, &PlannedLaunch::workload);
    return Json::object(
        {{"phase", launch.phase},
         {"seq", launch.workload.seq},
         {"label", sharding_label(launch.scored->layout)},
         {"reason", refusal.reason},
         {"text",
          refusal_text(refusal, offered == planned.end() ? std::nullopt : offered->scored)}});
  };
  const WrittenRun run = written_run(target, scenario.job, *model, planned);
  warnings.append_range(plan_warnings(target, scenario));
  return Json::object(
      {{"engine_version", engine_version},
       {"target", target.name},
       {"target_version", target.version},
       {"model_name", scenario.job.model.name},
       {"refused", Json::array(refused, refusal_json)},
       {"phases", phase_list(run, scenario.job, *model, planned)},
       {"completes", run.completes},
       {"scripts", text_map(run.completes ? run_scripts(target, scenario.job, run.legs, run.patches)
                                          : std::vector<NamedText>{})},
       {"warnings", warnings}});
}

}  // namespace shardshift::api
