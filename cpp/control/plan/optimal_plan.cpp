#include "control/plan/optimal_plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "control/plan/held_grids.hpp"
#include "control/plan/shortlist.hpp"
#include "control/plan/static_plans.hpp"

namespace shardshift {

Plan best_of_each_segment(Run& run, SwitchCost& cost) {
  Schedule schedule;
  for (int segment = 0; segment < run.size(); ++segment) {
    const ConditionId condition = run.segments[segment].condition;
    const Throughput best = run.rates.best(condition);
    const bool holds =
        !schedule.empty() &&
        (best.sharding == schedule.back().sharding ||
         (!best.runs() && run.rates.throughput(condition, schedule.back().sharding).waits));
    if (!holds) {
      schedule.push_back({segment, best.sharding});
    }
  }
  return plan_of(run, cost, std::move(schedule));
}

namespace {

bool can_follow(const Run& run, const Schedule& schedule) {
  return std::ranges::adjacent_find(schedule, [&](const Stay& from, const Stay& to) {
           return !run.can_switch(from.sharding, to.sharding);
         }) == schedule.end();
}

// The shortlist's bounds take it that any sharding can follow any other. So a whole run is planned
// as if that were so, and only a run within one format passes over the switches that it cannot
// make.
//
// It looks only for schedules that switch, and that lose less than `max_regret`. No single sharding
// may lose less than both that and `robust`.
Plan bounded_optimum(Run& run, SwitchCost& cost, const Plan& robust,
                     double max_regret = std::numeric_limits<double>::infinity()) {
  Plan best = best_of_each_segment(run, cost);
  const bool impossible = run.keeps_one_format() && !can_follow(run, best.schedule);
  const std::optional<Stop> stop = best.outcome.stop;
  if (impossible || beats(run, robust, best)) {
    best = robust;
  } else if (stop && !stop->stalled && run.condition_of(stop->segment).returning_gpus == 0) {
    return best;  // nothing fits there
  }

  Plan to_beat = best;
  to_beat.regret = std::min(best.regret, max_regret);
  const Shortlist list = shortlist(run, cost, to_beat, robust);
  // Where the GPUs vary the lists are long, and only the known plan keeps the ways through them
  // few.
  PathRules rules{.only_possible_switches = run.keeps_one_format()};
  if (run.gpus_vary) {
    rules.max_regret = best.regret + run.ideal * 1e-9;
  }
  std::optional<Path> path = shortest_path(run, cost, list.choices, rules);
  if (path) {
    if (Plan found = plan_of(run, cost, std::move(path->schedule)); beats(run, found, best)) {
      best = std::move(found);
    }
  }
  if (!best.outcome.completed() || (list.whole && (!path || path->priced))) {
    return best;
  }

  if (!list.whole && list.whole_at_least_cost) {
    path = shortest_path(run, cost, list.choices,
                         {.pricing_budget = 0, .only_possible_switches = false});
  }
  double min_regret = cost.min_regret_ahead().front();
  if (path && list.whole_at_least_cost) {
    min_regret = path->regret;
  }
  const double bound = run.timed() ? run.ideal - min_regret : run.ideal + min_regret;
  best.gap = bound > 0 ? std::max(0.0, best.regret - min_regret) / bound : 0;
  return best;
}

// Whether static-robust is the best of all single shardings, and regret adds up over segments.
bool is_plain(const Run& run, const Plan& robust) {
  return !run.timed() && !run.gpus_vary && !run.has_outages && !run.scenario.control.baseline &&
         robust.outcome.completed();
}

// No single sharding of a format beats the best one of all, so any that completes will do.
Plan any_static_plan(Run& limited, SwitchCost& cost, const Layout& best_of_all) {
  const ConditionUse longest = std::ranges::max(limited.uses, {}, [&](const ConditionUse& use) {
    return limited.rates.condition(use.condition).workload.seq;
  });
  const ShardingId held = limited.scenario.search.allows(Axis::zero, best_of_all.zero)
                              ? limited.rates.sharding_id(best_of_all)
                              : limited.rates.best(longest.condition).sharding;
  Plan plan = plan_of(limited, cost, {{.sharding = held}});
  return plan.outcome.completed() ? plan : static_robust(limited, cost);
}

// The optimum of a run within one format, as a plan of the whole run, if that beats `to_beat`.
Plan optimum_within(Run& limited, Run& run, SwitchCost& cost, const Plan& robust,
                    const Plan& to_beat) {
  SwitchCost limited_cost(limited, cost.settings());
  Plan found;
  if (is_plain(run, robust)) {
    const Layout held = run.rates.first_tuning(robust.schedule.front().sharding);
    found = bounded_optimum(limited, limited_cost, any_static_plan(limited, limited_cost, held),
                            to_beat.regret - (limited.ideal - run.ideal));
  } else {
    found = bounded_optimum(limited, limited_cost, static_robust(limited, limited_cost));
  }
  for (Stay& stay : found.schedule) {
    if (stay.sharding != no_sharding) {
      stay.sharding = run.rates.sharding_id(limited.rates.first_tuning(stay.sharding));
    }
  }
  Plan plan = plan_of(run, cost, std::move(found.schedule));
  plan.gap = found.gap;
  return plan;
}

// No schedule within the format loses less than this to slower layouts.
double min_loss_within(const Run& limited, const Run& run) {
  const bool fits = std::ranges::all_of(run.uses, [&](const ConditionUse& use) {
    return limited.rates.best(use.condition).runs() ||
           run.rates.condition(use.condition).returning_gpus > 0;
  });
  if (!fits) {
    return std::numeric_limits<double>::infinity();
  }
  return run.has_outages ? 0 : std::abs(limited.ideal - run.ideal);
}

// What a schedule that beats `best` can lose to slower layouts. It has to switch, since `best` is
// no worse than static-robust.
double max_loss_to_beat(const Run& run, const SwitchCost& cost, const Plan& robust,
                        const Plan& best) {
  if (!is_plain(run, robust)) {
    return best.regret;
  }
  const bool is_fixed = cost.settings().method == SwitchMethod::fixed;
  return best.regret - cost.unavoidable().value - (is_fixed ? cost.settings().fixed.value : 0) +
         run.ideal * 1e-12;
}

// A search that is given a floor is quick, and most formats are ruled out after a few.
bool may_lose_less(const Run& run, const CheckpointFormat& format, double loss) {
  if (run.has_outages || !std::isfinite(loss)) {
    return true;
  }
  AxisLimits limits = run.scenario.search;
  limits[Axis::zero] = format.stages_among(limits[Axis::zero]);
  if (limits[Axis::zero].empty() || loss < 0) {
    return false;
  }
  for (const ConditionUse& use : most_telling_first(run)) {
    const Throughput best = run.rates.best(use.condition);
    if (best.runs() && !format.holds(run.rates.sharding(best.sharding).zero)) {
      const std::optional<Scored> found = best_layout_reaching(
          run.rates.model_in(use.condition), run.rates.condition(use.condition).workload, limits,
          run.rate_within(use.condition, use.amount, loss));
      if (!found) {
        return false;
      }
      loss -= run.regret(use.condition, use.amount, found->score.tokens_per_s);
    }
  }
  return true;
}

// The format of `likely` goes first, since its plan can rule out the others.
Plan best_of_each_format(Run& run, SwitchCost& cost, const Plan& robust, const Plan& likely) {
  const std::span<const CheckpointFormat> all = checkpoint_formats(run.scenario.job.training);
  std::vector<CheckpointFormat> formats(all.begin(), all.end());
  if (const ShardingId first = likely.schedule.front().sharding; first != no_sharding) {
    std::ranges::partition(formats, [&](const CheckpointFormat& format) {
      return format.holds(run.rates.sharding(first).zero);
    });
  }
  Plan best = robust;
  for (const CheckpointFormat& format : formats) {
    const double max_loss = max_loss_to_beat(run, cost, robust, best);
    Run* limited = may_lose_less(run, format, max_loss) ? run.in_format(format) : nullptr;
    if (limited != nullptr && min_loss_within(*limited, run) < max_loss) {
      if (Plan plan = optimum_within(*limited, run, cost, robust, best); beats(run, plan, best)) {
        best = std::move(plan);
      }
    }
  }
  return best;
}

// Then a plan that ignores the formats is likely to be work lost.
bool needs_formats(Run& run, SwitchCost& cost, const Plan& robust) {
  constexpr std::size_t max_exact_conditions = 64;  // with more, that plan gives the gap
  return is_plain(run, robust) && run.uses.size() <= max_exact_conditions &&
         !can_follow(run, best_of_each_segment(run, cost).schedule);
}

}  // namespace

Plan optimal_plan(Run& run, SwitchCost& cost, const Plan& robust) {
  if (needs_formats(run, cost, robust)) {
    return best_of_each_format(run, cost, robust, robust);
  }
  Plan unchecked = bounded_optimum(run, cost, robust);
  if (can_follow(run, unchecked.schedule)) {
    return unchecked;
  }
  Plan best = best_of_each_format(run, cost, robust, unchecked);
  // Where no one format completes, the plan still shows what fits, and its export says what is
  // missing.
  return best.outcome.completed() ? best : unchecked;
}

}  // namespace shardshift
