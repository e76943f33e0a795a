#include <array>
#include <numeric>

#include <catch2/catch_test_macros.hpp>

#include "cost/transformer/transformer_model.hpp"
#include "search/search.hpp"
#include "support/random_job.hpp"

using namespace shardshift;

namespace {

double rate_of(const std::optional<Scored>& best) { return best ? best->score.tokens_per_s : 0; }

// Servers of odd sizes and racks, beside the usual ones.
Job job_on_any_nodes(testing::RandomJobs& random) {
  Job job = random.job();
  job.cluster.gpus_per_node = random.one_of({1, 4, 6, 8, 8, 16, 36, 72, 72});
  if (job.cluster.gpus_per_node > max_server_gpus) {
    job.cluster.accelerator = *find_accelerator("gb200");
  }
  return job;
}

std::optional<Scored> best_on(std::string_view model, std::string_view accelerator, int gpus,
                              int seq, const AxisLimits& limits = {}) {
  const Accelerator& gpu = *find_accelerator(accelerator);
  const Job job{.model = *find_model(model),
                .cluster = {.accelerator = gpu, .gpus = gpus, .gpus_per_node = gpu.gpus_per_node}};
  return best_layout(TransformerModel(job), {.seq = seq, .gpus = gpus, .batch_tokens = 1 << 22},
                     limits);
}

}  // namespace

TEST_CASE("one GPU more is never slower") {
  int idling = 0;
  for (int seed = 0; seed < 40; ++seed) {
    testing::RandomJobs random(seed);
    const Job job = job_on_any_nodes(random);
    const int node = job.cluster.gpus_per_node;
    Workload workload = random.workload(job);
    workload.batch_tokens = Count{workload.seq} * random.one_of({7, 60, 128, 250, 1024});
    const TransformerModel model(job);
    const int first = random.one_of({1, 1, 13, 60, 137, 250, 1017});
    double rate = 0;
    for (workload.gpus = first; workload.gpus < first + 18; ++workload.gpus) {
      CAPTURE(seed, job.model.name, workload.seq, node, workload.gpus);
      const std::optional<Scored> best = best_layout(model, workload, {});
      REQUIRE_FALSE(faster(rate, rate_of(best)));
      rate = rate_of(best);
      if (best) {
        const int used = best->layout.used_gpus();
        REQUIRE(used + best->layout.idle_gpus == workload.gpus);
        REQUIRE(launchable_gpus(used, node) == used);
        idling += used < launchable_gpus(workload.gpus, node) ? 1 : 0;
      }
    }
  }
  CHECK(idling > 40);
}

TEST_CASE("a search that starts from earlier ones finds what a first search does") {
  int answered = 0;
  for (int seed = 0; seed < 12; ++seed) {
    testing::RandomJobs random(seed);
    const Job job = job_on_any_nodes(random);
    const TransformerModel used(job);
    const std::array workloads{random.workload(job), random.workload(job)};
    for (int trial = 0; trial < 8; ++trial) {
      Workload workload = workloads[trial % 2];
      workload.gpus = random.one_of({8, 24, 64, 72, 100, 256, 1024, 4096});
      CAPTURE(seed, job.model.name, workload.seq, workload.gpus);
      const double first = rate_of(best_layout(TransformerModel(job), workload, {}));
      const double later =
          rate_of(trial % 3 == 0 ? best_layout_reaching(used, workload, {}, 0.9 * first)
                                 : best_layout(used, workload, {}));
      REQUIRE_FALSE(faster(first, later));
      REQUIRE_FALSE(faster(later, first));
      answered += first > 0 ? 1 : 0;
    }
  }
  CHECK(answered > 40);
}

// With every dp listed, the search bounds each one by itself, and no family as a whole.
TEST_CASE("no dp on any number of servers beats the search") {
  int answered = 0;
  for (int seed = 0; seed < 16; ++seed) {
    testing::RandomJobs random(seed);
    const Job job = job_on_any_nodes(random);
    Workload workload = random.workload(job);
    workload.gpus = random.one_of({7, 23, 72, 100, 150, 230, 301});
    CAPTURE(seed, job.model.name, workload.seq, job.cluster.gpus_per_node, workload.gpus);
    AxisLimits every_dp;
    every_dp[Axis::dp].resize(workload.gpus);
    std::iota(every_dp[Axis::dp].begin(), every_dp[Axis::dp].end(), 1);
    const TransformerModel model(job);
    const double rate = rate_of(best_layout(model, workload, {}));
    REQUIRE_FALSE(faster(rate_of(best_layout(model, workload, every_dp)), rate));
    answered += rate > 0 ? 1 : 0;
  }
  CHECK(answered > 6);
}

TEST_CASE("GPUs past the last whole node are left out, and cost nothing") {
  const Scored whole = best_on("llama-3.1-8b", "h100-sxm", 2040, 8192).value();
  const Scored more = best_on("llama-3.1-8b", "h100-sxm", 2047, 8192).value();
  CHECK(more.score.tokens_per_s == whole.score.tokens_per_s);
  CHECK(more.layout.idle_gpus == whole.layout.idle_gpus + 7);

  const double on_16376 = rate_of(best_on("llama-3.1-405b", "h100-sxm", 16'376, 131'072));
  CHECK(on_16376 > 0);
  CHECK(rate_of(best_on("llama-3.1-405b", "h100-sxm", 16'381, 131'072)) == on_16376);
}

TEST_CASE("a whole rack is as fast as 64 of its GPUs") {
  for (const std::string_view model : {"llama-3.1-70b", "qwen3-30b-a3b", "deepseek-v3"}) {
    CAPTURE(model);
    CHECK_FALSE(faster(rate_of(best_on(model, "gb200", 64, 4096)),
                       rate_of(best_on(model, "gb200", 72, 4096))));
  }
}

TEST_CASE("a layout ends part-way through a node only where the limits call for it") {
  const auto used = [](int gpus, std::initializer_list<std::pair<Axis, int>> pins) {
    AxisLimits limits;
    for (const auto& [axis, value] : pins) {
      limits[axis] = {value};
    }
    return best_on("llama-3.1-8b", "h100-sxm", gpus, 8192, limits).value().layout.used_gpus();
  };
  CHECK(used(100, {}) == 96);
  CHECK(used(100, {{Axis::tp, 4}}) == 96);
  CHECK(used(100, {{Axis::idle_gpus, 0}}) == 100);
  CHECK(used(100, {{Axis::dp, 25}, {Axis::tp, 4}}) == 100);
  CHECK(used(104, {{Axis::dp, 25}, {Axis::tp, 4}}) == 100);
  CHECK(used(12, {{Axis::tp, 4}, {Axis::pp, 3}}) == 12);
}
