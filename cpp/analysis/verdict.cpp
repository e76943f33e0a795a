#include "analysis/verdict.hpp"

#include <algorithm>
#include <limits>

#include "analysis/trust.hpp"

namespace shardshift {
namespace {

// The step's error band at the longest length, which is the furthest from the measured runs.
double time_band(Run& run) {
  int longest = 0;
  ConditionId furthest = 0;
  for (const ConditionUse& use : run.uses) {
    const int seq = run.rates.condition(use.condition).workload.seq;
    if (seq > longest && run.rates.best(use.condition).runs()) {
      longest = seq;
      furthest = use.condition;
    }
  }
  const auto best = run.rates.tuned(furthest, run.rates.best(furthest).sharding);
  return best ? error_band(run.scenario, run.rates.condition(furthest).workload, best->layout) : 0;
}

// Each end moves outward by `band`, the error of the amount that a gain is a share of.
Estimate widened(Estimate gain, double band) {
  return {.low = std::min(gain.low / (1 + band), gain.low * (1 + band)),
          .expected = gain.expected,
          .high = std::max(gain.high / (1 + band), gain.high * (1 + band))};
}

// The ratio of the two schedules' totals may be off by `error`.
Savings savings_of(Plans& plans, double error) {
  const Outcome& optimum = plans.optimal.outcome;
  const Outcome& held = plans.statics().robust.outcome;
  const double band = time_band(plans.run);
  if (plans.run.timed()) {
    return {.tokens =
                widened({optimum.tokens / (1 + error) - held.tokens, optimum.tokens - held.tokens,
                         optimum.tokens * (1 + error) - held.tokens},
                        band)};
  }
  const auto saved = [&](double before, double after) {
    return widened({before - after * (1 + error), before - after, before - after / (1 + error)},
                   band);
  };
  return {.seconds = saved(held.time.value, optimum.time.value),
          .gpu_seconds = saved(held.gpu_seconds, optimum.gpu_seconds)};
}

bool pays_after(const std::optional<Leaving>& leaving, double error) {
  return !leaving || exceeds(leaving->speedup, error);
}

// A job that is already running has three ways on: as it stands, retuned, or by the plan.
void weigh_your_layout(Plans& plans, Verdict& verdict) {
  YourLayout& yours = *verdict.yours;
  // The user's own tuning may be one that the search does not offer.
  if (yours.speedup && !exceeds(yours.speedup)) {
    verdict.kind = VerdictKind::stay_put;
    verdict.stay_reason = StayReason::no_gain;
    yours.leaving.reset();
    return;
  }
  if (verdict.kind == VerdictKind::switch_layout && pays_after(yours.leaving, verdict.error)) {
    return;
  }
  const double retuning_error = tie_band(plans.run.scenario);
  const bool must_retune = !yours.job.outcome.completed();
  const bool retuning_gains = exceeds(yours.retuning_speedup, retuning_error);
  const std::optional<Leaving> to_retune =
      leaving_for(plans.statics(), yours.job, plans.statics().robust);
  if (must_retune || (retuning_gains && pays_after(to_retune, retuning_error))) {
    verdict.stay_reason = StayReason::retuning_pays;
    yours.leaving = to_retune;
  } else if (verdict.kind == VerdictKind::switch_layout) {
    verdict.stay_reason = StayReason::restart_costs;
  } else if (retuning_gains) {
    verdict.stay_reason = StayReason::restart_costs;
    yours.leaving = to_retune;
  } else if (exceeds(yours.retuning_speedup)) {
    verdict.stay_reason = StayReason::inside_error;
  }
  verdict.kind = VerdictKind::stay_put;
}

std::optional<IdleGpus> idle_gpus_of(Run& run, const Plan& plan) {
  std::optional<IdleGpus> idlest;
  int min_idle_gpus = std::numeric_limits<int>::max();
  for (const auto [condition, sharding] : dominant_layouts(run, plan.schedule)) {
    const std::optional<Scored> tuned = run.rates.tuned(condition, sharding);
    const int idle_gpus = tuned ? tuned->layout.idle_gpus : 0;
    min_idle_gpus = std::min(min_idle_gpus, idle_gpus);
    if (tuned && idle_gpus > (idlest ? idlest->layout.idle_gpus : 0)) {
      idlest = {.workload = run.rates.condition(condition).workload,
                .layout = tuned->layout,
                .is_fastest = sharding == run.rates.best(condition).sharding};
    }
  }
  if (idlest) {
    idlest->in_every_phase = idlest->layout.idle_gpus == min_idle_gpus;
  }
  return idlest;
}

Verdict weighed(Plans& plans) {
  const Outcome& optimum = plans.optimal.outcome;
  const Outcome& held = plans.statics().robust.outcome;
  Verdict verdict{.speedup = speedup(optimum, held)};
  if (plans.run.scenario.control.baseline) {
    YourLayout& yours = verdict.yours.emplace(YourLayout{.job = as_it_stands(plans.statics())});
    yours.retuning_speedup = speedup(held, yours.job.outcome);
    yours.speedup = speedup(optimum, yours.job.outcome);
    yours.leaving = leaving_for(plans, yours.job, plans.optimal);
  }
  if (!verdict.speedup) {
    verdict.kind = optimum.stop ? VerdictKind::no_fit : VerdictKind::must_switch;
    if (const std::optional<Stop> stop = optimum.stop ? optimum.stop : held.stop) {
      verdict.stop = why_it_stops(optimum.stop ? plans.run : plans.statics().run, *stop);
    }
    return verdict;
  }
  // Regrouping can change a step's speed with no change of sharding.
  verdict.regroups = exceeds(speedup(optimum, plans.statics().optimal.outcome));
  verdict.error = tie_band(plans.run.scenario) *
                  (verdict.regroups ? 1 : differing_share(plans.run, plans.robust, plans.optimal));
  verdict.savings = savings_of(plans, verdict.error);
  if (exceeds(verdict.speedup, verdict.error)) {
    verdict.kind = VerdictKind::switch_layout;
  } else if (exceeds(verdict.speedup)) {
    verdict.stay_reason = StayReason::inside_error;
  }
  if (verdict.yours) {
    weigh_your_layout(plans, verdict);
  }
  return verdict;
}

}  // namespace

std::optional<RestartCost> restart_cost(const SwitchSettings& settings, const RestartTime& time) {
  if (settings.method != SwitchMethod::fitted) {
    return std::nullopt;
  }
  const double seconds = time.total(true, true).value;
  if (settings.measured_restart) {
    return RestartCost{.seconds = {seconds, seconds, seconds}, .measured = true};
  }
  return RestartCost{.seconds = {seconds * fitted_restart.low_factor, seconds,
                                 seconds * fitted_restart.high_factor}};
}

Verdict verdict_on(Plans& plans) {
  Verdict verdict = weighed(plans);
  verdict.restart = restart_cost(plans.cost.settings(), plans.cost.restart());
  verdict.one_phase =
      plans.run.size() == 1 && !verdict.yours && verdict.kind != VerdictKind::switch_layout;
  Plans& advised = advised_plans(plans, verdict);
  Run& run = advised.run;
  if (run.size() == 1 && verdict.kind == VerdictKind::stay_put) {
    verdict.only_layout =
        run.rates.tuned(run.segments.front().condition, advised.robust.schedule.front().sharding);
  }
  if (verdict.kind != VerdictKind::no_fit) {
    verdict.idle =
        idle_gpus_of(run, verdict.kind == VerdictKind::stay_put ? advised.robust : plans.optimal);
  }
  return verdict;
}

}  // namespace shardshift
