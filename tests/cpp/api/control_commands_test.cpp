#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.hpp"
#include "support/engine_call.hpp"

using namespace shardshift;
using namespace shardshift::testing;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

namespace {

Reply taught(std::string_view command, std::string_view members, std::string_view options = "") {
  return {command, fill(R"({"scenario": {"version": 1, "cost_model": "teaching", {}}, {}})",
                        {members, options})};
}

// A small real model, which is quick to plan.
Reply real(std::string_view command, std::string_view members, std::string_view options = "") {
  return {command, fill(R"({"scenario": {"version": 1, "cluster": {"gpus": 16}, {}}, {}})",
                        {members, options})};
}

std::string text_of(const Field& field) { return std::string(field.text()); }

constexpr std::string_view two_phases =
    R"("phases": [{"seq": "4k", "tokens": 1e10}, {"seq": "256k", "tokens": 1e9}])";

}  // namespace

TEST_CASE("the teaching plan gives the post's table, and says whose figure it is") {
  const Reply plan = taught("plan", "");
  const std::array adaptive{4047579, 4048247, 8068620, 8016063, 7912975, 7422129};
  const std::array robust{253737, 505941, 1005802, 1987720, 3883227, 7422129};
  for (int index = 0; index < 6; ++index) {
    const Field phase = plan["phases"].at(index);
    CHECK(std::lround(number_of(phase["adaptive"]["tokens_per_s"])) == adaptive[index]);
    CHECK(std::lround(number_of(phase["static_robust"]["tokens_per_s"])) == robust[index]);
    CHECK(phase["static_small"]["fits"].flag() == (index == 0));
    CHECK(number_of(phase["static_small"]["layout"]["dp"]) == 64);
  }
  CHECK_THAT(text_of(plan["verdict"]["text"]),
             StartsWith("By the teaching formula") && ContainsSubstring("2.62×"));
  CHECK(plan["switches"].size(10) == 4);
  CHECK(plan["switch_method"].text() == "fixed");
}

TEST_CASE("a real plan restarts, and prices its savings as a range") {
  const Reply plan =
      real("plan", fill(R"({}, "price": {"per_gpu_hour": 3, "currency": "EUR"})", {two_phases}));
  CHECK(plan["switch_method"].text() == "restart");
  const double saved_seconds = number_of(plan["totals"]["static_robust"]["seconds"]) -
                               number_of(plan["totals"]["adaptive"]["seconds"]);
  const Field savings = plan["verdict"]["savings"];
  REQUIRE(saved_seconds > 0);
  CHECK(number_of(savings["days"]["expected"]) == Approx(saved_seconds / 86400));
  CHECK(number_of(savings["money"]["expected"]) == Approx(saved_seconds / 3600 * 16 * 3));
  CHECK(number_of(savings["days"]["low"]) < number_of(savings["days"]["expected"]));
  CHECK(number_of(savings["days"]["high"]) > number_of(savings["days"]["expected"]));
  CHECK((plan["verdict"]["kind"].text() == "stay_put") == (number_of(savings["days"]["low"]) <= 0));
}

TEST_CASE("a gain inside the prediction's error is a reason to stay put") {
  const double break_even = number_of(real("plan", two_phases)["break_even_switch_seconds"]);
  const Reply plan = real("plan", fill(R"({}, "switch": {"seconds": {}})",
                                       {two_phases, std::to_string(0.99 * break_even)}));
  REQUIRE(number_of(plan["speedup"]) > 1);
  CHECK(plan["verdict"]["kind"].text() == "stay_put");
  CHECK_THAT(text_of(plan["verdict"]["text"]), ContainsSubstring("inside the prediction's error"));
}

