#include "analysis/watch/logged_runs.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "domain/length_sampler.hpp"
#include "fit/calibration_fit.hpp"

namespace shardshift {
namespace {

bool is_same_trial(const MeasuredRun& a, const MeasuredRun& b) {
  return a.layout == b.layout && a.workload == b.workload && a.job.model == b.job.model &&
         a.job.training.precision == b.job.training.precision;
}

}  // namespace

MeasuredRun PlacedLaunch::timed(int global_batch, double time) const {
  MeasuredRun at = run;
  if (global_batch > 0) {
    at.layout.global_batch = global_batch;
    at.workload.batch_tokens = Count{global_batch} * at.workload.seq;
  }
  const auto tokens = static_cast<double>(at.workload.batch_tokens);
  const double work[]{1, static_cast<double>(at.layout.global_batch), tokens,
                      tokens / at.workload.gpus};
  at.step_time = {time * work[std::to_underlying(unit)]};
  return at;
}

MeasuredRun PlacedLaunch::timed(const SteadyStretch& stretch) const {
  MeasuredRun at = timed(stretch.global_batch, stretch.time);
  at.id = fill("{}{} to {}",
               {logged_run_prefix, grouped(stretch.first_step), grouped(stretch.last_step)});
  return at;
}

Workload with_one_document_length(Workload workload) {
  if (workload.documents == nullptr) {
    return workload;
  }
  constexpr int draws = 20'000;
  const LengthSampler sampler(*workload.documents);
  Random random(1, RandomStream::documents);
  double tokens = 0;
  double squares = 0;
  for (int draw = 0; draw < draws; ++draw) {
    const double length = std::min<double>(sampler.draw(random), workload.seq);
    tokens += length;
    squares += length * length;
  }
  return {.seq = workload.seq,
          .gpus = workload.gpus,
          .batch_tokens = workload.batch_tokens,
          .document_length = static_cast<int>(squares / tokens)};
}

std::vector<MeasuredRun> calibration_runs(const std::vector<PlacedLaunch>& launches) {
  constexpr std::size_t max_runs = 8;
  // So that a batch ramp does not crowd out the other launches.
  constexpr int max_runs_of_a_launch = 3;
  std::vector<MeasuredRun> runs;
  for (const PlacedLaunch& launch : std::views::reverse(launches)) {
    int taken = 0;
    for (const SteadyStretch& stretch : std::views::reverse(launch.logged.stretches)) {
      MeasuredRun run = launch.timed(stretch);
      if (&stretch == &launch.logged.stretches.back()) {
        run.peak_memory = launch.logged.peak_memory;
        run.memory_kind = launch.logged.memory_kind;
      }
      const auto later = std::ranges::find_if(
          runs, [&run](const MeasuredRun& other) { return is_same_trial(run, other); });
      if (later != runs.end() && !later->weighed()) {
        later->peak_memory = run.peak_memory;
        later->memory_kind = run.memory_kind;
      }
      if (later != runs.end() || runs.size() == max_runs || taken == max_runs_of_a_launch) {
        continue;
      }
      ++taken;
      runs.push_back(std::move(run));
    }
  }
  std::ranges::reverse(runs);
  return runs;
}

JobMismatch mismatch_of(const MeasuredRun& run) {
  constexpr double max_ratio = 100;
  constexpr double driver_share = 0.01;  // of the memory, by which a preset may be short
  if (run.peak_memory > run.job.cluster.accelerator.memory * (1 + driver_share)) {
    return JobMismatch::peak_memory;
  }
  if (fit::plausibility_of(run) == fit::Plausibility::cannot_have_fitted) {
    return JobMismatch::required_memory;
  }
  const double ratio = run.step_time / fit::predict(run).step_time;
  const bool is_plausible = ratio < max_ratio && ratio > 1 / max_ratio &&
                            run.step_time.value >= 1e-6 && run.step_time.value <= 1e7;
  return is_plausible ? JobMismatch::none : JobMismatch::step_time;
}

std::optional<Seconds> restart_before(const PlacedLaunch& launch) {
  const LoggedLaunch& logged = launch.logged;
  if (logged.gap.value == 0 || logged.stretches.empty()) {
    return std::nullopt;
  }
  const Seconds restart = logged.gap - launch.timed(logged.stretches.front()).step_time *
                                           static_cast<double>(logged.gap_steps);
  return restart.value >= 1 ? std::optional(restart) : std::nullopt;
}

std::optional<Seconds> measured_restart(const std::vector<PlacedLaunch>& launches) {
  std::vector<Seconds> restarts;
  for (const PlacedLaunch& launch : launches) {
    if (const std::optional<Seconds> restart = restart_before(launch)) {
      restarts.push_back(*restart);
    }
  }
  std::ranges::sort(restarts);
  return restarts.empty() ? std::nullopt : std::optional(restarts[restarts.size() / 2]);
}

std::optional<LastingSlowdown> lasting_slowdown(const std::vector<PlacedLaunch>& launches) {
  constexpr double min_slowdown = 1.05;
  constexpr Count min_readings = 5;
  std::optional<MeasuredRun> fastest;
  std::optional<LastingSlowdown> slowdown;
  for (const PlacedLaunch& launch : launches) {
    for (const SteadyStretch& stretch : launch.logged.stretches) {
      MeasuredRun run = launch.timed(stretch);
      if (stretch.readings < min_readings || !is_same_trial(run, launches.back().run)) {
        continue;
      }
      const bool goes_on = slowdown && !slowdown->ended_at_step;
      if (fastest && run.step_time > fastest->step_time * min_slowdown) {
        slowdown = {*fastest, std::move(run), goes_on ? slowdown->first_step : stretch.first_step};
        continue;
      }
      if (goes_on) {
        slowdown->ended_at_step = stretch.first_step;
      }
      if (!fastest || run.step_time < fastest->step_time) {
        fastest = std::move(run);
      }
    }
  }
  return slowdown;
}

}  // namespace shardshift
