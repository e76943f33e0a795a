#include <algorithm>
#include <utility>

#include "analysis/cost_models.hpp"
#include "api/commands.hpp"
#include "api/reports/control_json.hpp"
#include "api/reports/plan_json.hpp"
#include "api/reports/timeline_json.hpp"
#include "api/request.hpp"
#include "api/wording/control_text.hpp"
#include "api/wording/run_text.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "control/learn/time_terms.hpp"
#include "control/simulate/faulty_run.hpp"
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

// Empty where the request names none.
std::string_view named_policy(const Field& name) {
  std::vector<std::string_view> names;
  for (const Policy& policy : policies()) {
    names.push_back(policy.name);
  }
  names.insert(names.end(), {open_loop_policy.name, learning_policy.name});
  return name ? names[name.index_in(names)] : "";
}

// Each policy's totals and lane, as it is simulated.
struct PolicyResults {
  Plans* plans;
  std::string_view wholly_logged;
  std::optional<TimelineWriter> timeline;
  Json totals = Json::object();

  // Gives how it stands: "takes 4.4% longer, with 3 switches".
  std::string add(const Policy& policy, const Outcome& outcome, bool has_lane) {
    const std::optional<double> lag = behind(plans->optimal.outcome, outcome);
    Json own = totals_json(plans->run.scenario, outcome);
    own.set("label", policy.label).set("rule", policy.rule).set("behind_optimal", lag);
    own.set("standing", standing_text(lag));
    totals.set(policy.name, std::move(own));
    if (timeline && has_lane) {
      timeline->add_lane(policy, outcome, policy.name == wholly_logged);
    }
    return standing_text(lag) +
           (lag ? ", with " + counted(outcome.switches, "switch", "switches") : "");
  }
};

// The kinds that a scenario can ask for.
Json fault_kinds_json(const TimeTerms& terms) {
  Json kinds = Json::array();
  for (const TimeKind& kind : terms.kinds()) {
    if (std::ranges::contains(fault_kind_names, kind.name)) {
      kinds.push(Json::object({{"kind", kind.name}, {"label", kind.label}}));
    }
  }
  return kinds;
}

struct FaultReport {
  std::string standings;
  Json json;
};

// Runs the two policies that are not told of the fault.
FaultReport add_untold(PolicyResults& results, const CostModel& trusted, const TimeKind& kind,
                       double factor, const Progress& progress) {
  Plans& truth = *results.plans;
  const bool drawn = results.timeline.has_value();
  Plans trusting(trusted, truth.run.scenario, Plans::BreakEven::skip, progress.part(0, 0.4));
  const Outcome trusted_run = run_open_loop(truth, trusting, drawn);
  const std::string open_loop = results.add(open_loop_policy, trusted_run, true);
  const LearningOutcome learnt = run_learning(truth, drawn, progress.part(0.4, 1));
  const std::string learning = results.add(learning_policy, learnt.outcome, true);
  constexpr double harmless_lag = 0.002;
  const bool is_harmless =
      factor > 1 && behind(truth.optimal.outcome, trusted_run).value_or(1) < harmless_lag;
  const std::string text =
      fault_text(kind.label, factor, learnt.finding, learnt.found_at) +
      (is_harmless
           ? " This fault leaves the best layouts as they were, so there is nothing to win back."
           : "");
  return {fill("a plan that trusts the predictor {}; the learning controller {}",
               {open_loop, learning}),
          Json::object({{"kind", kind.name},
                        {"label", kind.label},
                        {"factor", factor},
                        {"finding", finding_json(learnt.finding)},
                        {"found_at_seconds", learnt.finding ? Json(learnt.found_at) : Json()},
                        {"text", text}})};
}

}  // namespace

Json simulate_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "timeline", "whole_log"});
  const std::string_view wholly_logged = named_policy(request["whole_log"]);
  bool with_timeline = false;
  request["timeline"].read(with_timeline);
  const Scenario scenario = requested_scenario(request);
  const auto model = make_cost_model(scenario);
  check_baseline(scenario, *model);

  const TimeTerms terms(scenario);
  const std::optional<Fault>& fault = scenario.control.controller.fault;
  const TimeKind* kind = fault ? terms.kind_of(fault->kind) : nullptr;
  const auto faulty = kind != nullptr ? terms.model({kind->terms, fault->factor}) : nullptr;
  const Progress progress = host.progress.part(faulty ? 0.6 : 0.4, 1);
  Plans plans(faulty ? *faulty : *model, scenario, Plans::BreakEven::skip,
              host.progress.part(0, faulty ? 0.2 : 0.4));
  check_interval(plans);
  PolicyResults results{.plans = &plans, .wholly_logged = wholly_logged};
  if (with_timeline) {
    results.timeline.emplace(plans);
  }

  std::optional<FaultReport> untold;
  if (kind != nullptr) {
    untold = add_untold(results, *model, *kind, fault->factor, host.progress.part(0.2, 0.6));
  }
  std::string standings;
  for (const Policy& policy : policies()) {
    const Progress its_part = progress.nth_part(&policy - policies().data(), policies().size());
    // Beside a fault, the lanes are of those who are not told of it, and of the optimum.
    const bool has_lane = with_timeline && (!faulty || policy.plan == &Plans::optimal);
    const std::string standing =
        results.add(policy, simulate(plans, policy, has_lane, its_part), has_lane);
    if (policy.decide != nullptr) {
      standings += fill("{}{} {}", {standings.empty() ? "" : "; ", policy.name, standing});
    }
  }

  Json report = run_json(plans);
  std::vector<std::string> notes = notes_on(plans);
  if (&plans.statics() != &plans) {
    notes.emplace_back(
        "Every policy here may use dynamic context parallelism, so they differ only in when they "
        "switch. In a plan, the static strategies may not.");
  }
  if (untold) {
    standings = std::move(untold->standings);
    report.set("fault", std::move(untold->json));
  } else if (fault) {
    notes.push_back(
        fill("The {} has no {} time, so the hidden fault is left out.",
             {model->capabilities().label, fault_kind_names[std::to_underlying(fault->kind)]}));
  }
  report.set("text", outcome_text(plans, standings)).set("policies", std::move(results.totals));
  report.set("notes", notes).set("fault_kinds", fault_kinds_json(terms));
  if (results.timeline) {
    report.set("timeline", results.timeline->finish());
  }
  return report;
}

}  // namespace shardshift::api
