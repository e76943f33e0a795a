#include "api/logs/placing.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "analysis/cost_models.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/import/imported_job.hpp"
#include "io/layout_json.hpp"
#include "io/run_json.hpp"
#include "io/scenario/scenario_json.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {
namespace {

int logged_count(const LoggedLaunch& launch, std::string_view name, int max) {
  const std::string* text = launch.argument(name);
  return text != nullptr ? Field(Json(*text), fill("log: {}", {name})).integer(1, max) : 0;
}

// The launch's arguments go through the reader of recipes, as a file of settings would.
ImportedFile import_launch(const LoggedLaunch& launch, LogForm form, const Field& supplied,
                           const Json& scenario) {
  Json settings = Json::object();
  if (form == LogForm::megatron) {
    settings.set("tool.megatron-lm", true);
  }
  // A dump has the defaults of what is not in use too. Megatron-DeepSpeed lists its experts.
  const std::string* experts = launch.argument("num_experts");
  const bool is_dense = experts == nullptr || *experts == "[1]";
  for (const auto& [name, value] : launch.arguments) {
    const bool unused = (is_dense && (name.starts_with("moe_") || name == "num_experts")) ||
                        (name == "zero_stage" && launch.argument("deepspeed") == nullptr);
    const bool lists_experts = name == "num_experts" && value.starts_with('[');
    if (!unused) {
      settings.set(name, lists_experts ? value.substr(1, value.size() - 2) : value);
    }
  }
  // Megatron works this out from the layers to a virtual stage, and then dumps both.
  if (launch.argument("num_layers_per_virtual_pipeline_stage") != nullptr) {
    settings.erase("num_virtual_stages_per_pipeline_rank");
  }
  Json request = without_members(supplied, "").set("keep_model", true);
  const Accelerator* device = find_accelerator(launch.device);
  const bool is_another = device != nullptr && !supplied["accelerator"] &&
                          device->name != scenario_in(scenario).job.cluster.accelerator.name;
  if (is_another) {
    request.set("accelerator", device->name);
  }
  if (const int world = logged_count(launch, "world_size", limits::gpus); world > 0) {
    request.set("gpus", world);
  } else if (const int dp = logged_count(launch, "data_parallel_size", limits::gpus); dp > 0) {
    double gpus = dp;
    for (const std::string_view axis : {"tensor_model", "pipeline_model", "context"}) {
      gpus *= std::max(logged_count(launch, fill("{}_parallel_size", {axis}), limits::gpus), 1);
    }
    request.set("gpus", gpus);
  }
  ImportedFile job = import_job({.documents = {Field(settings, "log")},
                                 .is_log = true,
                                 .names_accelerator = device != nullptr},
                                Field(request), scenario);
  // torchtitan says how many stages it made, and not how it was asked to.
  const int stages = logged_count(launch, "pipeline_stages", limits::layers);
  Json& layout = job.script->layout;
  if (const Field pp = Field(layout)["pp"]; stages > 0 && pp) {
    const int vpp = std::max(stages / pp.integer(1, limits::layers), 1);
    if (Field(layout)["vpp"].integer(1, limits::layers) != vpp) {
      layout.erase("stage_layers").set("vpp", vpp);
    }
  }
  return job;
}

std::optional<Layout> layout_within(const CostModel& model, const Workload& workload,
                                    const AxisLimits& limits) {
  std::optional<Scored> found = recommended_layout(model, workload, limits);
  found = found ? found : min_memory_layout(model, workload, limits);
  return found.transform([](const Scored& scored) { return scored.layout; });
}

MeasuredRun run_in(const Scenario& scenario, Workload workload, const Layout& layout) {
  workload.gpus = layout.used_gpus();
  workload.batch_tokens = Count{layout.global_batch} * workload.seq;
  MeasuredRun run{.job = scenario.job, .workload = workload, .layout = layout};
  run.layout.idle_gpus = 0;
  return run;
}

struct LoggedLayout {
  MeasuredRun run;
  std::optional<Json> baseline;  // empty where our rules for its framework reject it
};

// The job ran, so a layout that our rules reject is still one to calibrate on.
LoggedLayout logged_layout(const ImportedFile& job) {
  const Scenario scenario = scenario_in(job.scenario);
  const auto model = make_cost_model(scenario);
  const Workload workload = with_one_document_length(scenario.phases.front().workload);
  const Json& whole = job.script->layout;
  for (const Json& tried : {whole, without_members(Field(whole), "stage_layers")}) {
    if (const auto layout =
            layout_within(*model, workload, read_axis_limits(Field(tried, "log")))) {
      return {run_in(scenario, workload, *layout), tried};
    }
  }
  Json row =
      Json::object({{"global_batch", std::max<Count>(workload.batch_tokens / workload.seq, 1)}});
  row.merge(whole).set("seq", workload.seq);
  return {read_run(Field(row, "log"), scenario.job), std::nullopt};
}

void add_launch(LoggedJob& job, const LoggedLaunch& logged, MeasuredRun run) {
  PlacedLaunch launch{logged, job.log.unit, std::move(run)};
  launch.run = launch.timed(logged.global_batch, 0);
  // A batch that its ranks cannot share is not this layout's.
  const Count round = Count{launch.run.layout.dp} * launch.run.layout.micro_batch;
  const auto is_foreign = [&](int batch) {
    return batch % round != 0 || Count{batch} * launch.run.workload.seq > limits::batch_tokens;
  };
  if (!is_foreign(logged.global_batch)) {
    std::erase_if(launch.logged.stretches,
                  [&](const SteadyStretch& stretch) { return is_foreign(stretch.global_batch); });
    job.launches.push_back(std::move(launch));
  }
}

// The phase that holds the step, had the run started with the first.
Workload workload_at_step(const Scenario& scenario, Count step) {
  double end = 0;
  for (const Phase& phase : scenario.phases) {
    end += phase.amount / static_cast<double>(phase.workload.batch_tokens);
    if (scenario.phase_unit != PhaseUnit::tokens || static_cast<double>(step) <= std::ceil(end)) {
      return phase.workload;
    }
  }
  return scenario.phases.back().workload;
}

// The Trainer's mean batch is a little short, since each epoch ends on what is left.
int trainer_batch(const LoggedLaunch& launch, const Workload& workload, int micro_batch) {
  const double mean = logged_count(launch, "samples_per_step", limits::batch_tokens);
  const double own = static_cast<double>(workload.batch_tokens) / workload.seq;
  const double round = static_cast<double>(std::max(micro_batch, 1)) * workload.gpus;
  return mean == 0 || std::abs(mean / own - 1) < 0.05
             ? 0
             : static_cast<int>(mean < round ? mean : std::round(mean / round) * round);
}

}  // namespace

