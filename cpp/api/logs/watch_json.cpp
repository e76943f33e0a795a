#include "api/logs/watch_json.hpp"

#include <algorithm>
#include <utility>

#include "analysis/cost_models.hpp"
#include "analysis/verdict.hpp"
#include "analysis/watch/log_advice.hpp"
#include "api/logs/log_text.hpp"
#include "api/reports/export_json.hpp"
#include "api/reports/result_json.hpp"
#include "api/reports/verdict_json.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "fit/calibrated.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift::api {
namespace {

Json labelled_layout(const Layout& layout) {
  return label_json(layout).set("layout", to_json(layout, CostModelKind::transformer));
}

Json placed_launch_json(const PlacedLaunch& launch) {
  const MeasuredRun& run = launch.run;
  return Json::object({{"number", launch.logged.number},
                       {"seq", run.workload.seq},
                       {"gpus", run.workload.gpus},
                       {"out_of_memory", launch.logged.out_of_memory},
                       {"restart_seconds", restart_before(launch)}})
      .merge(labelled_layout(run.layout));
}

Json stretches_json(const LoggedJob& job, fit::CalibratedPredictor& predictor) {
  Json stretches = Json::array();
  for (const PlacedLaunch& launch : job.launches) {
    for (const SteadyStretch& stretch : launch.logged.stretches) {
      const MeasuredRun run = launch.timed(stretch);
      stretches.push(Json::object({{"launch", launch.logged.number},
                                   {"first_step", stretch.first_step},
                                   {"last_step", stretch.last_step},
                                   {"global_batch", run.layout.global_batch},
                                   {"measured_s", run.step_time},
                                   {"predicted_s", predictor.predict(run).step_time}}));
    }
  }
  return stretches;
}

// Without a job, only a log of step times can be drawn.
Json points_json(const LoggedJob& job) {
  std::vector<LogPoint> points = job.log.steady_points;
  points.append_range(job.log.other_points);
  std::ranges::sort(points, {},
                    [](const LogPoint& point) { return std::pair(point.launch, point.step); });
  Json listed = Json::array();
  for (const LogPoint& point : points) {
    const auto launch = std::ranges::find(
        job.launches, point.launch, [](const PlacedLaunch& each) { return each.logged.number; });
    const bool placed = launch != job.launches.end();
    if (placed || job.log.unit == WorkUnit::step) {
      listed.push(Json::object(
          {{"launch", point.launch},
           {"step", point.step},
           {"step_time_s",
            placed ? launch->timed(point.global_batch, point.time).step_time.value : point.time},
           {"kind", reading_kind_names[std::to_underlying(point.kind)]}}));
    }
  }
  return listed;
}

Json switch_flags_json(const SwitchFlags& flags) {
  std::vector<std::string> words;
  std::string text;
  for (const std::vector<std::string>& flag : flags.set) {
    words.append_range(flag);
    for (const std::string& word : flag) {
      text += text.empty() ? "" : &word == flag.data() ? " \\\n" : " ";
      text += shell_word(word);
    }
  }
  std::vector<std::string> notes = flags.changes.checkpoint;
  notes.append_range(flags.changes.warnings);
  notes.push_back(fill("The flags are those of {}.", {flags.target->version}));
  return Json::object({{"target", flags.target->name},
                       {"args", words},
                       {"text", text},
                       {"remove", flags.remove},
                       {"env", text_map(flags.changes.env)},
                       {"files", text_map(flags.changes.files)},
                       {"notes", notes}});
}

std::optional<RestartCost> restart_of(const Scenario& scenario, int gpus) {
  const SwitchSettings& switching = scenario.control.switching;
  const StateSize state = make_cost_model(scenario)->state_size();
  return restart_cost(switching, restart_time(switching, state.weights + state.optimizer, gpus));
}

Json log_advice_json(const LogAdvice& advised, const std::optional<RestartCost>& restart,
                     const LoggedJob& job, Count total_steps) {
  const Advice& advice = advised.advice;
  // The flags are a difference, so they need the layout that really runs.
  const bool switches =
      advice.action == Action::switch_layout && advice.layout && !job.assumes_layout;
  const auto flags =
      switches ? flags_to_switch(advised.running, *advice.layout, total_steps) : std::nullopt;
  const auto alternative_json = [&](const Alternative& other) {
    return labelled_layout(other.layout)
        .merge(Json::object({{"speedup", other.speedup},
                             {"switch_seconds", other.cost},
                             {"saved_seconds", advised.saved()}}));
  };
  return Json::object({{"action", action_names[std::to_underlying(advice.action)]},
                       {"reason", advice_reason_names[std::to_underlying(advice.reason)]},
                       {"why", log_advice_text(advised, restart)},
                       {"layout", advice.layout.transform([](const Layout& layout) {
                          return to_json(layout, CostModelKind::transformer);
                        })},
                       {"predicted_step_time_s", advice.layout ? Json(advice.step_time) : Json()},
                       {"remaining_steps", advised.remaining_steps},
                       {"alternative", advice.alternative.transform(alternative_json)},
                       {"restart", restart.transform(restart_json)},
                       {"flags", flags.transform(switch_flags_json)}});
}

Json latest_run_json(const MeasuredRun& run, fit::CalibratedPredictor& predictor) {
  const fit::Prediction predicted = predictor.predict(run);
  const Bytes memory = predicted.memory(run.memory_kind);
  return Json::object({{"text", measured_text(run, predicted.step_time, memory)},
                       {"step_time_s", run.step_time},
                       {"predicted_step_time_s", predicted.step_time},
                       {"peak_memory_gib", run.weighed() ? Json(in_gib(run.peak_memory)) : Json()},
                       {"predicted_memory_gib", run.weighed() ? Json(in_gib(memory)) : Json()}});
}

}  // namespace

