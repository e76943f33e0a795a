#include "io/logs/log_reader.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "io/logs/log_json.hpp"

using namespace shardshift;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

std::string log_fixture(const std::string& name) {
  std::ifstream file(SHARDSHIFT_TEST_DATA "/logs/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string iterations(int first, int last, double ms, int batch = 64) {
  std::string text;
  for (int step = first; step <= last; ++step) {
    text += fill(
        " iteration {}/ 9000 | elapsed time per iteration (ms): {} | global batch size: {} |\n",
        {std::to_string(step), std::to_string(ms * (1 + (step % 3 - 1) / 100.0)),
         std::to_string(batch)});
  }
  return text;
}

// Each line in the place of the pattern's every "{}".
std::string each_line(const std::string& text, std::string_view pattern) {
  std::string changed;
  for (const std::string_view line : split(text, '\n')) {
    changed += line.empty() ? "" : fill(pattern, {line, line});
  }
  return changed;
}

std::string launches_of(const RunLog& log) { return Field(to_json(log))["launches"].copy().dump(); }

Count readings_of(const RunLog& log, ReadingKind kind) {
  return log.readings_by_kind[std::to_underlying(kind)];
}

double steady_time(const RunLog& log) { return log.launches.back().stretches.back().time; }

}  // namespace

TEST_CASE("Megatron's log gives its arguments, memory, restart and changes of speed") {
  const RunLog log = read_log(log_fixture("megatron.log"));
  REQUIRE(log.form == LogForm::megatron);
  REQUIRE(log.launches.size() == 2);
  const LoggedLaunch& first = log.launches.front();
  CHECK(*first.argument("tensor_model_parallel_size") == "8");
  CHECK(*first.argument("disable_bias_linear") == "True");
  CHECK(*first.argument("cp_comm_type") == "p2p");
  CHECK(first.argument("data_path") == nullptr);
  CHECK(first.argument("fp8_format") == nullptr);
  CHECK(in_gib(first.peak_memory) == 13.5);
  CHECK(first.stretches.front().time == Approx(11).epsilon(0.003));
  const LoggedLaunch& second = log.launches.back();
  CHECK(second.gap.value == 311);
  CHECK(second.gap_steps == 1);
  REQUIRE(second.stretches.size() == 2);
  CHECK(second.stretches.back().first_step == 27);
  CHECK(second.stretches.back().time == Approx(14).epsilon(0.003));
  CHECK(second.last_step == 40);
  CHECK(readings_of(log, ReadingKind::warm_up) == 2);
  CHECK(log.lines.unreadable == 1);
  CHECK(log.lines.first_unreadable == std::vector<Count>{111});
}

TEST_CASE("torchtitan's log gives its job and its rate, without the checkpoint's step") {
  const RunLog log = read_log(log_fixture("torchtitan.log"));
  const LoggedLaunch& launch = log.launches.back();
  CHECK(log.unit == WorkUnit::gpu_token);
  CHECK(1 / steady_time(log) == Approx(7000).epsilon(1e-4));
  CHECK(readings_of(log, ReadingKind::checkpoint) == 1);
  CHECK(launch.device == "NVIDIA H200");
  CHECK(in_gib(launch.peak_memory) == 31.5);
  CHECK(*launch.argument("activation_checkpoint.mode") == "full");
  CHECK(*launch.argument("training.seq_len") == "8192");

  const LoggedLaunch newer =
      read_log(
          "Building device mesh with parallelism: pp=2, dp_replicate=1, dp_shard=4, cp=1, tp=2\n"
          "Using pipeline schedule 1F1B with 4 microbatches and 2 stages.\n"
          "Trainer is initialized with 32768 tokens per DP rank, 131072 tokens per train step, "
          "gradient accumulation steps 1, maximum context length 4096, total steps 50 (warmup 2)\n")
          .launches.back();
  CHECK(*newer.argument("parallelism.pipeline_parallel_degree") == "2");
  CHECK(*newer.argument("training.num_tokens_per_microbatch_per_dp_rank") == "8192");
  CHECK(newer.total_steps == 50);
  const std::string older = "step: 30  loss: 8.1  memory: 9.1GiB(9%)  wps: 12,500  mfu: 40%\n";
  CHECK(1 / steady_time(read_log(older)) == Approx(12500));
}

