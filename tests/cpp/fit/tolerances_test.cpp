#include "fit/tolerances.hpp"

#include <deque>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "domain/model/model_presets.hpp"

using namespace shardshift;
using namespace shardshift::fit;
using Catch::Approx;

namespace {

// Runs whose residuals are made up.
struct MadeUp {
  std::deque<MeasuredRun> runs;
  MeasuredAccuracy accuracy;

  MeasuredRun& add(const char* source, bool own_stack) {
    return runs.emplace_back(MeasuredRun{.source = source,
                                         .job = {.model = *find_model("gpt2"),
                                                 .cluster = {.accelerator = {.memory = gib(100)}},
                                                 .training = {.own_stack = own_stack}},
                                         .step_time = {1}});
  }
  void time(const char* source, double error, double network_share, bool own_stack = false) {
    accuracy.timed.push_back({.run = &add(source, own_stack),
                              .held_out = {1 + error},
                              .exposure = {.network_share = network_share}});
  }
  void try_at(double needed_gib, RunStatus status, bool own_stack) {
    add("a", own_stack).status = status;
    accuracy.all.push_back({&runs.back(), {.required = gib(needed_gib), .fits = true}});
  }
};

}  // namespace

TEST_CASE("a source counts once, however many runs it has") {
  GroupedValues values;
  for (int run = 0; run < 100; ++run) {
    values.add("large", 1);
  }
  values.add("small", 2);
  values.add("smaller", 6);
  CHECK(values.typical() == 2);
  CHECK(values.mean() == Approx(3));
  CHECK(values.quantile(0.9) == 6);
}

TEST_CASE("the band holds nine runs in ten, and grows with the network as the errors do") {
  MadeUp made;
  for (int percent = 1; percent <= 20; ++percent) {
    made.time("a", percent / 100.0, 0);
    made.time("b", -percent / 50.0, 0.5);
  }
  const Tolerances found = tolerances_of(made.accuracy);
  CHECK(found.error_bands[0] == Approx(0.185).margin(0.007));
  CHECK(found.network_widening == Approx(2).margin(0.3));
  CHECK(found.own_stack_error == 0);
  CHECK(found.error_bands[2] == found.error_bands[0]);  // no hybrid was measured
}

TEST_CASE("the margin reaches the failures near the limit, and not a stray one far from it") {
  MadeUp made;
  for (int needed = 70; needed < 100; ++needed) {
    made.try_at(needed + 0.5, needed >= 95 || needed == 80 ? RunStatus::oom : RunStatus::ok, false);
    made.try_at(needed + 0.5, needed >= 85 ? RunStatus::oom : RunStatus::ok, true);
  }
  const Tolerances found = tolerances_of(made.accuracy);
  CHECK(found.memory_margin == Approx(0.05));
  CHECK(found.own_stack_memory_margin == Approx(0.15));
}
