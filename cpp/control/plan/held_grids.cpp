#include "control/plan/held_grids.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <tuple>

namespace shardshift {

double weight_of(const Run& run, const ConditionUse& use) {
  const double best = run.rates.best(use.condition).tokens_per_s;
  return best == 0 ? std::numeric_limits<double>::infinity()
                   : use.amount * (run.timed() ? best : 1 / best);
}

std::vector<ConditionUse> in_pruning_order(const Run& run) {
  // A layout loses the most at the shortest and the longest sequences, so they take turns.
  std::multimap<int, ConditionUse> by_length;
  for (const ConditionUse& use : run.uses) {
    by_length.emplace(run.rates.condition(use.condition).workload.seq, use);
  }
  std::vector<ConditionUse> uses;
  while (!by_length.empty()) {
    uses.push_back(
        by_length.extract(uses.size() % 2 == 0 ? std::prev(by_length.end()) : by_length.begin())
            .mapped());
  }
  // Before them goes the one that weighs most.
  const auto longest = std::ranges::max_element(
      uses, {}, [&](const ConditionUse& use) { return weight_of(run, use); });
  std::rotate(uses.begin(), longest, longest + 1);
  return uses;
}

// The degrees that leave nodes idle depend on the batch, so those of many workloads are gathered.
std::vector<Degrees> offered_degrees(const Run& run) {
  constexpr std::size_t max_workloads = 16;
  // In the order in which a scorer shares the most.
  const auto before = [](const Degrees& a, const Degrees& b) {
    return std::tie(a.tp, a.cp, a.pp, a.dp) < std::tie(b.tp, b.cp, b.pp, b.dp);
  };
  std::set<Degrees, decltype(before)> all;
  const auto add = [&](const std::vector<Degrees>& offered) {
    all.insert(offered.begin(), offered.end());
  };
  const std::size_t step = (run.uses.size() + max_workloads - 1) / max_workloads;
  for (std::size_t use = 0; use < run.uses.size(); use += step) {
    const LayoutSpace space(run.model, run.rates.condition(run.uses[use].condition).workload,
                            run.scenario.search);
    if (use == 0) {
      add(space.full_degrees());
    }
    add(space.idle_degrees());
  }
  for (const ConditionUse& use : run.uses) {
    if (const Throughput best = run.rates.best(use.condition); best.runs()) {
      all.insert(Degrees::of(run.rates.sharding(best.sharding)));
    }
  }
  return {all.begin(), all.end()};
}

std::vector<HeldGrid> held_grids(const Run& run, std::span<const Degrees> degrees,
                                 std::span<const ConditionUse> uses, double max_regret) {
  constexpr std::size_t max_parts = 64;
  std::vector<HeldGrid> all;
  for (const ConditionUse& use : uses) {
    const Workload workload = run.rates.condition(use.condition).workload;
    const LayoutSpace space(run.model, workload, run.scenario.search);
    const auto scorer = run.rates.model_in(use.condition).scorer(workload);
    GridBounds bounds(run.rates.model_in(use.condition), workload, space, *scorer);
    const double best = run.rates.best(use.condition).tokens_per_s;
    const auto min_rate = [&](double regret) {
      return run.rate_within(use.condition, use.amount, max_regret - regret) *
             (1 - rate_resolution);
    };
    const auto stays_in = [&](HeldGrid& held) {
      const double floor = min_rate(held.regret);
      const double rate = best > 0 && space.check(held.grid.degrees) == Rejection::none
                              ? std::min(best, bounds.bound(held.grid, floor))
                              : 0;
      const double regret = run.regret(use.condition, use.amount, rate);
      held.regret += regret;
      if (rate > 0 && rate >= floor && held.in_first_uses.size() < max_parts) {
        held.in_first_uses.push_back(regret);
      }
      return rate > 0 && rate >= floor;
    };
    std::vector<HeldGrid> kept;
    for (const Degrees& each : &use == uses.data() ? degrees : degrees.first(0)) {
      if (space.check(each) == Rejection::none) {
        bounds.each_grid(each, min_rate(0), [&](const BoundedGrid& grid) {
          if (HeldGrid held{grid}; each.dp % grid.dp_unit() == 0 && stays_in(held)) {
            kept.push_back(std::move(held));
          }
        });
      }
    }
    for (HeldGrid& held : all) {
      if (stays_in(held)) {
        kept.push_back(std::move(held));
      }
    }
    all = std::move(kept);
    if (all.empty()) {
      break;
    }
  }
  std::ranges::sort(all, {}, [](const HeldGrid& held) {
    const Degrees& own = held.grid.degrees;
    return std::tuple(held.regret, -own.dp, own.tp, own.pp, own.cp, held.grid.ep, held.grid.etp);
  });
  return all;
}

}  // namespace shardshift