Json watch_json(const LoggedJob& job) {
  const RunLog& log = job.log;
  const LoggedLaunch last = log.launches.empty() ? LoggedLaunch{} : log.launches.back();
  Scenario scenario = scenario_in(job.scenario);
  // The controller is told of the log's steps one by one, but its peak of memory counts already.
  scenario.job.training.memory_margin =
      fit::calibrated_memory_margin(scenario.job, scenario.calibration);
  scenario.calibration = job.earlier_calibration;
  std::optional<LogAdvice> advised;
  std::string no_advice;
  if (job.lacks_model) {
    no_advice = log_needs_text(job);
  } else if (job.runs.empty() && (!last.out_of_memory || job.launches.empty())) {
    no_advice = fill("The log {}.", {why_no_runs(job)});
  } else {
    try {
      advised = advice_on(scenario, job.launches);
    } catch (const InputError& error) {
      no_advice = fill("The log's layout cannot be set against others: {}.", {error.cause()});
    }
  }
  const auto slowdown_json = [&](const LastingSlowdown& slowdown) {
    return Json::object(
        {{"text", slowdown_text(slowdown, advised ? advised->advice.finding : std::nullopt)},
         {"first_step", slowdown.first_step},
         {"ended_at_step", slowdown.ended_at_step},
         {"before_s", slowdown.before.step_time},
         {"during_s", slowdown.during.step_time}});
  };
  const std::string assumption =
      job.assumes_layout ? "Your layout is not known, so this holds only for the one assumed. "
                         : "";
  fit::CalibratedPredictor predictor(job.earlier_calibration);
  const auto restart =
      advised ? restart_of(scenario, advised->running.workload.gpus) : std::nullopt;
  return Json::object(
      {{"form", log_form_names[std::to_underlying(log.form)]},
       {"text", advised ? assumption + log_advice_text(*advised, restart) : no_advice},
       {"advice", advised ? log_advice_json(*advised, restart, job, last.total_steps) : Json()},
       {"slowdown", lasting_slowdown(job.launches).transform(slowdown_json)},
       {"measured", job.runs.empty() ? Json() : latest_run_json(job.runs.back(), predictor)},
       {"step", last.last_step},
       {"total_steps", last.total_steps > 0 ? Json(last.total_steps) : Json()},
       {"states_job", job.states_job},
       {"assumes_layout", job.assumes_layout},
       {"needs", job.lacks_model ? "" : log_needs_text(job)},
       {"summary", log_summary(log)},
       {"lines", Json::object({{"total", log.lines.total},
                               {"readings", log.lines.readings},
                               {"duplicates", log.lines.duplicates},
                               {"unreadable", log.lines.unreadable},
                               {"other", log.lines.other},
                               {"first_unreadable", log.lines.first_unreadable}})},
       {"warnings", job.warnings},
       {"launches", Json::array(job.launches, placed_launch_json)},
       {"stretches", stretches_json(job, predictor)},
       {"points", points_json(job)}});
}

}  // namespace shardshift::api
