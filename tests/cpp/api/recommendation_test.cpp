#include <algorithm>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "base/text.hpp"
#include "support/engine_call.hpp"

using namespace shardshift;
using namespace shardshift::testing;
using Catch::Approx;

namespace {

// Llama 3.1 8B at 8K tokens.
std::string one_phase(int gpus, std::string_view margin, std::string_view more = "") {
  return fill(
      R"("scenario": {"version": 1, "cluster": {"gpus": {}}, "training": {"memory_margin": {}},
                  "phases": [{"seq": 8192, "tokens": 1e10}]{}})",
      {std::to_string(gpus), margin, more});
}

Reply ask(std::string_view command, std::string_view scenario, std::string_view more = "") {
  return {command, fill("{{}{}}", {scenario, more})};
}

std::string layout_text(const Field& result) { return result["layout"].copy().dump(); }

}  // namespace

TEST_CASE("every answer takes the fastest safe layout, and says what the margin costs") {
  const std::string scenario = one_phase(8, "0.4");
  const Reply plan = ask("plan", scenario);
  const Field pick = plan["phases"].at(0)["adaptive"];
  REQUIRE(pick["safe"].flag());

  const Reply found = ask("search", scenario, R"(, "phase": 0)");
  const std::vector<Field> layouts = found["layouts"].items(100'000);
  REQUIRE_FALSE(layouts.front()["safe"].flag());
  const auto safe =
      std::ranges::find_if(layouts, [](const Field& row) { return row["safe"].flag(); });
  CHECK(layout_text(*safe) == layout_text(pick));
  CHECK(number_of(plan["recommendation"]["margin_cost"]) ==
        Approx(1 - number_of(pick["tokens_per_s"]) / number_of(layouts.front()["tokens_per_s"])));
  CHECK(plan["recommendation"]["margin_text"].text().contains("That costs"));
  CHECK(plan["recommendation"]["warning"].is_null());

  CHECK(ask("explain", scenario, R"(, "phase": 0, "layout": {})")["layout"].copy().dump() ==
        layout_text(pick));
  CHECK(layout_text(ask("export", scenario)["phases"].at(0)) == layout_text(pick));
  int recommended = 0;
  const Reply table = ask("layouts", scenario, R"(, "phase": 0, "limit": 500)");
  for (const Field& row : table["rows"].items(500)) {
    recommended += row["recommended"].flag() && layout_text(row) == layout_text(pick) ? 1 : 0;
    CHECK((row["safe"].flag() || !row["tie"].flag()));
  }
  CHECK(recommended == 1);
  CHECK(
      ask("explain", scenario, R"(, "phase": 0, "layout": )" + layout_text(layouts.front()))["why"]
          .text()
          .contains("passes it over"));
}

TEST_CASE("with no margin the plan takes the fastest that fits, as the teaching formula does") {
  const std::string scenario = one_phase(8, "0");
  CHECK(layout_text(ask("plan", scenario)["phases"].at(0)["adaptive"]) ==
        layout_text(ask("search", scenario, R"(, "phase": 0, "top": 1)")["layouts"].at(0)));
  const Reply teaching =
      ask("search", R"("scenario": {"version": 1, "cost_model": "teaching"})", R"(, "phase": 0)");
  for (const Field& row : teaching["layouts"].items(1000)) {
    CHECK(row["safe"].flag());
  }
}

TEST_CASE("only a phase with no safe layout falls back, with a warning") {
  const std::string scenario = R"("scenario": {"version": 1, "cluster": {"gpus": 8},
      "training": {"memory_margin": 0.5},
      "phases": [{"seq": 4096, "tokens": 1e9}, {"seq": 262144, "tokens": 1e9}]})";
  const Reply plan = ask("plan", scenario);
  CHECK(plan["totals"]["adaptive"]["completed"].flag());
  CHECK(plan["phases"].at(0)["adaptive"]["safe"].flag());
  CHECK(plan["phases"].at(1)["adaptive"]["fits"].flag());
  CHECK_FALSE(plan["phases"].at(1)["adaptive"]["safe"].flag());
  CHECK(plan["recommendation"]["warning"].text().starts_with("At 262,144 tokens, no layout keeps"));
  const Reply sizing = ask("sizing", scenario, R"(, "most_gpus": 16)");
  CHECK(number_of(sizing["curves"].at(0)["fewest_that_fit"]["gpus"]) <= 8);
  CHECK(number_of(sizing["curves"].at(0)["fewest_safe_gpus"]) > 8);
}