TEST_CASE("prefixes, colours, copies and progress bars change nothing") {
  for (const char* name : {"megatron.log", "torchtitan.log"}) {
    std::string clean = log_fixture(name);
    clean.erase(clean.rfind('\n') + 1);
    const std::string expected = launches_of(read_log(clean));
    for (const char* pattern : {"  7: {}\n", "[default7]:{}\n", "node-12: {}\r\n",
                                "[pod/worker-0/main] {}\n", "\x1b[1;32m{}\x1b[0m\n", "[32m{}[0m\n",
                                "0: {}\n1: {}\n", "{}\r", " 5%|#  | 5/100 [00:10<03:10]\r{}\n"}) {
      INFO(name << pattern);
      CHECK(launches_of(read_log(each_line(clean, pattern))) == expected);
    }
  }
}

TEST_CASE("a log reads alike in pieces of any size, through its saved state") {
  for (const char* name :
       {"megatron.log", "torchtitan.log", "trainer_state.json", "wandb.csv", "tensorboard.csv"}) {
    const std::string text = log_fixture(name);
    LogReader reader;
    for (std::size_t at = 0; at < text.size(); at += 211) {
      reader.read(text.substr(at, 211));
      reader = read_log_reader(Field(Json::parse(to_json(reader).dump(), "state")));
    }
    CHECK(to_json(reader.log(true)).dump() == to_json(read_log(text)).dump());
  }
}

