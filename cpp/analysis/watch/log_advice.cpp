#include "analysis/watch/log_advice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "control/learn/job_controller.hpp"
#include "fit/prediction.hpp"

namespace shardshift {
namespace {

AxisLimits pins_of_whole(const Layout& layout) {
  AxisLimits pins = pin_sharding(layout);
  for (const AxisRow& row : axis_table) {
    if (!row.moves_state) {
      pins[row.axis] = {row.value_in(layout)};
    }
  }
  return pins;
}

// The log's own count where it has one; else what the scenario's phases at this length leave.
std::optional<double> steps_left(const Scenario& scenario, const PlacedLaunch& launch) {
  const LoggedLaunch& logged = launch.logged;
  if (logged.total_steps > 0) {
    return static_cast<double>(std::max<Count>(logged.total_steps - logged.last_step, 0));
  }
  double end = 0;
  for (const Phase& phase : scenario.phases) {
    end += phase.amount / static_cast<double>(phase.workload.batch_tokens);
    if (scenario.phase_unit == PhaseUnit::tokens && phase.workload.seq == launch.run.workload.seq &&
        end > static_cast<double>(logged.last_step)) {
      return std::ceil(end) - static_cast<double>(logged.last_step);
    }
  }
  return std::nullopt;
}

// The controller drops a layout's first steps, and waits for a change of speed to last. The reader
// has done both, so a stretch is told in as many lines as it takes to count.
void tell_steps(JobController& controller, const MeasuredRun& run, Count steps) {
  constexpr int lines = 16;
  constexpr Count min_steps_in_a_line = 10;
  const Count steps_in_a_line = std::max(steps / lines, min_steps_in_a_line);
  controller.observe({.workload = run.workload, .running = pins_of_whole(run.layout)});
  for (int line = 0; line < lines; ++line) {
    controller.observe(
        {.workload = run.workload,
         .measured = MeasuredSteps{run.workload.seq, steps_in_a_line, run.step_time}});
  }
}

// A ramp ends at the batch that the arguments state.
MeasuredRun for_rest_of_run(const PlacedLaunch& launch, const Scenario& scenario) {
  const Count stated = scenario.job.training.batch_tokens / launch.run.workload.seq;
  const bool ramps = scenario.control.workload.batch_ramp && !launch.logged.arguments.empty() &&
                     stated > launch.run.layout.global_batch;
  return launch.timed(ramps ? static_cast<int>(stated) : 0, 0);
}

using Flag = std::vector<std::string>;

std::vector<Flag> flags_in(const std::vector<std::string>& words) {
  std::vector<Flag> flags;
  for (const std::string& word : words) {
    if (flags.empty() || word.starts_with("--") || word.starts_with("activation-checkpoint:")) {
      flags.emplace_back();
    }
    flags.back().push_back(word);
  }
  return flags;
}

std::vector<NamedText> new_in(std::vector<NamedText> after, const std::vector<NamedText>& before) {
  std::erase_if(after, [&before](const NamedText& entry) {
    // The shell file restates the whole launch, which a running job has no use for.
    return entry.name.ends_with(".sh") || std::ranges::any_of(before, [&](const NamedText& old) {
             return old.name == entry.name && old.text == entry.text;
           });
  });
  return after;
}

}  // namespace

std::optional<Seconds> LogAdvice::saved() const {
  if (!advice.alternative || !remaining_steps) {
    return std::nullopt;
  }
  const Alternative& other = *advice.alternative;
  return (other.running_step_time - other.step_time) * *remaining_steps - other.cost;
}

LogAdvice advice_on(Scenario scenario, const std::vector<PlacedLaunch>& launches) {
  const PlacedLaunch& last = launches.back();
  LogAdvice result{.running = for_rest_of_run(last, scenario),
                   .remaining_steps = steps_left(scenario, last)};
  const Workload workload = result.running.workload;
  // A running job keeps its batch, or it would train another way.
  scenario.job.training.batch_tolerance = 0;
  scenario.job.training.batch_tokens = workload.batch_tokens;
  scenario.control.workload = {};
  scenario.control.baseline = pins_of_whole(result.running.layout);
  scenario.phases = {{workload, scenario.run_amount()}};
  const ModelShape model = scenario.job.model;
  JobController controller(std::move(scenario), {.job_follows = false});

  std::vector<MeasuredRun> runs = calibration_runs(launches);
  if (const auto slowdown = lasting_slowdown(launches); slowdown && !slowdown->ended_at_step) {
    runs.insert(runs.end() - 1, slowdown->before);
  }
  const auto unless_rejected = [&model](const MeasuredRun& run, auto tell) {
    try {
      if (run.job.model == model) {
        tell();
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the run is then left out
    }
  };
  for (const PlacedLaunch& launch : launches) {
    if (&launch != &last && launch.logged.out_of_memory && launch.run.layout != last.run.layout) {
      unless_rejected(launch.run, [&] {
        const Workload& at = launch.run.workload;
        controller.observe({.workload = at, .running = pins_of_whole(launch.run.layout)});
        controller.observe({.workload = at, .out_of_memory = true});
      });
    }
  }
  for (const MeasuredRun& run : runs) {
    unless_rejected(run,
                    [&] { tell_steps(controller, run, last.logged.last_step / std::ssize(runs)); });
  }
  Observation now{.workload = workload, .remaining_steps = result.remaining_steps};
  if (runs.empty() || runs.back().layout != result.running.layout ||
      runs.back().workload != workload) {
    now.running = pins_of_whole(result.running.layout);
  }
  result.advice = controller.observe(now);
  if (last.logged.out_of_memory) {
    now.running.reset();
    now.out_of_memory = true;
    result.advice = controller.observe(now);
  }
  return result;
}

std::optional<SwitchFlags> flags_to_switch(const MeasuredRun& running, const Layout& next,
                                           Count total_steps) {
  const Job& job = running.job;
  const auto found = std::ranges::find(targets(), job.training.framework, &Target::framework);
  if (found == targets().end() ||
      !why_inexpressible(**found, job, running.workload.seq, next).empty() ||
      !why_inexpressible(**found, job, running.workload.seq, running.layout).empty()) {
    return std::nullopt;
  }
  const auto launch_of = [&](const Layout& layout) {
    MeasuredRun run = running;
    run.layout = layout;
    const Leg leg{running.workload, layout, 1, std::max<Count>(total_steps, 1),
                  job.cluster.accelerator.memory - fit::predict(run).required};
    return write_launch(**found, {job, {&leg, 1}, leg});
  };
  const Launch before = launch_of(running.layout);
  Launch after = launch_of(next);
  SwitchFlags flags{.target = *found, .set = flags_in(after.args)};
  const std::vector<Flag> old_flags = flags_in(before.args);
  for (const Flag& flag : old_flags) {
    if (!std::ranges::contains(after.args, flag.front())) {
      flags.remove.push_back(flag.front());
    }
  }
  // The degrees stay, so that the flags can be read on their own.
  std::erase_if(flags.set, [&old_flags](const Flag& flag) {
    const bool is_degree =
        flag.front().ends_with("parallel-size") || flag.front().ends_with("degree");
    return !is_degree && std::ranges::contains(old_flags, flag);
  });
  std::erase_if(after.warnings, [&before](const std::string& warning) {
    return std::ranges::contains(before.warnings, warning);
  });
  flags.changes = {.env = new_in(std::move(after.env), before.env),
                   .files = new_in(std::move(after.files), before.files),
                   .warnings = std::move(after.warnings)};
  // torchtitan's flags state all but a pipeline's stages and the experts' dispatcher.
  if (*found == &torchtitan_target && next.pp == 1 && next.ep == 1) {
    flags.changes.files.clear();
  }
  if (sharding_of(running.layout) == sharding_of(next)) {
    return flags;
  }
  if (*found == &megatron_target && running.layout.zero == 1) {
    flags.changes.checkpoint.emplace_back(
        "The optimizer's state loads into other degrees only from a torch_dist checkpoint that was "
        "saved with --dist-ckpt-optim-fully-reshardable.");
  } else if (*found == &deepspeed_target) {
    flags.changes.checkpoint.emplace_back(
        "Convert the checkpoint with ds_to_universal.py, and load it with load_universal.");
  }
  return flags;
}

}  // namespace shardshift
