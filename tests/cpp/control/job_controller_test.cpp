#include "control/learn/job_controller.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "base/input_error.hpp"
#include "frameworks/checkpoints.hpp"
#include "io/scenario/scenario_json.hpp"
#include "search/recommended.hpp"
#include "support/hidden_fault.hpp"

using namespace shardshift;
using Catch::Approx;

namespace {

Scenario scenario_of(const std::string& fields) {
  const Json document = Json::parse(R"({"version": 1, )" + fields + "}", "scenario");
  return read_scenario(Field(document));
}

const std::string teaching = R"("cost_model": "teaching")";
const std::string two_nodes = R"("model": "llama-3.1-8b", "cluster": {"gpus": 16},
    "search": {"pp": [1, 2], "cp": [1, 2], "vpp": 1, "micro_batch": [1, 2]})";

// A job that does as it is told, on a cluster that may be slow.
struct FollowingJob {
  explicit FollowingJob(const std::string& fields, ControllerOptions options = {})
      : scenario(scenario_of(fields)),
        terms(scenario),
        truth(terms.model()),
        controller(scenario, options) {}

  void slow(FaultKind kind, double factor) {
    truth = terms.model({terms.kind_of(kind)->terms, factor});
  }

  [[nodiscard]] Score score() const {
    return truth->explain(workload, advice.layout.value()).score;
  }
  [[nodiscard]] double best_rate() const {
    return recommended_layout(*truth, workload, scenario.search).value().score.tokens_per_s;
  }

  const Advice& tell(const Observation& observation) {
    workload = observation.workload;
    advice = controller.observe(observation);
    switches += advice.action == Action::switch_layout ? 1 : 0;
    return advice;
  }
  const Advice& go_to(int seq) { return tell({.workload = controller.workload_at(seq)}); }
  const Advice& run(int lines, Count steps = 20, double times = 1) {
    for (int line = 0; line < lines; ++line) {
      tell({.workload = workload,
            .measured = MeasuredSteps{.steps = steps, .step_time = score().step_time * times}});
    }
    return advice;
  }

  Scenario scenario;
  TimeTerms terms;
  std::unique_ptr<CostModel> truth;
  JobController controller;
  Workload workload;
  Advice advice;
  int switches = -1;  // the first answer does not count
};

}  // namespace

TEST_CASE(
    "a controller starts on the recommended layout, and holds it while steps are as predicted") {
  for (const std::string& fields : {teaching, two_nodes}) {
    FollowingJob job(fields);
    CHECK(job.go_to(8192).action == Action::switch_layout);
    CHECK(job.advice.layout ==
          recommended_layout(*job.truth, job.workload, job.scenario.search).value().layout);
    CHECK(job.advice.step_time.value == Approx(job.score().step_time.value));
    CHECK(job.run(20).reason == AdviceReason::fastest);
    CHECK(job.switches == 0);
    CHECK_FALSE(job.advice.finding);
  }
}

TEST_CASE("a controller finds a slow link, and prices it into a length that it has not run") {
  FollowingJob job(teaching);
  job.slow(FaultKind::in_node, 16);
  const Layout trusted = job.go_to(4096).layout.value();
  job.run(20);
  CHECK(job.advice.layout != trusted);
  CHECK(job.score().tokens_per_s > 0.98 * job.best_rate());
  job.go_to(8192);
  CHECK(job.score().tokens_per_s > 0.98 * job.best_rate());
  CHECK(job.advice.step_time.value == Approx(job.score().step_time.value).epsilon(0.05));
}

TEST_CASE("a controller leaves a layout that a slow network ruins for one far down the ranking") {
  FollowingJob job(
      R"("model": "llama-3.1-8b", "cluster": {"gpus": 16}, "training": {"batch_tokens": "128k"},
      "switch": {"seconds": 10}, "search": {"zero": 1, "pp": [1, 2], "cp": 1, "vpp": 1, "micro_batch": 1})");
  job.slow(FaultKind::inter_node, 20);
  job.go_to(4096);
  REQUIRE(job.score().tokens_per_s < 0.8 * job.best_rate());
  job.run(20);
  CHECK(job.score().tokens_per_s > 0.95 * job.best_rate());
  CHECK(job.advice.finding.value().name == "inter_node");
  CHECK(job.advice.finding.value().factor == Approx(20).epsilon(0.25));
}

