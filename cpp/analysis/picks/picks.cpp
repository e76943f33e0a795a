#include "analysis/picks/picks.hpp"

#include <algorithm>
#include <functional>

#include "search/recommended.hpp"

namespace shardshift {
namespace {

// Each takes two more searches.
constexpr std::size_t max_weighed_picks = 16;

void weigh_margin(Pick& pick, const Run& run, double best_safe_tokens_per_s) {
  const auto fastest =
      best_layout_reaching(run.model, pick.workload, run.scenario.search, best_safe_tokens_per_s);
  if (fastest && faster(fastest->score.tokens_per_s, best_safe_tokens_per_s)) {
    pick.passed_over = fastest;
    pick.margin_cost = 1 - best_safe_tokens_per_s / fastest->score.tokens_per_s;
  }
}

void weigh_plain(Pick& pick, const Run& run) {
  AxisLimits limits = run.scenario.search;
  limits.plain = true;
  pick.plain = recommended_layout(run.model, pick.workload, limits);
  if (pick.plain) {
    pick.plain_loss = 1 - pick.plain->score.tokens_per_s / pick.scored.score.tokens_per_s;
  }
}

std::vector<Pick> picks_in(Run& run, const Plan& plan,
                           const std::vector<DominantLayout>& dominant) {
  std::vector<Pick> picks;
  const Seconds whole = plan.outcome.time;
  for (int phase = 0; phase < std::ssize(dominant); ++phase) {
    const auto [condition, sharding] = dominant[phase];
    if (const std::optional<Scored> scored = run.rates.tuned(condition, sharding)) {
      const Workload workload = run.rates.condition(condition).workload;
      const bool safe = is_safe(run.model, scored->score);
      const Pick pick{.phase = phase,
                      .workload = workload,
                      .scored = *scored,
                      .time_share = whole.value > 0 ? plan.outcome.phases[phase].time / whole : 0,
                      .safe = safe,
                      .is_own = !safe && &run.rates.model_in(condition) != &run.model,
                      .oddities = oddities_of(run.scenario.job, workload, scored->layout)};
      picks.insert(
          std::ranges::upper_bound(picks, pick.time_share, std::greater{}, &Pick::time_share),
          pick);
    }
  }
  return picks;
}

}  // namespace

std::optional<Picks> picks_of(Plans& plans, const Verdict& verdict, MarginCost wanted) {
  Plans& advised = advised_plans(plans, verdict);
  Run& run = advised.run;
  if (!run.model.capabilities().real_job) {
    return std::nullopt;
  }
  const Plan& plan = verdict.kind == VerdictKind::stay_put ? advised.robust : plans.optimal;
  const std::vector<DominantLayout> dominant = dominant_layouts(run, plan.schedule);
  Picks picks{.phases = picks_in(run, plan, dominant),
              .margin = 1 - run.model.within_margin().capacity() / run.model.capacity()};
  picks.holds_one_layout = plan.schedule != advised.optimal.schedule;
  if (const auto own = verdict.yours ? verdict.yours->job.first : std::nullopt;
      own && own->score.fits && !is_safe(run.model, own->score)) {
    picks.own_tight_memory = own->score.required_memory;
  }
  picks.all_weighed = picks.phases.size() <= max_weighed_picks;
  picks.has_margin_cost = wanted == MarginCost::find;
  bool lacks_plain = false;
  for (Pick& pick :
       std::span(picks.phases).first(std::min(picks.phases.size(), max_weighed_picks))) {
    pick.weighed = true;
    const Throughput best = run.rates.best(dominant[pick.phase].condition);
    if (picks.has_margin_cost && pick.safe && best.runs() && keeps_margin(run.model)) {
      weigh_margin(pick, run, best.tokens_per_s);
      picks.margin_cost += pick.time_share * pick.margin_cost;
    }
    if (pick.oddities.any() && !run.scenario.search.plain) {
      weigh_plain(pick, run);
      picks.can_be_plain = picks.can_be_plain || pick.plain;
      lacks_plain = lacks_plain || !pick.plain;
    }
  }
  picks.can_be_plain = picks.can_be_plain && !lacks_plain && plan.outcome.completed();
  return picks;
}

}  // namespace shardshift
