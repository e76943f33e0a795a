#include <limits>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "control/plan/break_even.hpp"
#include "control/plan/shortest_path.hpp"
#include "cost/transformer/transformer_model.hpp"
#include "support/random_job.hpp"
#include "support/random_run.hpp"

using namespace shardshift;
using namespace shardshift::testing;
using Catch::Approx;

namespace {

const std::vector<std::pair<int, double>> six_phases{{512, 3600},  {1024, 3600}, {2048, 3600},
                                                     {4096, 3600}, {8192, 3600}, {16384, 3600}};

// Replays every schedule there is. A job may go on waiting in its sharding, but not switch to wait.
double brute_force_regret(Plans& plans, Schedule schedule = {}, int segment = 0) {
  Run& run = plans.run;
  if (segment == run.size()) {
    return plan_of(run, plans.cost, schedule).regret;
  }
  const ConditionId condition = run.segments[segment].condition;
  double least = std::numeric_limits<double>::infinity();
  if (segment > 0 && run.rates.throughput(condition, schedule.back().sharding).goes_on()) {
    least = brute_force_regret(plans, schedule, segment + 1);
  }
  // Static-robust may bring a sharding with GPUs left over, which no search offers.
  std::set<ShardingId> offered;
  for (const Stay& stay : plans.robust.schedule) {
    offered.insert(stay.sharding);
  }
  for (const Throughput& throughput : run.rates.at_least(condition, 0)) {
    offered.insert(throughput.sharding);
  }
  for (const Throughput& throughput : run.rates.among(condition, offered)) {
    if (segment == 0 || throughput.sharding != schedule.back().sharding) {
      Schedule longer = schedule;
      longer.push_back({segment, throughput.sharding});
      least = std::min(least, brute_force_regret(plans, longer, segment + 1));
    }
  }
  return least;
}

}  // namespace

TEST_CASE("the optimal schedule equals brute force") {
  RandomRuns runs(1);
  int skips = 0;
  int switches = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Taught taught(runs.next());
    Plans& plans = taught.plans;
    const double least = brute_force_regret(plans);
    CAPTURE(trial);
    REQUIRE(plans.optimal.outcome.completed() == std::isfinite(least));
    REQUIRE(plans.optimal.gap == 0);
    if (std::isfinite(least)) {
      REQUIRE(plans.optimal.regret == Approx(least).margin(plans.run.ideal * 1e-11));
      REQUIRE(plans.cost.min_regret_ahead().front() <= least + plans.run.ideal * 1e-11);
      switches += plans.optimal.outcome.switches > 0 ? 1 : 0;
      const ShardingId best = plans.run.rates.best(plans.run.segments[0].condition).sharding;
      skips += plans.optimal.schedule[0].sharding != best ? 1 : 0;
    }
  }
  CHECK(switches > 50);
  CHECK(skips > 15);
}

TEST_CASE("no policy that completes beats the optimum") {
  RandomRuns runs(2);
  for (int trial = 0; trial < 400; ++trial) {
    Taught taught(runs.next());
    const Outcome& optimum = taught.plans.optimal.outcome;
    for (const Policy& policy : policies()) {
      const Outcome outcome = simulate(taught.plans, policy);
      CAPTURE(trial, policy.name);
      if (outcome.completed()) {
        REQUIRE(optimum.completed());
        REQUIRE(outcome.tokens_per_s() <= optimum.tokens_per_s() * (1 + 1e-11));
      }
    }
  }
}

TEST_CASE("with free switches the optimum is each phase's best, and the teaching figures stand") {
  Taught timed(teaching_scenario(PhaseUnit::seconds, six_phases));
  Plans& plans = timed.plans;
  for (int phase = 0; phase < 6; ++phase) {
    CHECK(sharding_at(plans.optimal.schedule, phase) == plans.run.rates.best(phase).sharding);
  }
  CHECK(degrees_label(plans.run.rates.sharding(plans.robust.schedule[0].sharding)) ==
        "dp 4 · tp 8 · pp 2");
  CHECK(*speedup(plans.optimal.outcome, plans.robust.outcome) == Approx(2.62).margin(0.005));
  CHECK(plans.small.outcome.stop->segment == 1);

  Taught counted(teaching_scenario(PhaseUnit::tokens, six_phases));
  CHECK(*speedup(counted.plans.optimal.outcome, counted.plans.robust.outcome) ==
        Approx(7.78).margin(0.005));
}

TEST_CASE("with a ruinous switch cost the optimum is static-robust") {
  for (const PhaseUnit unit : {PhaseUnit::tokens, PhaseUnit::seconds}) {
    Scenario scenario = teaching_scenario(unit, six_phases);
    scenario.control.switching.fixed = {1e7};
    Taught taught(scenario);
    CHECK(taught.plans.optimal.outcome.switches == 0);
    CHECK(taught.plans.optimal.schedule[0].sharding == taught.plans.robust.schedule[0].sharding);
  }
}

TEST_CASE("the optimum skips a switch that does not pay, by switching early") {
  Scenario scenario =
      teaching_scenario(PhaseUnit::tokens, {{512, 1e10}, {1024, 1e6}, {4096, 1e10}});
  scenario.control.switching.fixed = {60};
  Taught taught(scenario);
  const Schedule& schedule = taught.plans.optimal.schedule;
  REQUIRE(schedule.size() == 2);
  CHECK(schedule[1].segment == 1);
  CHECK(schedule[1].sharding == taught.plans.run.rates.best(2).sharding);
}

