#include "api/logs/log_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "api/wording/estimates.hpp"
#include "api/wording/lists.hpp"
#include "api/wording/why_text.hpp"
#include "base/text.hpp"
#include "fit/prediction.hpp"

namespace shardshift::api {
namespace {

constexpr double min_mentioned_speedup = 1.005;

std::string form_text(const RunLog& log) {
  constexpr std::array<std::string_view, 5> names{"no log", "Megatron's log", "torchtitan's log",
                                                  "the Trainer's state", "a table"};
  const std::string_view name = names[std::to_underlying(log.form)];
  return log.metric.empty() ? std::string(name) : fill("{}, by {}", {name, in_quotes(log.metric)});
}

std::string left_out_text(const RunLog& log) {
  constexpr std::array<std::string_view, 5> causes{"", "in warm-up", "with a checkpoint",
                                                   "with an evaluation", "far from the rest"};
  std::vector<std::string> parts;
  for (std::size_t kind = 1; kind < causes.size(); ++kind) {
    if (log.readings_by_kind[kind] > 0) {
      parts.push_back(fill("{} {}", {grouped(log.readings_by_kind[kind]), causes[kind]}));
    }
  }
  return parts.empty() ? "" : fill(" Left out: {}.", {listed(parts)});
}

std::string unreadable_text(const LineCounts& lines) {
  std::vector<std::string> numbers;
  numbers.reserve(lines.first_unreadable.size() + 1);
  for (const Count line : lines.first_unreadable) {
    numbers.push_back(std::to_string(line));
  }
  if (lines.unreadable > std::ssize(numbers)) {
    numbers.emplace_back("later");
  }
  return fill(
      "{} could not be read, being cut off, damaged or too long: {} {}.",
      {counted(lines.unreadable, "line"), numbers.size() > 1 ? "lines" : "line", listed(numbers)});
}

std::string unused_lines_text(const LineCounts& lines) {
  std::vector<std::string> parts;
  for (const auto& [count, words] : {std::pair(lines.unreadable, "could not be read"),
                                     std::pair(lines.duplicates, "repeated a step"),
                                     std::pair(lines.other, "said nothing that is used")}) {
    if (count > 0) {
      parts.push_back(fill("{} {}", {grouped(count), words}));
    }
  }
  return parts.empty() ? "Every line was read."
                       : fill("Of {}, {}.", {counted(lines.total, "line"), listed(parts)});
}

// One slow layout has many explanations, and a gain that is priced from it rests on one of them.
std::string doubt_words(const Advice& advice) {
  constexpr double notable_slowdown = 1.15;
  if (advice.reason == AdviceReason::trial) {
    return " The gain is in doubt, but worth a try.";
  }
  if (advice.alternative->running_slowdown < notable_slowdown) {
    return "";
  }
  return advice.finding ? fill(" This takes {} to be why your steps are slower than predicted.",
                               {advice.finding->label})
                        : " Your steps are slower than predicted, and the gain depends on why.";
}

std::string layout_words(const Layout& layout, const Layout& running) {
  const std::string tuning = tuning_words(layout, running);
  return sharding_label(layout) + (tuning.empty() ? "" : " with " + tuning);
}

std::string speedup_words(double speedup) {
  return speedup < 2 ? fill("{}% faster", {estimate(100 * (speedup - 1))})
                     : fill("{}× as fast", {estimate(speedup)});
}

std::string restart_words(Seconds cost, const std::optional<RestartCost>& restart) {
  const std::string time = duration_estimate(cost);
  if (!restart || restart->measured) {
    return fill("a restart of {}{}", {time, restart ? ", as measured in your job" : ""});
  }
  const double share = cost.value / restart->seconds.expected;
  return fill(
      "a restart of about {} ({})",
      {time, duration_span({share * restart->seconds.low, 0, share * restart->seconds.high})});
}

std::string steps_left_words(double steps) {
  return fill("the {} left", {counted(std::llround(steps), "step")});
}

}  // namespace

std::string log_summary(const RunLog& log) {
  const LineCounts& lines = log.lines;
  const Count starts = log.launches.empty() ? 1 : log.launches.back().number;
  return fill(
      "Read {}{}: {}, with {} steady.{} {}",
      {form_text(log), starts > 1 ? fill(", with {}", {counted(starts - 1, "restart")}) : "",
       counted(lines.readings, "logged time"), grouped(log.readings_by_kind.front()),
       left_out_text(log), unused_lines_text(lines)});
}

std::vector<std::string> log_warnings(const LoggedJob& job) {
  const RunLog& log = job.log;
  std::vector<std::string> warnings;
  if (log.lines.unreadable > 0) {
    warnings.push_back(unreadable_text(log.lines));
  }
  if (log.includes_pauses) {
    warnings.emplace_back(
        log.form == LogForm::trainer_state && log.lines.readings == 1
            ? "The state has only the whole run's time. Evaluation is taken out, but warm-up and "
              "checkpoints are in it, and after a resume it is too short."
            : "The job saves a checkpoint between any two logged times, so they may include it.");
  }
  if (log.form == LogForm::trainer_state && !job.runs.empty()) {
    warnings.emplace_back("Each sample is counted at the scenario's length, as if it were packed.");
  }
  if (!log.launches.empty() && !log.launches.back().device.empty() &&
      find_accelerator(log.launches.back().device) == nullptr) {
    warnings.push_back(fill("The log's GPU, {}, is not among the presets.",
                            {in_quotes(log.launches.back().device)}));
  }
  return warnings;
}

std::string log_needs_text(const LoggedJob& job) {
  if (job.lacks_model) {
    return fill(
        "The log {}. Give the model, the kind and number of GPUs, the length and your "
        "layout, as a scenario or as the script that launched it.",
        {job.states_job ? "names no model that is known" : "does not state its job"});
  }
  if (job.states_job || job.launches.empty()) {
    return "";
  }
  const MeasuredRun& run = job.launches.back().run;
  return fill(
      "The log does not state its job, so it is taken to be the scenario's: {} on {} × {}, at a "
      "length of {} and a batch of {} tokens. {}",
      {run.job.model.name.empty() ? "your model" : run.job.model.name, grouped(run.workload.gpus),
       run.job.cluster.accelerator.label, grouped(run.workload.seq),
       grouped(run.workload.batch_tokens),
       fill(job.assumes_layout ? "It needs your layout, as the scenario's baseline; until then the "
                                 "best is assumed, {}."
                               : "Its layout is your own, {}.",
            {layout_words(run.layout, Layout{})})});
}

std::string why_not_this_job(const MeasuredRun& run) {
  const Accelerator& accelerator = run.job.cluster.accelerator;
  std::string cause;
  switch (mismatch_of(run)) {
    case JobMismatch::none:
      return "";
    case JobMismatch::peak_memory:
      cause = fill("its peak is {}, and the {} has {}. Name the kind of GPU that it ran on",
                   {gib_text(run.peak_memory), accelerator.label, gib_text(accelerator.memory)});
      break;
    case JobMismatch::required_memory:
      cause = fill("{} needs {}, and the {} has {}. Check the GPUs, the model and the layout",
                   {sharding_label(run.layout), gib_text(fit::predict(run).required),
                    accelerator.label, gib_text(accelerator.memory)});
      break;
    case JobMismatch::step_time:
      cause = fill(
          "its steps take {}, and the prediction is {}. Check the unit, the model and the batch",
          {duration_text(run.step_time), duration_text(fit::predict(run).step_time)});
      break;
  }
  return "cannot be of this job: " + cause;
}

std::string why_no_runs(const LoggedJob& job) {
  const RunLog& log = job.log;
  if (log.readings_by_kind.front() == 0) {
    if (log.form == LogForm::trainer_state) {
      return "has no train_runtime. The Trainer writes it when training ends, and at each log with "
             "include_num_input_tokens_seen";
    }
    return fill(
        "has no steady step yet, among {} and {} that could not be read",
        {counted(log.lines.readings, "logged time"), counted(log.lines.unreadable, "line")});
  }
  if (job.lacks_model) {
    return "does not state its job. Give a scenario with its model, GPUs, length, batch and layout";
  }
  if (const auto runs = calibration_runs(job.launches); !runs.empty()) {
    return why_not_this_job(runs.back());
  }
  return "has a batch that the scenario's layout and GPUs cannot share. Check both";
}

std::string measured_text(const MeasuredRun& run, Seconds predicted, Bytes predicted_memory) {
  // A job can be many times slower than predicted, but the GPU's peak allows it little to gain.
  const bool is_far_off = run.step_time > 5 * predicted || run.step_time < 0.4 * predicted;
  const std::string memory = run.weighed()
                                 ? fill(" The peak of {} memory is {}, against a predicted {}.",
                                        {memory_kind_names[std::to_underlying(run.memory_kind)],
                                         gib_text(run.peak_memory), gib_text(predicted_memory)})
                                 : "";
  return fill("A steady step takes {}, against a predicted {}{}.{}",
              {duration_text(run.step_time), duration_text(predicted),
               is_far_off ? ", which is so far off that the job may be another" : "", memory});
}

std::string slowdown_text(const LastingSlowdown& slowdown, const std::optional<Finding>& finding) {
  const Seconds before = slowdown.before.step_time;
  const Seconds during = slowdown.during.step_time;
  const std::string change =
      fill("{} in place of {}, {}% longer",
           {duration_text(during), duration_text(before), estimate(100 * (during / before - 1))});
  if (slowdown.ended_at_step) {
    return fill("A slowdown from step {} ended at step {}: a step took {}.",
                {grouped(slowdown.first_step), grouped(*slowdown.ended_at_step), change});
  }
  return fill("A lasting slowdown: since step {} a step takes {}. {}",
              {grouped(slowdown.first_step), change,
               finding ? fill("The likeliest cause is {}.", {finding->label})
                       : "Look for a throttled GPU, a bad link or a starved data loader."});
}

std::string log_advice_text(const LogAdvice& advised, const std::optional<RestartCost>& restart) {
  const Advice& advice = advised.advice;
  const Layout& running = advised.running.layout;
  const std::string label = sharding_label(running);
  if (advised.remaining_steps == 0) {
    return fill("The run has ended. {}",
                {advice.alternative && advice.alternative->speedup > min_mentioned_speedup
                     ? fill("Next time, {} would be about {}.",
                            {layout_words(advice.alternative->layout, running),
                             speedup_words(advice.alternative->speedup)})
                     : fill("No layout would have been faster than {}.", {label})});
  }
  if (!advice.layout) {
    return advice.reason == AdviceReason::cannot_resume
               ? "No layout that fits can load this job's checkpoints."
               : "No layout is predicted to fit on these GPUs.";
  }
  const std::optional<Seconds> saved = advised.saved();
  if (advice.action == Action::switch_layout) {
    const std::string next = layout_words(*advice.layout, running);
    if (!advice.alternative || advice.reason < AdviceReason::pays) {
      return fill("Switch to {}: {} {}. A step should then take {}.",
                  {next, label,
                   advice.reason == AdviceReason::out_of_memory ? "ran out of memory"
                                                                : "is predicted not to fit",
                   duration_text(advice.step_time)});
    }
    const std::string cost = restart_words(advice.alternative->cost, restart);
    return fill(
        "Switch to {}: it should be {}, at {} a step. {}{}",
        {next, speedup_words(advice.alternative->speedup), duration_text(advice.step_time),
         saved ? fill("After {}, that saves {} over {}.",
                      {cost, duration_estimate(*saved), steps_left_words(*advised.remaining_steps)})
               : fill("It costs {}, and the log does not say how long the run has left.", {cost}),
         doubt_words(advice)});
  }
  if (advice.reason == AdviceReason::unmeasured) {
    return fill("Stay in {} for now: it has no steady steps yet.", {label});
  }
  if (!advice.alternative || advice.alternative->speedup < min_mentioned_speedup) {
    return fill("Stay in {}: no other layout that can take over should be faster.", {label});
  }
  const std::string other =
      fill("Stay in {}: {} may be {}", {label, layout_words(advice.alternative->layout, running),
                                        speedup_words(advice.alternative->speedup)});
  const std::string cost = restart_words(advice.alternative->cost, restart);
  if (advice.reason != AdviceReason::costs_too_much) {
    return fill("{}, which is inside the prediction's error, and would cost {}.", {other, cost});
  }
  return fill("{}, too little over {} to pay for {}.",
              {other,
               advised.remaining_steps ? steps_left_words(*advised.remaining_steps)
                                       : "the next " + duration_estimate(advice.horizon),
               cost});
}

}  // namespace shardshift::api
