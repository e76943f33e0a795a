#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.hpp"
#include "support/engine_call.hpp"
#include "support/merge_patch.hpp"

using namespace shardshift;
using namespace shardshift::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

// Qwen3-8B for 50M tokens.
std::string tuning(std::string_view training, std::string_view cluster = R"("gpus": 1)",
                   std::string_view seq = "8k", std::string_view rest = "") {
  return fill(R"({"version": 1, "model": "qwen3-8b", "training": {"batch_tokens": "128k", {}},
      "cluster": {"accelerator": "RTX 4090", {}}, "phases": [{"seq": "{}", "tokens": 5e7}], {}})",
              {training, cluster, seq, rest});
}

Reply ask(std::string_view command, std::string_view scenario, std::string_view rest = "") {
  return {command, fill(R"({"scenario": {}, {}})", {scenario, rest})};
}

std::string said(const Field& field) { return std::string(field.text()); }

// The remedies' kinds in order, each tried on the whole run.
std::string tried_remedies(const std::string& scenario) {
  const Reply plan = ask("plan", scenario);
  std::string kinds;
  for (const Field& remedy : plan["phases"].at(0)["shortfall"]["remedies"].items(16)) {
    const std::string kind = said(remedy["kind"]);
    const std::string mended = patched(scenario, remedy["patch"]);
    CAPTURE(scenario, kind, mended);
    CHECK(ask("plan", mended)["totals"]["adaptive"]["completed"].flag());
    const bool adapts = kind.ends_with("lora");
    CHECK(remedy["changes_what_is_learned"].flag() == adapts);
    CHECK(said(remedy["text"]).contains("changes what is learned") == adapts);
    CHECK(remedy["patch"].copy().dump().contains("method") == adapts);
    kinds += (kinds.empty() ? "" : " ") + kind;
  }
  return kinds;
}

}  // namespace

TEST_CASE("remedies start with what costs least, and end with adapters") {
  const std::string kinds =
      tried_remedies(tuning(R"("framework": "deepspeed")", R"("gpus": 1, "host_memory_gib": 256)"));
  CHECK(kinds.starts_with("offload more_gpus"));
  CHECK(kinds.ends_with("qlora"));
  CHECK(tried_remedies(tuning(R"("framework": "fsdp", "method": "qlora")", R"("gpus": 1)", "16k"))
            .starts_with("fused_loss"));
  CHECK(tried_remedies(tuning(R"("framework": "fsdp", "method": "qlora", "fused_loss": true)",
                              R"("gpus": 1)", "16k", R"("search": "recompute=none,tp=1")"))
            .starts_with("recompute lift_limits"));
}

TEST_CASE("one GPU can offload its state") {
  const Reply plan = ask("plan", tuning(R"("framework": "fsdp", "fused_loss": true,
      "offload": ["optimizer", "weights"])",
                                        R"("gpus": 1, "host_memory_gib": 256)"));
  CHECK(plan["totals"]["adaptive"]["completed"].flag());
  CHECK_THAT(said(plan["verdict"]["text"]),
             ContainsSubstring("host that is taken to have 256 GiB"));
}

TEST_CASE("a remedy keeps to what the framework has, or names another") {
  const std::string kinds = tried_remedies(tuning(R"("framework": "nanotron")"));
  CHECK(kinds.starts_with("more_gpus"));
  const Reply plan = ask("plan", tuning(R"("framework": "megatron")"));
  const std::vector<Field> remedies = plan["phases"].at(0)["shortfall"]["remedies"].items(16);
  CHECK_THAT(said(remedies.back()["text"]), ContainsSubstring("QLoRA in Accelerate"));
  for (const Field& remedy : remedies) {
    const std::string patch = remedy["patch"].copy().dump();
    CHECK((!patch.contains("fused_loss") || patch.contains("fsdp")));
  }
}

TEST_CASE("where the host is full, each message says so") {
  const std::string scenario =
      tuning(R"("framework": "deepspeed", "fused_loss": true, "offload": ["optimizer", "weights"])",
             R"("gpus": 1, "host_memory_gib": 32)", "1k");
  const Reply plan = ask("plan", scenario);
  const Field shortfall = plan["phases"].at(0)["shortfall"];
  const Reply layouts = ask("layouts", scenario, R"("phase": 0, "status": ["out_of_memory"])");
  for (const std::string& text :
       {said(plan["verdict"]["text"]), said(shortfall["text"]),
        said(layouts["rows"].at(0)["reason"]),
        said(ask("explain", scenario, R"("phase": 0)")["why"]),
        ask("export", scenario, R"("phase": 0, "layout": "zero=3")").error()}) {
    CHECK_THAT(text, ContainsSubstring("host memory") && !ContainsSubstring("a GPU has"));
  }
  CHECK(plan["phases"].at(0)["adaptive"]["out_of_host_memory"].flag());
  CHECK(number_of(shortfall["excess_gib"]) == 0);
  CHECK(number_of(shortfall["host_excess_gib"]) > 32);
  const std::string kinds = tried_remedies(scenario);
  CHECK(kinds.contains("more_host_memory"));
  CHECK_FALSE(kinds.contains("more_memory"));
}

