#include "control/optimal_plan.hpp"

#include <algorithm>
#include <limits>

#include "control/shortest_path.hpp"

namespace shardshift {
namespace {

// The budgets. Segments × choices may not pass the first. With more conditions than the second,
// only shardings within the third's share of the best are listed.
constexpr double path_budget = 2e7;
constexpr std::size_t deeply_listed_conditions = 64;
constexpr double shallow_share = 0.9;

// The regret that the optimum can have in one segment. It cannot pass that of a known plan, less
// what the optimum must lose elsewhere; nor what a switch to the best sharding and back would cost.
double regret_allowance(const Run& run, const SwitchCost& cost, const Plan& known) {
  double allowance = known.regret;
  if (run.has_outages) {
    return allowance;
  }
  const double detour = 2 * cost.most().value;
  if (!run.timed()) {
    // A schedule that beats the best static one switches at least once.
    const bool must_switch =
        !run.scenario.control.baseline && cost.settings().method == SwitchMethod::fixed;
    allowance -= cost.unavoidable().value + (must_switch ? cost.settings().fixed.value : 0);
    return std::min(allowance, detour);
  }
  double fastest = 0;
  double shortest = std::numeric_limits<double>::infinity();
  for (const ConditionUse& use : run.uses) {
    fastest = std::max(fastest, run.rates.best(use.condition).tokens_per_s);
    shortest = std::min(shortest, use.shortest);
  }
  // Where a stall takes at most half of any segment, the rate counts over at least the other half.
  const bool stalls_are_short = detour <= shortest && !run.scenario.control.workload.failures;
  return stalls_are_short ? std::min(allowance, 2 * detour * fastest) : allowance;
}

// Leaves out each sharding that another matches or beats in every condition. Where the cost of a
// switch does not depend on its ends, some optimum uses none of those.
void drop_dominated(Choices& choices, int shardings) {
  std::vector<std::vector<double>> rates(shardings);
  for (std::size_t condition = 0; condition < choices.size(); ++condition) {
    for (const Pace& pace : choices[condition]) {
      rates[pace.sharding].resize(choices.size());
      rates[pace.sharding][condition] = pace.tokens_per_s;
    }
  }
  std::vector<ShardingId> front;
  const auto covers = [&](ShardingId a, ShardingId b) {
    return std::ranges::equal(rates[a], rates[b], std::greater_equal{});
  };
  for (ShardingId sharding = 0; sharding < shardings; ++sharding) {
    if (!rates[sharding].empty() &&
        std::ranges::none_of(front, [&](ShardingId kept) { return covers(kept, sharding); })) {
      std::erase_if(front, [&](ShardingId kept) { return covers(sharding, kept); });
      front.push_back(sharding);
    }
  }
  for (std::vector<Pace>& paces : choices) {
    std::erase_if(
        paces, [&](const Pace& pace) { return !std::ranges::binary_search(front, pace.sharding); });
  }
}

struct Shortlist {
  Choices choices;
  bool whole = true;                // it holds an optimum
  bool whole_at_least_cost = true;  // it would, if every switch cost the least
};

// Keeps the best of each condition, and whatever the known plan runs in it.
void cut_to(std::size_t most, Run& run, const Plan& known, Choices& choices) {
  std::vector<bool> in_known(run.rates.shardings());
  for (const Stay& stay : known.schedule) {
    if (stay.sharding != no_sharding) {
      in_known[stay.sharding] = true;
    }
  }
  for (std::vector<Pace>& paces : choices) {
    std::size_t place = 0;
    std::erase_if(paces,
                  [&](const Pace& pace) { return ++place > most && !in_known[pace.sharding]; });
  }
}

Shortlist shortlist(Run& run, const SwitchCost& cost, const Plan& known) {
  const double allowance = regret_allowance(run, cost, known) + run.ideal * 1e-12;
  const bool shallow = run.uses.size() > deeply_listed_conditions;
  Shortlist list{.choices = Choices(run.rates.conditions())};
  for (const ConditionUse& use : run.uses) {
    const double needed = run.rate_within(use.condition, use.shortest, allowance);
    const double affordable =
        shallow ? shallow_share * run.rates.best(use.condition).tokens_per_s : 0;
    list.whole = list.whole && needed >= affordable;
    list.choices[use.condition] = run.rates.at_least(use.condition, std::max(needed, affordable));
  }
  list.whole_at_least_cost = list.whole;

  const auto most = static_cast<std::size_t>(path_budget / run.size());
  const auto over_budget = [&] {
    return std::ranges::any_of(list.choices,
                               [&](const auto& paces) { return paces.size() > most; });
  };
  const bool dropping_is_exact = !cost.depends_on_layouts() && !run.has_outages;
  if (!shallow && (dropping_is_exact || over_budget())) {
    drop_dominated(list.choices, run.rates.shardings());
    list.whole = list.whole && dropping_is_exact;
    list.whole_at_least_cost = list.whole_at_least_cost && !run.has_outages;
  }
  if (over_budget()) {
    cut_to(most, run, known, list.choices);
    list.whole = list.whole_at_least_cost = false;
  }
  return list;
}

}  // namespace

Plan best_of_each_segment(Run& run, SwitchCost& cost) {
  Schedule schedule;
  for (int segment = 0; segment < run.size(); ++segment) {
    const ConditionId condition = run.segments[segment].condition;
    const Pace best = run.rates.best(condition);
    const bool holds =
        !schedule.empty() &&
        (best.sharding == schedule.back().sharding ||
         (!best.runs() && run.rates.pace(condition, schedule.back().sharding).waits));
    if (!holds) {
      schedule.push_back({segment, best.sharding});
    }
  }
  return plan_of(run, cost, std::move(schedule));
}

Plan optimal_plan(Run& run, SwitchCost& cost, const Plan& robust) {
  Plan best = best_of_each_segment(run, cost);
  const std::optional<Stop> stop = best.outcome.stop;
  if (beats(run, robust, best)) {
    best = robust;
  } else if (stop && !stop->stalled && run.condition_of(stop->segment).returning_gpus == 0) {
    return best;  // nothing fits there
  }

  const Shortlist list = shortlist(run, cost, best);
  std::optional<Path> path = shortest_path(run, cost, list.choices);
  if (path) {
    if (Plan found = plan_of(run, cost, std::move(path->schedule)); beats(run, found, best)) {
      best = std::move(found);
    }
  }
  if (!best.outcome.completed() || (list.whole && (!path || path->priced))) {
    return best;
  }

  if (!list.whole && list.whole_at_least_cost) {
    path = shortest_path(run, cost, list.choices, {.pricing_budget = 0});
  }
  double least_regret = run.timed() || run.has_outages ? 0 : cost.unavoidable().value;
  if (path && list.whole_at_least_cost) {
    least_regret = path->regret;
  }
  const double bound = run.timed() ? run.ideal - least_regret : run.ideal + least_regret;
  best.gap = bound > 0 ? std::max(0.0, best.regret - least_regret) / bound : 0;
  return best;
}

}  // namespace shardshift