TEST_CASE(
    "a controller ignores warm-up, checkpoints and evaluation, and follows a lasting change") {
  FollowingJob job(teaching);
  const Seconds predicted = job.go_to(4096).step_time;
  CHECK(job.run(3, 1, 30).taken == StepsTaken::warm_up);
  for (int round = 0; round < 5; ++round) {
    job.run(10, 1);
    CHECK(job.run(1, 50, 10).taken == StepsTaken::outlier);
    job.run(1, 1);
    CHECK(job.run(4, 1, 0.3).taken == StepsTaken::outlier);
  }
  CHECK(job.switches == 0);
  CHECK(job.advice.step_time.value == Approx(predicted.value));

  job.slow(FaultKind::in_node, 16);
  CHECK(job.run(3).taken == StepsTaken::lasting_change);
  job.run(30);
  CHECK(job.switches > 0);
  CHECK(job.score().tokens_per_s > 0.98 * job.best_rate());
}

TEST_CASE("a controller switches only once the gain covers the cost") {
  FollowingJob job(teaching + R"(, "switch": {"seconds": 100})");
  job.go_to(16384);
  job.run(2);
  CHECK(job.go_to(2048).reason == AdviceReason::costs_too_much);
  const double gain = 1 - 1 / job.advice.alternative.value().speedup;
  Seconds waited;
  for (; job.advice.action == Action::stay && waited.value < 1e4; job.run(1, 500)) {
    waited += job.score().step_time * 500;
  }
  CHECK(waited.value * gain == Approx(100).epsilon(0.15));
}

TEST_CASE("a controller that is told what is left switches at once, or never") {
  for (const double seconds : {10.0, 1e4}) {
    const std::string fields = teaching + R"(, "switch": {"seconds": 100}, "phases": [
        {"seq": 16384, "seconds": 1e4}, {"seq": 2048, "seconds": )" +
                               std::to_string(seconds) + "}]";
    FollowingJob told(fields, {.knows_phases = true});
    told.go_to(16384);
    CHECK((told.go_to(2048).action == Action::switch_layout) == (seconds > 100));

    FollowingJob counting(fields);
    counting.go_to(16384);
    counting.tell(
        {.workload = counting.scenario.workload_at(2048), .remaining_steps = seconds * 100});
    CHECK((counting.advice.action == Action::switch_layout) == (seconds > 100));
  }
}

TEST_CASE(
    "a controller that knows the phases starts on a layout that lasts, where switches are dear") {
  const std::string fields = teaching + R"(, "switch": {"seconds": 1000},
      "phases": [{"seq": 1024, "seconds": 100}, {"seq": 16384, "seconds": 100}])";
  for (const bool knows_phases : {false, true}) {
    FollowingJob job(fields, {.knows_phases = knows_phases});
    job.go_to(1024);
    job.go_to(16384);
    CHECK(job.switches == (knows_phases ? 0 : 1));
  }
}

TEST_CASE("a controller offers nothing that needs as much as a layout that ran out of memory") {
  for (const std::string& fields : {teaching, two_nodes}) {
    FollowingJob job(fields);
    job.go_to(8192);
    const Bytes failed = job.score().required_memory;
    CHECK(job.tell({.workload = job.workload, .out_of_memory = true}).reason ==
          AdviceReason::out_of_memory);
    for (const int seq : {8192, 4096, 16384, 8192}) {
      job.go_to(seq);
      job.run(2, 100, 3);
      CHECK(job.score().required_memory < failed);
    }
  }
  FollowingJob job(teaching);
  for (job.go_to(8192); job.advice.layout && job.switches < 20;) {
    job.tell({.workload = job.workload, .out_of_memory = true});
  }
  CHECK(job.advice.action == Action::none);
  CHECK(job.go_to(512).action == Action::switch_layout);
}

TEST_CASE("a controller follows the GPUs and the batch, within what its checkpoints can load") {
  FollowingJob job(
      R"("model": "llama-3.1-8b", "cluster": {"gpus": 16}, "training": {"framework": "deepspeed"})");
  const Layout first = job.go_to(4096).layout.value();
  job.run(2);
  CHECK(job.tell({.workload = {4096, 8, 1 << 21}}).reason == AdviceReason::cannot_run);
  CHECK(job.advice.layout.value().used_gpus() <= 8);
  CHECK(job.advice.layout.value().global_batch == Approx(512).epsilon(0.05));
  Layout held = first;
  for (const int seq : {4096, 65536, 131072}) {
    if (job.go_to(seq).layout) {
      CHECK(can_resume(job.scenario.job.training, held, job.advice.layout.value()));
      held = job.advice.layout.value();
    }
  }
}