TEST_CASE("static-small is never slower than the plan in the first phase") {
  // Only the search at 32K offers dp 44, whose micro-batch divides the batch at 4K better.
  const Reply plan("plan", R"({"scenario": {"version": 1, "model": "qwen3-30b-a3b",
      "cluster": {"gpus": 96, "accelerator": "h200-sxm"}, "search": {"tp": [1, 2], "pp": [1, 2]},
      "phases": [{"seq": "4k", "tokens": 1e11}, {"seq": "32k", "tokens": 2e10}]}})");
  const Field first = plan["phases"].at(0);
  CHECK(number_of(first["static_small"]["tokens_per_s"]) >=
        number_of(first["adaptive"]["tokens_per_s"]));
}

TEST_CASE("a run with one workload is told its layout and its time, and nothing of switches") {
  const Reply plan = real("plan", R"("phases": [{"seq": "4k", "seconds": 10800}])");
  CHECK_THAT(text_of(plan["verdict"]["text"]), ContainsSubstring("3 hours") &&
                                                   ContainsSubstring("$96") &&
                                                   !ContainsSubstring("switch"));
}

TEST_CASE("where nothing fits, the plan says so and by how much") {
  const Reply plan =
      taught("plan", R"("phases": [{"seq": 512, "tokens": 1e9}, {"seq": "1M", "tokens": 1e9}])");
  CHECK(plan["verdict"]["kind"].text() == "no_fit");
  CHECK(plan["speedup"].is_null());
  CHECK(plan["phases"].at(0)["adaptive"]["fits"].flag());
  CHECK(number_of(plan["phases"].at(1)["adaptive"]["tokens_per_s"]) == 0);
  CHECK(number_of(plan["phases"].at(1)["shortfall"]["excess_gib"]) > 0);
}

TEST_CASE("the user's own layout stands in as the baseline") {
  const Reply plan = taught("plan", R"("baseline": "dp=2,tp=8,pp=4")");
  CHECK(plan["phases"].at(0)["static_robust"]["label"].text() == "dp 2 · tp 8 · pp 4");
  CHECK(number_of(plan["speedup"]) > 5);
  CHECK_THAT(text_of(plan["verdict"]["text"]), ContainsSubstring("your layout"));
  CHECK_THAT(text_of(taught("plan", R"("baseline": {"dp": 32, "tp": 2})")["verdict"]["text"]),
             ContainsSubstring("runs out of memory at 4,096 tokens"));
}

TEST_CASE("a trace reads the same as a list, as text, and once resolved") {
  const auto seconds = [](std::string_view trace) {
    return number_of(taught("plan", fill(R"("workload": {"lengths": {"trace": {}}})",
                                         {trace}))["totals"]["adaptive"]["seconds"]);
  };
  CHECK(seconds("[4096, 4096, 4096, 700, 8192]") == seconds(R"("4kx3, 700\r\n8,192\n")"));
  const Reply read = taught("scenario", R"("workload": {"lengths": {"trace": [4096, 4096, 700]}})");
  CHECK(read["scenario"]["workload"]["lengths"]["trace"].text() == "4096x2 700");
  const Reply again("scenario", fill(R"({"scenario": {}})", {read["scenario"].copy().dump()}));
  CHECK(again["scenario"].copy().dump() == read["scenario"].copy().dump());
}

TEST_CASE("bad settings are refused by name") {
  for (
      const auto& [members, message] : std::initializer_list<std::pair<const char*, const char*>>{
          {R"("switch": {"seconds": -1})", "switch.seconds: must be at least 0"},
          {R"("switch": {"method": "restrat"})", "switch.method: "},
          {R"("controller": {"nois": 0.1})", "controller.nois: "},
          {R"("controller": {"interval_seconds": 0.001})",
           "controller.interval_seconds: gives more"},
          {R"("workload": {"lengths": {"trace": "512 abc"}})",
           "workload.lengths.trace: \"abc\" at step 2"},
          {R"("workload": {"lengths": {"trace": "512x1000001"}})",
           "workload.lengths.trace: has more steps"},
          {R"("workload": {"lengths": {"trace": [512, 0]}})", "workload.lengths.trace[1]: "},
          {R"("workload": {"lengths": {"trace": [9000], "buckets": [8192]}})",
           "workload.lengths.buckets: end at"},
          {R"("workload": {"failures": {"per_node_day": 1000, "repair_seconds": 1}}, "phases": [{"seq": 512, "seconds": 1e9}])",
           "workload.failures.per_node_day: makes"},
          {R"("baseline": {"dp": 3})", "baseline: "}}) {
    CHECK_THAT(taught("simulate", members).error(), StartsWith(message));
  }
}

