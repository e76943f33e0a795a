#include "control/plan/shortlist.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "control/plan/useful_stays.hpp"

namespace shardshift {
namespace {

// The budgets, in segments × choices: past the first, shardings that another beats everywhere are
// dropped, and past the second, the slower of those that remain.
constexpr double exact_budget = 1e6;
constexpr double path_budget = 2e7;

// A shallow list has only the shardings within this share of the best.
constexpr double shallow_share = 0.9;

// Where nodes fail, segments can be so short that no bound keeps a deep list from holding
// every sharding that fits.
bool lists_deeply(const Run& run) {
  constexpr std::size_t max_conditions = 64;
  constexpr Count max_gpus_over_conditions = 4096;
  Count gpus = 0;
  for (const ConditionUse& use : run.uses) {
    gpus += run.rates.condition(use.condition).workload.gpus;
  }
  const bool has_failures = run.gpus_vary && run.scenario.control.workload.failures;
  return run.uses.size() <= max_conditions && (!has_failures || gpus <= max_gpus_over_conditions);
}

std::set<ShardingId> shardings_in(const Schedule& schedule) {
  std::set<ShardingId> shardings;
  for (const Stay& stay : schedule) {
    shardings.insert(stay.sharding);
  }
  return shardings;
}

// The regret that the optimum can have in one segment. It cannot pass that of a known plan, less
// what the optimum must lose elsewhere; nor what a switch to the best sharding and back would cost.
double regret_allowance(const Run& run, const SwitchCost& cost, const Plan& known) {
  double allowance = known.regret;
  if (run.has_outages) {
    return allowance;
  }
  const double detour = 2 * cost.max_stall().value;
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
    for (const Throughput& throughput : choices[condition]) {
      rates[throughput.sharding].resize(choices.size());
      rates[throughput.sharding][condition] = throughput.tokens_per_s;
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
  for (std::vector<Throughput>& throughputs : choices) {
    std::erase_if(throughputs, [&](const Throughput& throughput) {
      return !std::ranges::binary_search(front, throughput.sharding);
    });
  }
}

// Keeps the best of each condition, and whatever the known plan runs in it.
void truncate_lists(std::size_t most, const Plan& known, Choices& choices) {
  const std::set<ShardingId> in_known = shardings_in(known.schedule);
  for (std::vector<Throughput>& throughputs : choices) {
    std::size_t place = 0;
    std::erase_if(throughputs, [&](const Throughput& throughput) {
      return ++place > most && !in_known.contains(throughput.sharding);
    });
  }
}

// A stay that is slower than static-robust's sharding in each of its segments, by more than the
// switches at its ends could differ, is no part of an optimum. So each sharding that is needed
// reaches this rate in some condition. It is 0 where that argument does not hold.
double rate_to_matter(Run& run, const SwitchCost& cost, const Plan& robust,
                      const ConditionUse& use) {
  if (run.gpus_vary || !robust.outcome.completed() || run.scenario.control.baseline ||
      (run.timed() && cost.depends_on_layouts())) {
    return 0;
  }
  const double held =
      run.rates.throughput(use.condition, robust.schedule.front().sharding).tokens_per_s;
  const Seconds spread = cost.max_stall() - cost.min_switch_stall(Interruption{});
  return 1 / (1 / held + 2 * spread.value / use.shortest);
}

// Adds to a condition's list those of `shardings` that it lacks, where they reach a rate.
void extend(Run& run, ConditionId condition, std::set<ShardingId> shardings,
            double min_tokens_per_s, std::vector<Throughput>& throughputs) {
  for (const Throughput& throughput : throughputs) {
    shardings.erase(throughput.sharding);
  }
  for (const Throughput& throughput : run.rates.among(condition, shardings, min_tokens_per_s)) {
    throughputs.insert(std::ranges::upper_bound(throughputs, throughput.tokens_per_s,
                                                std::greater{}, &Throughput::tokens_per_s),
                       throughput);
  }
}

// Lists each condition down to the rate that the allowance needs. Where that would be most of what
// fits, it lists only what matters there, and then tries what matters in the other conditions. A
// search offers only a few of the shardings that leave GPUs idle, so those are tried everywhere.
Choices deep_choices(Run& run, const SwitchCost& cost, const Plan& robust, double allowance) {
  constexpr double cheaply_listed_share = 0.7;
  const auto needed = [&](const ConditionUse& use) {
    return run.rate_within(use.condition, use.shortest, allowance);
  };
  const auto listed = [&](const ConditionUse& use) {
    const bool cheap =
        needed(use) >= cheaply_listed_share * run.rates.best(use.condition).tokens_per_s;
    return std::max(needed(use), cheap ? 0 : rate_to_matter(run, cost, robust, use));
  };
  Choices choices(run.rates.conditions());
  std::set<ShardingId> pool = shardings_in(robust.schedule);
  std::set<ShardingId> idling = pool;
  for (const ConditionUse& use : run.uses) {
    run.progress.count(&use - run.uses.data(), run.uses.size(), "workloads shortlisted");
    const double matters = rate_to_matter(run, cost, robust, use);
    choices[use.condition] = run.rates.at_least(use.condition, listed(use));
    for (const Throughput& throughput : choices[use.condition]) {
      if (!run.gpus_vary && !faster(matters, throughput.tokens_per_s)) {
        pool.insert(throughput.sharding);
        if (run.rates.first_tuning(throughput.sharding).idle_gpus > 0) {
          idling.insert(throughput.sharding);
        }
      }
    }
  }
  for (const ConditionUse& use : run.uses) {
    extend(run, use.condition, listed(use) > needed(use) ? pool : idling, needed(use),
           choices[use.condition]);
  }
  return choices;
}

Shortlist shallow_list(Run& run, const Plan& robust, double allowance) {
  Shortlist list{.choices = Choices(run.rates.conditions())};
  for (const ConditionUse& use : run.uses) {
    run.progress.count(&use - run.uses.data(), run.uses.size(), "workloads shortlisted");
    const double needed = run.rate_within(use.condition, use.shortest, allowance);
    const double affordable = shallow_share * run.rates.best(use.condition).tokens_per_s;
    list.whole = list.whole_at_least_cost = list.whole && needed >= affordable;
    list.choices[use.condition] = run.rates.at_least(use.condition, std::max(needed, affordable));
    extend(run, use.condition, shardings_in(robust.schedule), needed, list.choices[use.condition]);
  }
  return list;
}

}  // namespace

Shortlist shortlist(Run& run, const SwitchCost& cost, const Plan& known, const Plan& robust) {
  if (std::optional<Choices> useful = choices_for_useful_stays(run, cost, known, robust)) {
    return {.choices = std::move(*useful)};
  }
  const double allowance = regret_allowance(run, cost, known) + run.ideal * 1e-12;
  const bool shallow = !lists_deeply(run);
  Shortlist list = shallow ? shallow_list(run, robust, allowance)
                           : Shortlist{.choices = deep_choices(run, cost, robust, allowance)};

  const auto max_within = [&](double budget) {
    return static_cast<std::size_t>(budget / run.size());
  };
  const auto passes = [&](double budget) {
    return std::ranges::any_of(list.choices, [&](const auto& throughputs) {
      return throughputs.size() > max_within(budget);
    });
  };
  const bool dropping_is_exact = !cost.depends_on_layouts() && !run.has_outages;
  if (!shallow && (dropping_is_exact || passes(exact_budget))) {
    drop_dominated(list.choices, run.rates.shardings());
    list.whole = dropping_is_exact;
    list.whole_at_least_cost = !run.has_outages;
  }
  if (passes(path_budget)) {
    truncate_lists(max_within(path_budget), known, list.choices);
    list.whole = list.whole_at_least_cost = false;
  }
  return list;
}

Choices leading_choices(Run& run, const Plan& robust) {
  // With many conditions, an even sample of their best shardings stands for them all.
  constexpr std::size_t max_leaders = 16;
  const std::size_t step = (run.uses.size() + max_leaders - 1) / max_leaders;
  std::set<ShardingId> leaders = shardings_in(robust.schedule);
  for (std::size_t use = 0; use < run.uses.size(); use += step) {
    leaders.insert(run.rates.best(run.uses[use].condition).sharding);
  }
  Choices choices(run.rates.conditions());
  for (const ConditionUse& use : run.uses) {
    choices[use.condition] = run.rates.among(use.condition, leaders);
  }
  return choices;
}

}  // namespace shardshift