TEST_CASE("a controller keeps a baseline that is worth keeping, and no other") {
  const auto first_answer = [](const std::string& fields) {
    return FollowingJob(teaching + fields).go_to(1024);
  };
  const Layout best = first_answer("").layout.value();
  const std::string own = R"(, "baseline": {"tp": )" + std::to_string(best.tp) + R"(, "pp": )" +
                          std::to_string(best.pp) + "}";
  CHECK(first_answer(own).action == Action::stay);
  const std::string poor = R"(, "baseline": {"tp": 8, "pp": 1}, "switch": {"seconds": )";
  CHECK(first_answer(poor + "60}").layout == best);
  CHECK(first_answer(poor + "1e7}").reason == AdviceReason::costs_too_much);
  CHECK(first_answer(R"(, "baseline": {"tp": 1, "pp": 1})").reason == AdviceReason::cannot_run);
}

TEST_CASE("noise does not make a controller swap between two layouts that it has timed") {
  Scenario scenario = scenario_of(teaching + R"(, "switch": {"seconds": 5})");
  const TimeTerms terms(scenario);
  const auto faulty = terms.model({terms.kind_of(FaultKind::in_node)->terms, 16});
  Plans truth(*faulty, scenario);
  for (int seed = 1; seed <= 3; ++seed) {
    scenario.control.controller.seed = seed;
    CHECK(run_learning(truth).outcome.switches <= 3 * truth.optimal.outcome.switches);
  }
}

TEST_CASE("a measurement of no layout is refused") {
  FollowingJob job(teaching);
  CHECK_THROWS_AS(job.tell({.workload = job.controller.workload_at(1024), .out_of_memory = true}),
                  InputError);
  CHECK(job.go_to(1024).reason == AdviceReason::start);
}

TEST_CASE("a controller that is restored at every line decides as one that never stopped") {
  FollowingJob job(teaching + R"(, "switch": {"seconds": 0.5})");
  job.slow(FaultKind::compute, 3);
  Random random(7, RandomStream::noise);
  job.go_to(1024);
  for (int line = 0; line < 120; ++line) {
    if (line == 60) {
      job.slow(FaultKind::inter_node, 12);
    }
    const double chance = random.uniform();
    const Observation observation{
        .workload = chance < 0.4 ? job.scenario.workload_at(1000 + static_cast<int>(chance * 9000))
                                 : job.workload,
        .measured = MeasuredSteps{.steps = 30,
                                  .step_time = job.score().step_time *
                                               (chance > 0.95 ? 5 : 1 + 0.02 * random.bell())},
        .out_of_memory = line == 90};
    const ControllerState state = job.controller.state();
    const Advice restored = JobController(job.scenario, {}, state).observe(observation);
    job.tell(observation);
    REQUIRE(restored.layout == job.advice.layout);
    REQUIRE(restored.reason == job.advice.reason);
    REQUIRE(restored.step_time == job.advice.step_time);
    REQUIRE(std::ssize(state.steps.readings) <= StepRecord::max_readings);
  }
  CHECK(job.switches > 2);
}

TEST_CASE("with a hidden fault, the learning controller stays near the optimum that knows of it") {
  for (const std::string& fields : {teaching, two_nodes + R"(, "training": {"batch_tokens": "256k"},
                  "phases": [{"seq": 4096, "tokens": 1e10}, {"seq": 32768, "tokens": 1e10}])"}) {
    const Scenario scenario = scenario_of(fields + R"(, "controller": {"noise": 0.02})");
    constexpr int seeds = 8;
    double learning = 0;
    double open_loop = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
      const testing::FaultTrial trial = testing::run_with_hidden_fault(scenario, seed, true);
      learning += trial.learning / seeds;
      open_loop += trial.open_loop / seeds;
    }
    CHECK(learning < 0.05);
    CHECK(learning < open_loop);
    CHECK(testing::run_with_hidden_fault(scenario, 1, false).learning < 0.01);
  }
}

TEST_CASE("a measured peak above its prediction widens the controller's margin, as a plan's") {
  Scenario scenario = scenario_of(two_nodes);
  const Workload workload = scenario.workload_at(8192);
  const auto plain = TimeTerms(scenario).model();
  const Scored best = recommended_layout(*plain, workload, scenario.search).value();
  MeasuredRun run{.job = scenario.job, .workload = workload, .layout = best.layout};
  run.step_time = best.score.step_time;
  run.peak_memory = 2 * best.score.required_memory;
  run.memory_kind = MemoryKind::allocated;
  scenario.calibration.runs = {run};

  const Bytes safe = 0.65 * plain->capacity();  // the widest margin
  REQUIRE(best.score.required_memory > safe);
  const Layout advised = JobController(scenario).observe({.workload = workload}).layout.value();
  CHECK(plain->explain(workload, advised).score.required_memory <= safe);
}