TEST_CASE("switching wins just below the break-even cost, and staying put just above it") {
  RandomRuns runs(3);
  int checked = 0;
  int with_varying_gpus = 0;
  for (int trial = 0; trial < 600; ++trial) {
    Taught taught(runs.next());
    Plans& plans = taught.plans;
    if (plans.break_even.value_or(Seconds{}).value == 0) {
      continue;
    }
    const auto pays_at = [&](double share) {
      const auto [held, best] =
          plans_at_fixed_cost(plans.run, *plans.break_even * share, plans.robust);
      return best.outcome.completed() && best.regret < held.regret - plans.run.ideal * 1e-12;
    };
    CAPTURE(trial);
    ++checked;
    with_varying_gpus += plans.run.gpus_vary ? 1 : 0;
    REQUIRE(pays_at(0.999));
    REQUIRE_FALSE(pays_at(1.001));
  }
  CHECK(checked > 100);
  CHECK(with_varying_gpus > 30);
}

TEST_CASE("static-robust can start wherever the optimum can") {
  RandomRuns runs(6);
  for (int trial = 0; trial < 200; ++trial) {
    Scenario scenario = runs.next();
    scenario.control.workload.failures = Failures{.events = {{.at = {runs.one_of({5.0, 110.0})}}}};
    Taught taught(scenario);
    CAPTURE(trial);
    REQUIRE((taught.plans.robust.outcome.time.value > 0) ==
            (taught.plans.optimal.outcome.time.value > 0));
  }
}

TEST_CASE("under the transformer model, pruning loses neither the optimum nor static-robust") {
  RandomJobs jobs(4);
  int completed = 0;
  for (int trial = 0; trial < 24; ++trial) {
    Scenario scenario{.job = jobs.job()};
    scenario.job.cluster.gpus = jobs.one_of({8, 12, 16});
    scenario.search[Axis::micro_batch] = {1, 2};
    scenario.search[Axis::vpp] = {1};
    for (int phase = 0; phase < 3; ++phase) {
      scenario.phases.push_back({jobs.workload(scenario.job), jobs.one_of({3e6, 1e8, 1e9})});
    }
    const bool free = trial % 3 == 0;
    scenario.control.switching.method =
        free ? SwitchMethod::fixed : jobs.one_of({SwitchMethod::restart, SwitchMethod::reshard});
    const TransformerModel model(scenario.job);
    Plans plans(model, scenario, Plans::BreakEven::find);
    Run& run = plans.run;
    CAPTURE(trial);

    Choices everything(run.rates.conditions());
    for (const ConditionUse& use : run.uses) {
      everything[use.condition] = run.rates.at_least(use.condition, 0);
    }
    const std::optional<Path> path = shortest_path(run, plans.cost, everything);
    REQUIRE(path.has_value() == plans.optimal.outcome.completed());
    if (!path) {
      continue;
    }
    ++completed;
    const double rounding = run.ideal * 1e-10;
    REQUIRE(plans.optimal.regret <= path->regret + rounding);
    REQUIRE(plans.optimal.regret <= std::min(plans.robust.regret, plans.small.regret) + rounding);
    REQUIRE((!free || plans.optimal.regret <= rounding));
    for (const Throughput& throughput : everything[0]) {
      REQUIRE(plans.robust.regret <=
              plan_of(run, plans.cost, {{0, throughput.sharding}}).regret + rounding);
    }
  }
  CHECK(completed > 8);
}

TEST_CASE("over a long curriculum, the optimum and the break-even are those of all shardings") {
  RandomJobs jobs(5);
  int switching = 0;
  for (int trial = 0; trial < 12; ++trial) {
    Scenario scenario{.job = jobs.job()};
    scenario.job.cluster.gpus = jobs.one_of({8, 16});
    scenario.job.training.batch_tokens = 1 << 20;
    scenario.search[Axis::micro_batch] = {1, 2};
    scenario.search[Axis::vpp] = {1};
    scenario.search[Axis::idle_gpus] = {0};
    for (const int seq : {512, 1024, 2048, 3072, 4096, 8192, 12288, 16384, 32768}) {
      scenario.phases.push_back({scenario.workload_at(seq), jobs.one_of({1e8, 1e9})});
    }
    const TransformerModel model(scenario.job);
    Plans plans(model, scenario, Plans::BreakEven::find);
    if (plans.break_even.value_or(Seconds{}).value == 0) {
      continue;
    }
    ++switching;
    Run& run = plans.run;
    std::vector<Plan> found;
    for (const double share : {0.2, 0.999, 1.001}) {
      found.push_back(plans_at_fixed_cost(run, *plans.break_even * share, plans.robust).optimal);
    }
    Choices everything(run.rates.conditions());
    for (const ConditionUse& use : run.uses) {
      everything[use.condition] = run.rates.at_least(use.condition, 0);
    }
    const Plan* plan = found.data();
    for (const double share : {0.2, 0.999, 1.001}) {
      SwitchCost cost(run, fixed_switch(*plans.break_even * share));
      const Path path = *shortest_path(run, cost, everything);
      CAPTURE(trial, share);
      REQUIRE((plan++)->regret == Approx(path.regret).margin(run.ideal * 1e-10));
      REQUIRE((path.schedule.size() > 1) == (share < 1));
    }
  }
  CHECK(switching > 3);
}
