// The learning controller beside a plan that trusts the cost model:
//   learning_native faults|sound SCENARIO SEEDS
// What its decisions cost, on the first phase's length or on ever new ones:
//   learning_native known|new SCENARIO OBSERVATIONS
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "../cpp/support/hidden_fault.hpp"
#include "analysis/cost_models.hpp"
#include "api/live/state_file.hpp"
#include "control/learn/job_controller.hpp"
#include "io/scenario/scenario_json.hpp"
#include "search/recommended.hpp"
#include "support/peak_memory.hpp"

using namespace shardshift;

namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Json trials(const Scenario& scenario, int seeds, bool has_fault) {
  Json all = Json::array();
  for (int seed = 1; seed <= seeds; ++seed) {
    const testing::FaultTrial trial = testing::run_with_hidden_fault(scenario, seed, has_fault);
    all.push(Json::object({{"kind", trial.kind},
                           {"factor", trial.factor},
                           {"learning", trial.learning},
                           {"open_loop", trial.open_loop},
                           {"switches", trial.switches}}));
  }
  return all;
}

double search_seconds(const Scenario& scenario) {
  const auto model = make_cost_model(scenario);
  const double start = cpu_seconds();
  int searches = 0;
  // `best_layout` would remember its answer.
  for (; cpu_seconds() - start < 0.2; ++searches) {
    search(model->within_margin(), scenario.phases.front().workload, scenario.search, {.top = 1});
  }
  return (cpu_seconds() - start) / searches;
}

// Each step takes its first prediction, with 2% noise.
Json decisions(const Scenario& scenario, const Json& identity, int count, bool new_lengths) {
  JobController controller(scenario);
  Random random(1, RandomStream::noise);
  const int first_seq = scenario.phases.front().workload.seq;
  Advice advice = controller.observe({.workload = controller.workload_at(first_seq)});
  Count early_kib = 0;
  std::size_t state_bytes = 0;
  const double start = cpu_seconds();
  for (int line = 1; line <= count; ++line) {
    const Seconds step = advice.step_time / advice.slowdown * (1 + 0.02 * random.bell());
    advice = controller.observe(
        {.workload = controller.workload_at(first_seq + (new_lengths ? line : 0)),
         .measured = advice.layout ? std::optional(MeasuredSteps{.steps = 10, .step_time = step})
                                   : std::nullopt});
    if (line % std::max(1, count / 10) == 0) {
      state_bytes = std::max(
          state_bytes, api::write_controller_state(controller.state(), scenario, identity).size());
      early_kib = early_kib > 0 ? early_kib : peak_memory_kib();
    }
  }
  const double each = (cpu_seconds() - start) / count;
  return Json::object({{"decision_seconds", each},
                       {"early_kib", early_kib},
                       {"peak_kib", peak_memory_kib()},
                       {"state_bytes", static_cast<Count>(state_bytes)},
                       {"still_runs", advice.layout.has_value()},
                       {"search_seconds", search_seconds(scenario)}});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("usage: learning_native faults|sound|known|new SCENARIO COUNT\n", stderr);
    return 2;
  }
  const std::string part = argv[1];
  const Json document = Json::parse(argv[2], "scenario");
  const Scenario scenario = read_scenario(Field(document));
  const int count = std::stoi(argv[3]);
  const Json result =
      part == "faults" || part == "sound"
          ? trials(scenario, count, part == "faults")
          : decisions(scenario, api::job_identity(Field(document)), count, part == "new");
  std::puts(result.dump().c_str());
}