TEST_CASE("simulate's optimum is the plan's, and its timeline is bounded") {
  constexpr std::string_view trace = R"("switch": {"method": "reshard"},
      "workload": {"lengths": {"median": 1024, "longest": 16384, "steps": 3000}})";
  const Reply simulation = taught("simulate", trace, R"("timeline": true)");
  CHECK(number_of(simulation["policies"]["optimal"]["seconds"]) ==
        number_of(taught("plan", trace)["totals"]["adaptive"]["seconds"]));
  const Field timeline = simulation["timeline"];
  REQUIRE(timeline["lanes"].size(6) == 6);
  const Field greedy = timeline["lanes"].at(2);
  CHECK(number_of(simulation["policies"]["greedy"]["switches"]) > 1000);
  CHECK(greedy["spans"].size(10'000) == 400);
  CHECK(greedy["log"].size(10'000) == 50);
  CHECK_THAT(text_of(timeline["lanes"].at(0)["stop"]["reason"]),
             ContainsSubstring("out of memory"));
}

TEST_CASE("a simulation reports progress that only rises") {
  std::vector<double> fractions;
  api::call(api::all_commands(), "simulate",
            R"({"scenario": {"version": 1, "cost_model": "teaching"}})",
            {.progress = [&](double fraction) { fractions.push_back(fraction); }});
  REQUIRE(fractions.size() > 6);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(fractions.back() == 1);
}

TEST_CASE("the speedup falls with the switch cost, and is 1 from the break-even on") {
  const Reply curve = taught("switch_curve", "");
  double before = 2.625;
  for (const Field& point : curve["points"].items(100)) {
    const double speedup = number_of(point["speedup"]);
    CHECK(speedup <= std::exchange(before, speedup));
    CHECK((speedup > 1) ==
          (number_of(point["switch_seconds"]) < number_of(curve["break_even_switch_seconds"])));
  }
  CHECK(before == 1);
}

TEST_CASE("a plan's switch opens to its traffic and the bytes that move") {
  const std::string entry = taught("plan", "")["switches"].at(1).copy().dump();
  const Reply change = taught("switch_traffic", "", R"("switch": )" + entry);
  double received = 0;
  for (const Field& bytes : change["received_bytes"].items(64)) {
    received += number_of(bytes);
  }
  CHECK(received > 0);
  CHECK(received == Approx(number_of(change["bytes_moved"])));
  CHECK(change["before"]["label"].text() != change["after"]["label"].text());
}

TEST_CASE("past 256 GPUs the matrix is by node") {
  const Reply traffic =
      taught("traffic", R"("cluster": {"gpus": 1024})", R"("seq": 4096, "layout": "dp=256,tp=4")");
  CHECK(traffic["matrix"]["unit"].text() == "node");
  CHECK(number_of(traffic["matrix"]["size"]) == 128);
  CHECK(traffic["crossover"]["points"].size(10) == 2);
}

TEST_CASE("placement gives each GPU its groups and its share of the state") {
  const Reply placed =
      real("placement", "",
           R"("seq": "8k", "layout": "dp=2,tp=4,pp=2,vpp=1,zero=1,stage_layers=16:16")");
  const Field gpu = placed["gpus"].at(13);
  CHECK(gpu["shard"].text() ==
        "layers 17–32; tensor slice 2 of 4; batch part 2 of 2; optimizer shard 2 of 2");
  CHECK(number_of(gpu["group"]["tp"]) == 3);
  double optimizer_gib = 0;
  for (const Field& each : placed["gpus"].items(16)) {
    optimizer_gib += number_of(each["optimizer_gib"]);
  }
  CHECK(optimizer_gib == Approx(in_gib({12.0 * 8'030'261'248})));
}
