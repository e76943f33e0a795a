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
Plan bounded_optimum(Run& run, SwitchCost& cost, const Plan& robust) {
  Plan best = best_of_each_segment(run, cost);
  const bool impossible = run.keeps_one_format() && !can_follow(run, best.schedule);
  const std::optional<Stop> stop = best.outcome.stop;
  if (impossible || beats(run, robust, best)) {
    best = robust;
  } else if (stop && !stop->stalled && run.condition_of(stop->segment).returning_gpus == 0) {
    return best;  // nothing fits there
  }

  const Shortlist list = shortlist(run, cost, best, robust);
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

// The optimum of a run within one format, as a plan of the whole run.
Plan optimum_within(Run& limited, Run& run, SwitchCost& cost) {
  SwitchCost limited_cost(limited, cost.settings());
  Plan found = bounded_optimum(limited, limited_cost, static_robust(limited, limited_cost));
  for (Stay& stay : found.schedule) {
    if (stay.sharding != no_sharding) {
      stay.sharding = run.rates.sharding_id(limited.rates.first_tuning(stay.sharding));
    }
  }
  Plan plan = plan_of(run, cost, std::move(found.schedule));
  plan.gap = found.gap;
  return plan;
}

// No schedule within the format has less regret in the whole run than this.
double min_regret_within(const Run& limited, const Run& run) {
  const bool fits = std::ranges::all_of(run.uses, [&](const ConditionUse& use) {
    return limited.rates.best(use.condition).runs() ||
           run.rates.condition(use.condition).returning_gpus > 0;
  });
  if (!fits) {
    return std::numeric_limits<double>::infinity();
  }
  return run.has_outages ? 0 : std::abs(limited.ideal - run.ideal);
}

// It asks only of the condition that weighs most, and a search that is given a floor is quick.
bool may_lose_less(const Run& run, const CheckpointFormat& format, double regret) {
  if (run.has_outages || !std::isfinite(regret)) {
    return true;
  }
  const ConditionUse use = std::ranges::max(
      run.uses, {}, [&](const ConditionUse& each) { return weight_of(run, each); });
  const Throughput best = run.rates.best(use.condition);
  AxisLimits limits = run.scenario.search;
  limits[Axis::zero] = format.stages_among(limits[Axis::zero]);
  return !best.runs() || format.holds(run.rates.sharding(best.sharding).zero) ||
         (!limits[Axis::zero].empty() &&
          best_layout_reaching(run.rates.model_in(use.condition),
                               run.rates.condition(use.condition).workload, limits,
                               run.rate_within(use.condition, use.amount, regret)));
}

}  // namespace

Plan optimal_plan(Run& run, SwitchCost& cost, const Plan& robust) {
  Plan unchecked = bounded_optimum(run, cost, robust);
  if (can_follow(run, unchecked.schedule)) {
    return unchecked;
  }
  Plan best = robust;
  // The format that the run begins in is the likeliest, and its plan can rule out the others.
  const std::span<const CheckpointFormat> all = checkpoint_formats(run.scenario.job.training);
  std::vector<CheckpointFormat> formats(all.begin(), all.end());
  if (const ShardingId first = unchecked.schedule.front().sharding; first != no_sharding) {
    std::ranges::partition(formats, [&](const CheckpointFormat& format) {
      return format.holds(run.rates.sharding(first).zero);
    });
  }
  for (const CheckpointFormat& format : formats) {
    Run* limited = may_lose_less(run, format, best.regret) ? run.in_format(format) : nullptr;
    if (limited != nullptr && min_regret_within(*limited, run) < best.regret) {
      if (Plan plan = optimum_within(*limited, run, cost); beats(run, plan, best)) {
        best = std::move(plan);
      }
    }
  }
  // Where no one format completes, the plan still shows what fits, and its export says what is
  // missing.
  return best.outcome.completed() ? best : unchecked;
}

}  // namespace shardshift