TEST_CASE("a run of one phase is told its layout, time, cost and spare memory, and no switch") {
  const Reply plan =
      ask("plan", tuning(R"("framework": "fsdp", "method": "qlora", "fused_loss": true)"));
  const Field verdict = plan["verdict"];
  const Field layout = plan["phases"].at(0)["adaptive"]["layout"];
  // One GPU has no split to name.
  const std::string tuning = "with micro-batch " + layout["micro_batch"].copy().dump();
  CHECK(verdict["one_phase"].flag());
  CHECK_THAT(
      said(verdict["text"]),
      ContainsSubstring(tuning) && ContainsSubstring("$") &&
          ContainsSubstring(duration_text({number_of(plan["totals"]["adaptive"]["seconds"])})) &&
          ContainsSubstring(gib_text(gib(number_of(verdict["spare_memory_gib"]))) + " to spare"));
  const std::string all =
      said(verdict["text"]) + said(verdict["switch_text"]) + plan["notes"].copy().dump();
  for (const std::string_view word : {"witch", "restart", "tay put"}) {
    CHECK_FALSE(all.contains(word));
  }
}

TEST_CASE("each rung of the ladder holds when it is tried") {
  for (const std::string& scenario :
       {tuning(R"("framework": "fsdp", "method": "qlora", "fused_loss": true)"),
        tuning(R"("framework": "deepspeed", "offload": ["optimizer"])", R"("gpus": 4)", "3000"),
        tuning(R"("framework": "megatron")", R"("gpus": 8)", "2k")}) {
    const Reply ladder = ask("ladder", scenario);
    int own = 0;
    int fitting = 0;
    for (const Field& rung : ladder["rungs"].items(5)) {
      const std::string changed = patched(scenario, rung["patch"]);
      CAPTURE(changed);
      own += rung["own"].flag() ? 1 : 0;
      CHECK(rung["patch"].keys().empty() == rung["own"].flag());
      const Reply plan = ask("plan", changed);
      const Field totals = plan["totals"]["adaptive"];
      REQUIRE(totals["completed"].flag() == !rung["run"].is_null());
      if (rung["run"].is_null()) {
        continue;
      }
      ++fitting;
      for (const std::string_view total : {"seconds", "money"}) {
        CHECK(number_of(rung["run"][total]) == Catch::Approx(number_of(totals[total])));
      }
    }
    CHECK(own == 1);
    CHECK(fitting >= 1);
  }
}

TEST_CASE("the ladder's longest sequence and largest micro-batch fit, and the next do not") {
  const std::string scenario =
      tuning(R"("framework": "fsdp", "method": "qlora", "fused_loss": true)", R"("gpus": 1)", "2k");
  const Reply ladder = ask("ladder", scenario);
  const auto fits = [&](Count seq, Count micro_batch) {
    const std::string request =
        fill(R"("seq": "{}", "batch_tokens": "{}", "layout": {"micro_batch": "{}"})",
             {grouped(seq), grouped(2 * seq * micro_batch), grouped(micro_batch)});
    return ask("explain", scenario, request)["fits"].flag();
  };
  const Field qlora = ladder["rungs"].at(4);
  const auto longest = static_cast<Count>(number_of(qlora["longest_seq"]));
  const auto largest = static_cast<Count>(number_of(qlora["run"]["max_micro_batch"]));
  CHECK(fits(longest, 1));
  CHECK_FALSE(fits(longest + longest / 16, 1));
  CHECK(fits(2048, largest));
  CHECK_FALSE(fits(2048, largest + 1));
  CHECK(ladder["rungs"].at(0)["longest_seq"].is_null());
  CHECK(number_of(ladder["rungs"].at(3)["longest_seq"]) < static_cast<double>(longest));
  CHECK_THAT(ask("ladder", R"({"version": 1, "cost_model": "teaching"})").error(),
             ContainsSubstring("cost_model"));
}
