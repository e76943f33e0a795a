#include <utility>

#include "analysis/cost_models.hpp"
#include "analysis/phases.hpp"
#include "api/commands.hpp"
#include "api/packing/within_step.hpp"
#include "api/reports/advice_json.hpp"
#include "api/reports/picks_json.hpp"
#include "api/reports/plan_json.hpp"
#include "api/reports/result_json.hpp"
#include "api/reports/verdict_json.hpp"
#include "api/request.hpp"
#include "api/wording/run_text.hpp"
#include "api/wording/verdict_text.hpp"
#include "api/wording/why_text.hpp"
#include "domain/documents.hpp"

namespace shardshift::api {
namespace {

Json strategy_json(const CostModel& model, const Workload& workload, const PhaseLayout& shown) {
  Json result = result_json(model, workload, shown.scored);
  result.set("lacks_margin", shown.lacks_margin);
  if (shown.held) {
    result.set("layout", layout_json(model, *shown.held)).merge(label_json(*shown.held));
  }
  return result;
}

Json phase_list(const Field& request, Plans& plans) {
  const Scenario& scenario = plans.run.scenario;
  const CostModel& model = plans.run.model;
  auto work = plans.optimal.outcome.phases.begin();
  return Json::array(phase_summaries(plans), [&](const PhaseSummary& phase) {
    const Workload& workload = phase.workload;
    const PhaseWork done = *work++;
    Json entry = workload_json(workload);
    entry.merge(Json::object({
        {"tokens", done.tokens},
        {"seconds", done.time},
        {"adaptive", strategy_json(model, workload, phase.adaptive)},
        {"static_small", strategy_json(model, workload, phase.static_small)},
        {"static_robust", strategy_json(model, workload, phase.static_robust)},
        {"gain", phase.gain},
        {"trust", trust_json(scenario, workload, phase.adaptive.scored.value_or(Scored{}).score,
                             phase.trust)},
        {"shortfall", phase.shortfall
                          ? shortfall_json(request, scenario, model, workload, *phase.shortfall)
                          : Json()},
    }));
    return entry;
  });
}

Json switch_list(Plans& plans) {
  Run& run = plans.run;
  int number = 0;
  return Json::array(plans.optimal.outcome.log, [&](const Switch& change) {
    const SwitchEnds ends = ends_of(run, change);
    Json entry = switch_json(run.model, ends, change, ++number);
    entry.merge(
        Json::object({{"phase", run.segments[change.segment].phase},
                      {"at_tokens", change.at_tokens},
                      {"from_label", sharding_label(ends.from)},
                      {"to_label", sharding_label(ends.to)},
                      {"from_label_parts", label_parts_json(ends.from)},
                      {"to_label_parts", label_parts_json(ends.to)},
                      {"extra_seconds", change.extra},
                      {"why", switch_reason_text(run.model, ends, why_switch(run, change))}}));
    return entry;
  });
}

}  // namespace

Json plan_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "break_even", "margin_cost"});
  bool finds_break_even = true;
  request["break_even"].read(finds_break_even);
  bool finds_margin_cost = true;
  request["margin_cost"].read(finds_margin_cost);
  const Scenario scenario = requested_scenario(request);
  const auto model = make_cost_model(scenario);
  check_baseline(scenario, *model);
  Plans plans(*model, scenario, finds_break_even ? Plans::BreakEven::find : Plans::BreakEven::skip,
              host.progress.part(0, 0.9));
  const Verdict verdict = verdict_on(plans);

  const std::optional<Picks> picks =
      picks_of(plans, verdict, finds_margin_cost ? MarginCost::find : MarginCost::skip);

  Json report = run_json(plans);
  std::vector<std::string> notes = notes_on(plans, !verdict.one_phase);
  Json answer = verdict_json(plans, verdict);
  if (has_documents(scenario)) {
    WithinStep within = within_step(plans);
    answer.set("text", verdict_text(plans, verdict) + within.text);
    notes.insert(notes.end(), within.notes.begin(), within.notes.end());
    report.set("within_step", std::move(within.phases));
  }
  report.set("notes", notes);
  report.merge(Json::object({
      {"gpus_per_node", model->gpus_per_node()},
      {"verdict", std::move(answer)},
      {"recommendation", picks ? picks_json(scenario, *model, *picks) : Json()},
      {"speedup", verdict.speedup},
      {"baseline", scenario.control.baseline ? "user" : "best"},
      {"yours", yours_json(plans, verdict)},
      {"switch_method", switch_method_names[std::to_underlying(scenario.control.switching.method)]},
      {"break_even_switch_seconds", plans.break_even},
      {"break_even_note", break_even_note(plans)},
      {"totals",
       Json::object({{"adaptive", totals_json(scenario, plans.optimal.outcome)},
                     {"static_small", totals_json(scenario, plans.statics().small.outcome)},
                     {"static_robust", totals_json(scenario, plans.statics().robust.outcome)}})},
      {"phases", phase_list(request, plans)},
      {"switches", switch_list(plans)},
  }));
  return report;
}

}  // namespace shardshift::api
