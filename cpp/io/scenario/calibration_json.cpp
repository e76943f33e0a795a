#include "io/scenario/calibration_json.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "domain/limits.hpp"
#include "domain/model/model_presets.hpp"
#include "io/run_json.hpp"
#include "io/scenario/cluster_json.hpp"
#include "io/scenario/layout_fields.hpp"
#include "io/scenario/model_json.hpp"
#include "io/scenario/training_json.hpp"

namespace shardshift {
namespace {

// The size of the cluster and of the batch are each run's own.
Json job_json(const Job& job) {
  const ModelShape* preset = find_model(job.model.name);
  Json cluster = cluster_fields.write(job.cluster);
  cluster.erase("gpus");
  const Training defaults{.batch_tokens = job.training.batch_tokens,
                          .batch_tolerance = job.training.batch_tolerance};
  return Json::object({
      {"model",
       preset != nullptr && *preset == job.model ? Json(preset->name) : to_json(job.model)},
      {"cluster", std::move(cluster)},
      {"training", training_fields.write_changes(job.training, defaults)},
  });
}

void read_measured_model(const Field& field, Job& job) { job.model = read_model(field); }

constexpr auto any_run = object_of(run_fields);

// clang-format off
constexpr auto measured_job_rows = rows_of<Job>({
    {"model", handled_by<read_measured_model>, required(either_of(model_forms)),
     {"Model", "A preset, or a shape."}},
    {"cluster", kept_in<&Job::cluster>, object_of(cluster_fields),
     {"Cluster", "The GPUs and their network."}},
    {"training", kept_in<&Job::training>, object_of(training_fields),
     {"Training", "The software."}},
    {"runs", read_by_caller, list_of(any_run, 0, limits::calibration_runs),
     {"Runs", "Its measured steps."}},
});
constexpr FieldTable<Job> measured_job_fields{"MeasuredJob", measured_job_rows};
constexpr auto any_measured_job = object_of(measured_job_fields);

constexpr auto calibration_rows = rows_of<Calibration>({
    {"jobs", read_by_caller, list_of(any_measured_job, 0, limits::calibration_runs),
     {"Jobs", "The runs, gathered by the model, cluster and software stack that they share."}},
});
// clang-format on

void read_measured_jobs(const Field& field, Calibration& calibration) {
  for (const Field& entry : field["jobs"].items(limits::calibration_runs)) {
    const Job job = measured_job_fields.read(entry);
    for (const Field& run : entry["runs"].items(limits::calibration_runs)) {
      if (calibration.runs.size() == limits::calibration_runs) {
        field.fail(
            fill("holds more than the limit of {} runs", {grouped(limits::calibration_runs)}));
      }
      run_fields.refuse_unknown(run);
      MeasuredRun& measured = calibration.runs.emplace_back(read_run(run, job));
      measured.step_time = read_step_time(run["step_time_s"]);
      if (const Field peak = run["peak_memory_gib"]) {
        measured.peak_memory = gib(run_fields["peak_memory_gib"].values.number(peak));
      }
      measured.memory_kind = MemoryKind::allocated;
      run["memory_kind"].read(measured.memory_kind, memory_kind_names);
    }
  }
}

}  // namespace

constexpr FieldTable<Calibration> calibration_fields{"Calibration", calibration_rows,
                                                     Then<read_measured_jobs>{}};

std::vector<std::vector<int>> runs_by_job(const Calibration& calibration) {
  std::vector<std::string> jobs;
  std::vector<std::vector<int>> runs;
  for (int index = 0; std::cmp_less(index, calibration.runs.size()); ++index) {
    std::string job = job_json(calibration.runs[index].job).dump();
    const auto place = std::ranges::find(jobs, job) - jobs.begin();
    if (std::cmp_equal(place, jobs.size())) {
      jobs.push_back(std::move(job));
      runs.emplace_back();
    }
    runs[place].push_back(index);
  }
  return runs;
}

Json to_json(const Calibration& calibration) {
  const auto job_with_runs = [&](const std::vector<int>& indices) {
    Json job = job_json(calibration.runs[indices.front()].job);
    job.set("runs",
            Json::array(indices, [&](int index) { return to_json(calibration.runs[index]); }));
    return job;
  };
  return Json::object({{"jobs", Json::array(runs_by_job(calibration), job_with_runs)}});
}

}  // namespace shardshift