bool states_its_job(const LoggedLaunch& launch) {
  return launch.argument("tensor_model_parallel_size") != nullptr ||
         launch.argument("seq_length") != nullptr ||
         launch.argument("parallelism.tensor_parallel_degree") != nullptr;
}

void place_stated_launches(LoggedJob& job, const Field& supplied) {
  const Json before = job.scenario;
  const auto& launches = job.log.launches;
  const LoggedLaunch& latest = *std::ranges::find_if(std::views::reverse(launches), states_its_job);
  for (const LoggedLaunch& launch : launches) {
    const bool is_last = &launch == &launches.back();
    if (!is_last &&
        (!states_its_job(launch) || (launch.stretches.empty() && !launch.out_of_memory))) {
      continue;
    }
    try {
      // A job that has only just started again has not yet said how.
      ImportedFile read =
          import_launch(states_its_job(launch) ? launch : latest, job.log.form, supplied, before);
      LoggedLayout stated = logged_layout(read);
      add_launch(job, launch, std::move(stated.run));
      if (!is_last) {
        continue;
      }
      job.scenario = std::move(read.scenario);
      job.warnings = std::move(read.warnings);
      job.report = *std::move(read.script);
      if (stated.baseline) {
        job.scenario.set("baseline", *std::move(stated.baseline));
      }
    } catch (const InputError&) {
      if (is_last) {
        throw;
      }
    }
  }
}

// What the user supplies stands in for the scenario's.
void supply_job(LoggedJob& job, const Field& supplied) {
  Json cluster = without_members(Field(job.scenario)["cluster"], "");
  if (supplied["accelerator"]) {
    cluster = Json::object({{"gpus", scenario_in(job.scenario).job.cluster.gpus},
                            {"accelerator", supplied["accelerator"].copy()}});
  }
  if (supplied["gpus"]) {
    cluster.set("gpus", supplied["gpus"].integer(1, limits::gpus));
  }
  if (supplied["accelerator"] || supplied["gpus"]) {
    job.scenario.set("cluster", std::move(cluster));
  }
  if (supplied["model"]) {
    job.scenario.set("model", supplied["model"].copy());
  }
  if (supplied["seq"]) {
    const Scenario current = scenario_in(job.scenario);
    Json phase = Json::object({{"seq", supplied["seq"].integer(1, limits::seq)}});
    phase.set(phase_unit_names[std::to_underlying(current.phase_unit)], current.run_amount());
    job.scenario.erase("workload").set("phases", Json::array().push(std::move(phase)));
  }
  for (const std::string_view part : {"model", "accelerator", "gpus", "seq"}) {
    if (!supplied[part]) {
      job.report.assumed.push_back(part);
    }
  }
}

void place_in_scenario(LoggedJob& job) {
  const Scenario scenario = scenario_in(job.scenario);
  const auto model = make_cost_model(scenario);
  const LoggedLaunch& last = job.log.launches.back();
  const Workload planned = with_one_document_length(workload_at_step(scenario, last.last_step));
  job.assumes_layout = !scenario.control.baseline;
  AxisLimits pins = scenario.control.baseline.value_or(AxisLimits{});
  const int micro_batch = logged_count(last, "train_batch_size", limits::batch_tokens);
  const int batch =
      last.global_batch > 0 ? last.global_batch : trainer_batch(last, planned, micro_batch);
  Workload workload = planned;
  if (batch > 0) {
    workload.batch_tokens = std::min(Count{batch} * workload.seq, limits::batch_tokens);
    pins[Axis::global_batch] = {batch};
  }
  const AxisLimits loose = pins;
  if (pins[Axis::global_batch].empty()) {
    pins[Axis::global_batch] = {
        static_cast<int>(std::max<Count>(workload.batch_tokens / workload.seq, 1))};
  }
  if (micro_batch > 0 && pins[Axis::micro_batch].empty()) {
    pins[Axis::micro_batch] = {micro_batch};
  }
  std::optional<Layout> layout = layout_within(*model, workload, scenario.search.stating(pins));
  layout = layout ? layout : layout_within(*model, workload, scenario.search.stating(loose));
  if (!layout) {
    return;
  }
  if (workload.batch_tokens != planned.batch_tokens) {
    job.warnings.push_back(
        fill("The log's batch of {} is not the scenario's, and is taken in its place, at {} tokens "
             "each.",
             {counted(batch, "sequence"), grouped(workload.seq)}));
  }
  for (const LoggedLaunch& launch : job.log.launches) {
    add_launch(job, launch, run_in(scenario, workload, *layout));
  }
}

}  // namespace shardshift::api
