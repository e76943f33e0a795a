#include "control/plan/static_plans.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <span>

#include "control/plan/held_grids.hpp"
#include "control/plan/shortest_path.hpp"

namespace shardshift {
namespace {

// Branch and bound over families: the shardings that differ only in what rescaling changes.
class RobustSearch {
 public:
  RobustSearch(Run& run, SwitchCost& cost) : run_(&run), cost_(&cost) {
    std::ranges::copy_if(run.uses, std::back_inserter(must_run_), [&](const ConditionUse& use) {
      return run.rates.condition(use.condition).returning_gpus == 0;
    });
    if (must_run_.empty()) {
      must_run_.push_back(run.uses.front());  // a job has to start before it can wait
    }
    const auto longest = std::ranges::max_element(must_run_, {}, [&](const ConditionUse& use) {
      return run.rates.condition(use.condition).workload.seq;
    });
    std::iter_swap(must_run_.begin(), longest);
    if (!run.timed() && !run.has_outages) {
      unavoidable_ = cost.unavoidable().value;
    }
    best_.regret = std::numeric_limits<double>::infinity();
  }

  Plan of_all() {
    const std::vector<ConditionUse> uses = must_run_;
    for (const ConditionUse& use : uses) {
      consider(run_->rates.best(use.condition).sharding);
    }
    if (run_->gpus_vary) {
      consider_each_family(uses);
    } else {
      consider_each_grid();
    }
    return best_.schedule.empty() ? furthest() : best_;
  }

  Plan of_baseline(const AxisLimits& baseline) {
    const std::vector<Throughput> own =
        run_->rates.adopt(run_->segments[0].condition, sharding_pins(baseline));
    for (const Throughput& throughput : own) {
      start_ = throughput;
      considered_.clear();
      consider(throughput.sharding);
    }
    const ShardingId first = own.empty() ? no_sharding : own.front().sharding;
    return best_.schedule.empty() ? hold(first) : best_;
  }

 private:
  [[nodiscard]] double slack() const { return best_.regret - unavoidable_ + run_->ideal * 1e-12; }
  [[nodiscard]] double min_rate(const ConditionUse& use, double regret_elsewhere) const {
    return run_->rate_within(use.condition, use.amount, slack() - regret_elsewhere);
  }

  // A better family must come close to the best in every condition, so the condition that
  // leaves it the least room can list them all. Where nothing fits, the list is empty.
  void consider_each_family(const std::vector<ConditionUse>& uses) {
    const ConditionUse listing =
        std::ranges::max(uses, {}, [&](const ConditionUse& use) { return weight_of(*run_, use); });
    const std::vector<Throughput> listed =
        run_->rates.at_least(listing.condition, min_rate(listing, 0));
    for (const Throughput& throughput : listed) {
      run_->progress.count(&throughput - listed.data(), listed.size(), "static layouts weighed");
      if (!faster(min_rate(listing, 0), throughput.tokens_per_s)) {
        consider(throughput.sharding);
      }
    }
  }

  // Bounds cost less the less regret they allow, so it looks among the least first.
  void consider_each_grid() {
    constexpr double first_share = 0.01;  // of the run
    constexpr double growth = 3;
    const std::vector<ConditionUse> uses = in_pruning_order(*run_);
    const std::vector<Degrees> degrees = offered_degrees(*run_);
    double done = -1;
    for (double share = first_share; done < slack(); share *= growth) {
      const double reach = share < 1 ? std::min(share * run_->ideal, slack()) : slack();
      const std::vector<HeldGrid> grids = held_grids(*run_, degrees, uses, reach);
      for (const HeldGrid& held : grids) {
        run_->progress.count(&held - grids.data(), grids.size(), "static layouts weighed");
        if (held.regret > done * (1 - rate_resolution) && held.regret <= slack()) {
          consider_shardings(held, uses);
        }
      }
      done = reach;
    }
  }

  // Each condition in turn puts what its shardings really lose in the place of the grid's bound.
  void consider_shardings(const HeldGrid& held, std::span<const ConditionUse> uses) {
    Layout grid = held.grid.degrees.layout(0);
    grid.ep = held.grid.ep;
    grid.etp = held.grid.etp;
    std::map<ShardingId, double> regrets;
    for (std::size_t index = 0; index < held.in_first_uses.size(); ++index) {
      const ConditionUse& use = uses[index];
      const double bounded = held.in_first_uses[index];
      std::map<ShardingId, double> min_rates;
      for (const auto& [sharding, regret] : regrets) {
        min_rates[sharding] = min_rate(use, regret - bounded);
      }
      std::map<ShardingId, double> left;
      for (const Throughput& throughput :
           index == 0 ? run_->rates.matching(use.condition, pin_grid(grid),
                                             min_rate(use, held.regret - bounded))
                      : run_->rates.reaching(use.condition, min_rates)) {
        left[throughput.sharding] =
            (index == 0 ? held.regret : regrets[throughput.sharding]) - bounded +
            run_->regret(use.condition, use.amount, throughput.tokens_per_s);
      }
      regrets = std::move(left);
      if (regrets.empty()) {
        return;
      }
    }
    for (const auto& [sharding, regret] : regrets) {
      consider(sharding);
    }
  }

