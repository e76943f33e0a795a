#include "api/reports/verdict_json.hpp"

#include <utility>

#include "api/reports/plan_json.hpp"
#include "api/reports/result_json.hpp"
#include "api/wording/verdict_text.hpp"

namespace shardshift::api {
namespace {

Json estimate_json(const Estimate& estimate, double scale) {
  return Json::object({{"low", estimate.low * scale},
                       {"expected", estimate.expected * scale},
                       {"high", estimate.high * scale}});
}

Json savings_json(const Savings& savings, const Price& price) {
  return Json::object(
      {{"days", estimate_json(savings.seconds, 1 / seconds_per_day)},
       {"gpu_hours", estimate_json(savings.gpu_seconds, 1 / seconds_per_hour)},
       {"money", estimate_json(savings.gpu_seconds, price.per_gpu_hour / seconds_per_hour)},
       {"tokens", estimate_json(savings.tokens, 1)}});
}

Json leaving_json(const Leaving& leaving) {
  return Json::object({{"seconds", leaving.restart},
                       {"speedup", leaving.speedup},
                       {"saved_seconds", leaving.saved},
                       {"extra_tokens", leaving.extra_tokens}});
}

}  // namespace

Json restart_json(const RestartCost& restart) {
  return Json::object(
      {{"seconds", estimate_json(restart.seconds, 1)}, {"measured", restart.measured}});
}

Json verdict_json(const Plans& plans, const Verdict& verdict) {
  const Price& price = plans.run.scenario.control.price;
  const bool stays = verdict.kind == VerdictKind::stay_put;
  return Json::object(
      {{"kind", verdict_kind_names[std::to_underlying(verdict.kind)]},
       {"stay_reason",
        stays ? Json(stay_reason_names[std::to_underlying(verdict.stay_reason)]) : Json()},
       {"text", verdict_text(plans, verdict)},
       {"switch_text", switch_cost_text(plans, verdict)},
       {"restart", verdict.restart.transform(restart_json)},
       {"one_phase", verdict.one_phase},
       {"spare_memory_gib", verdict.only_layout.transform([&](const Scored& only) {
          return in_gib(plans.run.model.capacity() - only.score.required_memory);
        })},
       {"error", verdict.error},
       {"savings", verdict.savings ? savings_json(*verdict.savings, price) : Json()},
       {"price_per_gpu_hour", price.per_gpu_hour},
       {"currency", price.currency}});
}

Json yours_json(const Plans& plans, const Verdict& verdict) {
  if (!verdict.yours) {
    return {};
  }
  const Run& run = plans.run;
  const YourLayout& yours = *verdict.yours;
  return Json::object(
      {{"as_it_stands", result_json(run.model, run.condition_of(0).workload, yours.job.first)},
       {"totals", totals_json(run.scenario, yours.job.outcome)},
       {"retuning_speedup", yours.retuning_speedup},
       {"layout_speedup", verdict.speedup},
       {"speedup", yours.speedup},
       {"leaving", yours.leaving.transform(leaving_json)}});
}

}  // namespace shardshift::api