TEST_CASE("your own layout runs as it stands, though it is neither safe nor plain") {
  const Reply plan = ask("plan", one_phase(12, "0.5", R"(, "plain_layouts": true,
      "baseline": {"dp": 8, "tp": 1, "pp": 1, "zero": 1})"));
  const Field held = plan["phases"].at(0)["static_robust"];
  CHECK(plan["yours"]["totals"]["completed"].flag());
  CHECK(held["fits"].flag());
  CHECK_FALSE(held["lacks_margin"].flag());
  CHECK_FALSE(held["safe"].flag());
}

TEST_CASE("the plain layout beside an odd pick is the one that a plain plan takes") {
  int odd = 0;
  for (const int gpus : {24, 40, 48, 96, 192}) {
    CAPTURE(gpus);
    const Reply plan = ask("plan", one_phase(gpus, "0.07"));
    if (!plan["recommendation"]["can_be_plain"].flag()) {
      continue;
    }
    ++odd;
    const Field beside = plan["recommendation"]["plain"].at(0);
    const Reply plain = ask("plan", one_phase(gpus, "0.07", R"(, "plain_layouts": true)"));
    const Field pick = plain["phases"].at(0)["adaptive"];
    CHECK(layout_text(pick) == layout_text(beside["result"]));
    CHECK(number_of(pick["layout"]["idle_gpus"]) == 0);
    CHECK(number_of(pick["layout"]["global_batch"]) == 512);
    CHECK(number_of(beside["loss"]) >= 0);
    CHECK(plan["recommendation"]["plain_text"].text().contains(pick["label"].text()));
  }
  CHECK(odd >= 2);
}

TEST_CASE("the layers lie on the stages as the layout says, and their shares sum to one") {
  const Reply drawn =
      ask("layers", R"("scenario": {"version": 1, "model": "qwen3.5-9b"})",
          R"(, "seq": 262144, "layout": {"pp": 2, "vpp": 2, "stage_layers": [16, 16]})");
  const std::vector<Field> layers = drawn["layers"].items(100);
  REQUIRE(layers.size() == 32);
  CHECK(std::ranges::count(layers, 1,
                           [](const Field& layer) { return number_of(layer["stage"]); }) == 16);
  CHECK(number_of(layers.front()["chunk"]) == 0);
  CHECK(number_of(layers.back()["chunk"]) == 3);
  const auto first_block = [&](int layer) {
    return drawn["kinds"].at(layers[layer]["kind"].integer(0, 9))["blocks"].at(0)["name"].text();
  };
  CHECK(first_block(2) == "gated_delta_net");
  CHECK(first_block(3) == "attention");
  CHECK(number_of(layers[3]["time_share"]) > 2 * number_of(layers[2]["time_share"]));
  CHECK(number_of(drawn["stage_time_shares"].at(0)) + number_of(drawn["stage_time_shares"].at(1)) ==
        Approx(1));
}

TEST_CASE("a node that returns forces no switch") {
  const Reply run = ask("simulate", R"("scenario": {"version": 1, "cost_model": "teaching",
      "phases": [{"seq": 1024, "seconds": 10000}], "switch": {"seconds": 1},
      "workload": {"failures": {"events": [{"at_seconds": 1000, "down_seconds": 4000}]}}}, "timeline": true)");
  const std::string report = run["timeline"].copy().dump();
  CHECK(report.contains(R"("forced":true)"));
  CHECK(report.contains(R"("forced":false)"));
  CHECK_FALSE(report.contains("cannot run"));
}