TEST_CASE("a line that is cut anywhere gives no wrong time or batch") {
  const std::string line = iterations(31, 31, 2500);
  for (std::size_t size = 0; size < line.size(); ++size) {
    const RunLog log = read_log(iterations(1, 30, 2500) + line.substr(0, size));
    REQUIRE(log.launches.back().stretches.size() == 1);
    CHECK(log.launches.back().global_batch == 64);
    CHECK(readings_of(log, ReadingKind::outlier) == 0);
  }
  const std::string step = "step: 30  loss: 8.1  tps: 7,034  mfu: 40%\n";
  for (const char* cut : {"tps: 7", "tps: 7,", "tps: 7,0\n", "tps: 7[rank0]: Traceback\n"}) {
    CHECK(read_log(step + "step: 40  loss: 8.1  " + cut).lines.unreadable == 1);
  }
  CHECK(read_log(step + std::string(100'000, 'x') + "\n").lines.unreadable == 1);
}

TEST_CASE("steady steps leave out warm-up, pauses and blips, and follow a ramp") {
  const RunLog log = read_log(iterations(1, 4, 9000) + iterations(5, 30, 1000) +
                              "saving checkpoint at iteration 30\n" + iterations(31, 31, 1040) +
                              " validation loss at iteration 31 |\n" + iterations(32, 32, 1040) +
                              iterations(33, 50, 1000) + iterations(51, 55, 1500) +
                              iterations(56, 80, 1000) + iterations(81, 83, 2000, 128));
  CHECK(log.readings_by_kind == std::vector<Count>{72, 4, 1, 1, 5});
  const std::vector<SteadyStretch>& stretches = log.launches.back().stretches;
  REQUIRE(stretches.size() == 2);
  CHECK(stretches.front().time == Approx(1).epsilon(0.002));
  CHECK(stretches.back().global_batch == 128);
  CHECK(stretches.back().time == Approx(2));
}

TEST_CASE("a step that goes back is a restart, and a slow rank's copy is not") {
  CHECK(read_log(iterations(1, 40, 1000) + iterations(21, 30, 1000)).launches.size() == 2);
  const RunLog late = read_log(iterations(1, 40, 1000) + iterations(39, 45, 1000));
  CHECK(late.launches.size() == 1);
  CHECK(late.lines.duplicates == 2);
}

TEST_CASE("a digest stays small however long the log is") {
  LogReader reader;
  for (int batch = 1; batch <= 400; ++batch) {
    reader.read(iterations(12 * (batch % 10) + 1, 12 * (batch % 10) + 12, 1000, batch));
  }
  const RunLog log = reader.log(true);
  CHECK(log.lines.readings == 4800);
  CHECK(log.launches.size() == RunLog::max_launches);
  CHECK(log.steady_points.size() <= RunLog::max_steady_points);
  CHECK(log.steady_points.back().global_batch == 400);
}

TEST_CASE("the Trainer's state gives the mean step, without its evaluations") {
  const std::string text = log_fixture("trainer_state.json");
  std::string one_line = text;
  std::erase(one_line, '\n');
  for (const std::string& form : {text, one_line, "```json\n" + text + "```"}) {
    const RunLog log = read_log(form);
    CHECK(steady_time(log) == 11);
    CHECK(log.includes_pauses);
    CHECK(*log.launches.back().argument("samples_per_step") == "512");
  }
  const RunLog running = read_log(R"({"log_history": [{"step": 10, "train_runtime": 90},
      {"step": 20, "train_runtime": 120}, {"step": 30, "train_runtime": 150}], "max_steps": 99})");
  CHECK(steady_time(running) == 3);
  CHECK(running.launches.back().total_steps == 99);
}

TEST_CASE("a table's metric gives its unit, or its clock gives the time") {
  CHECK(steady_time(read_log(log_fixture("wandb.csv"))) == Approx(11));
  CHECK(steady_time(read_log(log_fixture("tensorboard.csv"))) == Approx(11));
  const auto table = [](std::string_view heading) {
    return read_log(fill("Step,run - {}\n1,9\n2,250\n3,250\n", {heading}));
  };
  CHECK(steady_time(table("step_time_ms")) == 0.25);
  CHECK(steady_time(table("time_metrics/end_to_end(s)")) == 250);
  CHECK(steady_time(table("train/steps_per_second")) == 0.004);
  CHECK(table("throughput(tps)").unit == WorkUnit::gpu_token);
  CHECK(table("tokens/s/GPU").unit == WorkUnit::gpu_token);
  CHECK(table("train/train_tokens_per_second").unit == WorkUnit::token);
  CHECK(table("samples/sec").unit == WorkUnit::sample);
  CHECK_THROWS_WITH(table("step_time"), ContainsSubstring("seconds or in milliseconds"));
  CHECK_THROWS_WITH(table("throughput"), ContainsSubstring("TFLOP/s"));
  CHECK_THROWS_WITH(table("lm loss"), ContainsSubstring("no speed"));
  CHECK_THROWS_WITH(read_log("Step,a - iteration-time,b - iteration-time\n1,2,3\n"),
                    ContainsSubstring("several runs"));
  CHECK(steady_time(read_log("Wall time,Step,Value\n1772323200000,1,0\n1772323209000,2,0\n"
                             "1772323211000,3,0\n")) == 2);
  CHECK(steady_time(read_log("A title\n\nstep;step_time_s\n1;9\n2;2,125\n")) == 2.125);
  CHECK(steady_time(read_log("Wall time,Step,Value\n1,1,9\n2,2,4.5\n",
                             "run-a-tag-iteration-time.csv")) == 4.5);
}

TEST_CASE("no other kind of file is taken for a log") {
  for (const char* name : {"pretrain.sh", "runs.csv", "trace.csv", "phases.csv", "config.json",
                           "torchtitan.toml", "axolotl.yml"}) {
    CHECK(read_log(log_fixture(std::string("../import/") + name)).form == LogForm::none);
  }
  CHECK(read_log("# " + iterations(50, 50, 1000)).form == LogForm::none);
}