  std::vector<Throughput> members(ConditionId condition, ShardingId sharding) {
    if (start_ && condition == run_->segments[0].condition) {
      return {*start_};
    }
    if (run_->gpus_vary) {
      return run_->rates.rescalings(condition, sharding);
    }
    const Throughput throughput = run_->rates.throughput(condition, sharding);
    return throughput.runs() ? std::vector{throughput} : std::vector<Throughput>{};
  }

  // A dp that suits one batch may have to be held through another, so each condition gets them all.
  void share_members(ShardingId sharding, Choices& choices) {
    std::set<ShardingId> family;
    for (const ConditionUse& use : run_->uses) {
      const std::vector<Throughput>& known = choices[use.condition];
      for (const Throughput& throughput :
           known.empty() ? members(use.condition, sharding) : known) {
        family.insert(throughput.sharding);
      }
    }
    for (const ConditionUse& use : run_->uses) {
      if (!start_ || use.condition != run_->segments[0].condition) {
        choices[use.condition] = run_->rates.among(use.condition, family);
      }
    }
  }

  bool is_new_family(ShardingId sharding) {
    const Layout held = run_->rates.sharding(sharding);
    return considered_.insert(run_->gpus_vary ? family_of(held) : held).second;
  }

  void consider(ShardingId sharding) {
    if (sharding == no_sharding || !is_new_family(sharding)) {
      return;
    }
    Choices choices(run_->rates.conditions());
    double regret = 0;
    for (auto use = must_run_.begin(); use != must_run_.end(); ++use) {
      const std::vector<Throughput>& throughputs = choices[use->condition] =
          members(use->condition, sharding);
      if (!throughputs.empty()) {
        regret += run_->regret(use->condition, use->amount, throughputs.front().tokens_per_s);
      }
      if (throughputs.empty() || regret > slack()) {
        // What ruled this family out is likely to rule out the next.
        std::iter_swap(must_run_.begin(), use);
        return;
      }
    }
    Schedule schedule{{.sharding = sharding}};
    if (run_->gpus_vary) {
      share_members(sharding, choices);
      auto path = shortest_path(*run_, *cost_, choices, {.switches_only_with_gpus = true});
      if (!path || path->regret > slack() + unavoidable_) {
        return;
      }
      schedule = std::move(path->schedule);
    }
    if (Plan plan = plan_of(*run_, *cost_, std::move(schedule)); beats(*run_, plan, best_)) {
      best_ = std::move(plan);
    }
  }

  Plan hold(ShardingId sharding) { return plan_of(*run_, *cost_, {{.sharding = sharding}}); }

  // Where no sharding completes: of each condition's best, the one that gets furthest when held
  // from the start, and among equals that of the longest sequence.
  Plan furthest() {
    Plan plan = hold(no_sharding);
    std::pair reach{-1, 0};
    for (const ConditionUse& use : run_->uses) {
      const Throughput best = run_->rates.best(use.condition);
      if (!best.runs()) {
        continue;
      }
      Plan held = hold(best.sharding);
      const std::pair its_reach{held.outcome.stop ? held.outcome.stop->segment : run_->size(),
                                run_->rates.condition(use.condition).workload.seq};
      if (its_reach > reach) {
        reach = its_reach;
        plan = std::move(held);
      }
    }
    return plan;
  }

  Run* run_;
  SwitchCost* cost_;
  std::vector<ConditionUse> must_run_;  // the conditions that cannot be waited out
  double unavoidable_ = 0;
  std::optional<Throughput>
      start_;  // the baseline keeps the user's dp on the cluster that it starts on
  std::set<Layout> considered_;
  Plan best_;
};

}  // namespace

Plan static_small(Run& run, SwitchCost& cost, const Plan& optimal) {
  const auto first = std::ranges::find(run.segments, 0, &Segment::phase);
  Throughput best = run.rates.best(first->condition);
  // The optimum may bring a sharding with idle GPUs that only another phase's search offers.
  const Throughput planned = run.rates.throughput(
      first->condition,
      sharding_at(optimal.schedule, static_cast<int>(first - run.segments.begin())));
  if (!run.scenario.control.baseline && planned.runs() &&
      faster(planned.tokens_per_s, best.tokens_per_s)) {
    best = planned;
  }
  return plan_of(run, cost, {{.sharding = best.sharding}});
}

Plan static_robust(Run& run, SwitchCost& cost) {
  RobustSearch search(run, cost);
  const std::optional<AxisLimits>& baseline = run.scenario.control.baseline;
  return baseline ? search.of_baseline(*baseline) : search.of_all();
}

}  // namespace shardshift
