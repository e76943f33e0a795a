#include "analysis/cost_models.hpp"
#include "api/commands.hpp"
#include "api/reports/plan_json.hpp"
#include "api/reports/timeline_json.hpp"
#include "api/request.hpp"
#include "api/wording/run_text.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"

namespace shardshift::api {
namespace {

void check_interval(const Plans& plans) {
  const std::optional<Seconds> interval = plans.run.scenario.control.controller.interval;
  const Seconds length = plans.optimal.outcome.time;
  if (interval && length / *interval > limits::decisions) {
    throw InputError("controller.interval_seconds",
                     fill("gives more than the limit of {} decisions in a run of {}; make it at "
                          "least {}, or leave it out",
                          {grouped(limits::decisions), duration_text(length),
                           rounded(1.01 * length.value / limits::decisions)}));
  }
}

std::optional<double> behind(const Outcome& optimum, const Outcome& outcome) {
  return speedup(optimum, outcome).transform([](double ratio) { return ratio - 1; });
}

std::string outcome_text(Plans& plans, const std::string& standings) {
  if (const auto stop = plans.optimal.outcome.stop) {
    return fill("No policy completes the run: {}.", {stop_text(why_it_stops(plans.run, *stop))});
  }
  return opened(plans.run.model,
                fill("against the optimal schedule and for the same tokens, {}.", {standings}));
}

// Null where the request names none.
const Policy* named_policy(const Field& name) {
  std::vector<std::string_view> names;
  for (const Policy& policy : policies()) {
    names.push_back(policy.name);
  }
  return name ? &policies()[name.index_in(names)] : nullptr;
}

}  // namespace

Json simulate_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "timeline", "whole_log"});
  const Policy* wholly_logged = named_policy(request["whole_log"]);
  bool with_timeline = false;
  request["timeline"].read(with_timeline);
  const Scenario scenario = requested_scenario(request);
  const auto model = make_cost_model(scenario);
  check_baseline(scenario, *model);

  Plans plans(*model, scenario, Plans::BreakEven::skip, host.progress.part(0, 0.4));
  check_interval(plans);
  std::optional<TimelineWriter> timeline;
  if (with_timeline) {
    timeline.emplace(plans);
  }

  Json results = Json::object();
  std::string standings;
  for (const Policy& policy : policies()) {
    const Progress its_part =
        host.progress.part(0.4, 1).nth_part(&policy - policies().data(), policies().size());
    const Outcome outcome = simulate(plans, policy, with_timeline, its_part);
    const std::optional<double> lag = behind(plans.optimal.outcome, outcome);
    Json totals = totals_json(scenario, outcome);
    totals.set("label", policy.label).set("rule", policy.rule).set("behind_optimal", lag);
    totals.set("standing", standing_text(lag));
    results.set(policy.name, std::move(totals));
    if (policy.decide != nullptr) {
      standings += fill("{}{} {}{}",
                        {standings.empty() ? "" : "; ", policy.name, standing_text(lag),
                         lag ? ", with " + counted(outcome.switches, "switch", "switches") : ""});
    }
    if (timeline) {
      timeline->add_lane(policy, outcome, &policy == wholly_logged);
    }
  }

  Json report = run_json(plans);
  if (&plans.statics() != &plans) {
    std::vector<std::string> notes = notes_on(plans);
    notes.emplace_back(
        "Every policy here may use dynamic context parallelism, so they differ only in when they "
        "switch. In a plan, the static strategies may not.");
    report.set("notes", notes);
  }
  report.set("text", outcome_text(plans, standings)).set("policies", std::move(results));
  if (timeline) {
    report.set("timeline", timeline->finish());
  }
  return report;
}

}  // namespace shardshift::api
