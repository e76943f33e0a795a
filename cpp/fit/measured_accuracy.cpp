#include "fit/measured_accuracy.hpp"

#include <cmath>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "fit/calibrated.hpp"

namespace shardshift::fit {
namespace {

void find_exposures(std::vector<TimedRun>& runs, const transformer::Constants& constants) {
  std::string_view origin;
  Experience others;
  for (TimedRun& timed : runs) {
    const MeasuredRun& run = *timed.run;
    if (origin != origin_of(run.source)) {
      origin = origin_of(run.source);
      others = {};
      for (const TimedRun& other : runs) {
        if (origin_of(other.run->source) != origin) {
          others.add(*other.run);
        }
      }
    }
    timed.exposure = {
        .network_share = share_of(&transformer::Slowdowns::inter_node, run, constants),
        .familiar =
            support_for(run.job, run.workload, others.coverage, others.features).familiar()};
  }
}

}  // namespace

std::string tuning_label(const Layout& layout) {
  return fill("{} · micro-batch {}", {sharding_label(layout), grouped(layout.micro_batch)});
}

TimeErrors time_errors(std::span<const TimedRun> runs, std::string_view source) {
  std::vector<double> fitted;
  std::vector<double> held_out;
  for (const TimedRun& timed : runs) {
    if (source.empty() || timed.run->source == source) {
      fitted.push_back(timed.error());
      held_out.push_back(timed.held_out_error());
    }
  }
  return {.fitted = spread_of(std::move(fitted)), .held_out = spread_of(std::move(held_out))};
}

KindErrors kind_errors(std::span<const TimedRun> runs, JobKind kind, const Tolerances& tolerances) {
  GroupedValues fitted;
  GroupedValues held_out;
  GroupedValues inside;
  for (const TimedRun& timed : runs) {
    if (const Job& job = timed.run->job; job_kind(job) == kind) {
      const std::string_view origin = origin_of(timed.run->source);
      const double error = std::abs(timed.held_out_error());
      fitted.add(origin, std::abs(timed.error()));
      held_out.add(origin, error);
      inside.add(origin, error <= tolerances.error_band(job, timed.exposure) ? 1 : 0);
    }
  }
  return {.sources = fitted.groups(),
          .runs = fitted.count(),
          .fitted = fitted.typical(),
          .held_out = held_out.typical(),
          .held_out_p90 = held_out.quantile(0.9),
          .inside_band = inside.mean()};
}

std::vector<TimedRun> MeasuredAccuracy::worst(std::size_t count) const {
  std::vector<TimedRun> runs(std::min(count, timed.size()));
  const auto size = [](const TimedRun& run) { return std::abs(run.held_out_error()); };
  std::ranges::partial_sort_copy(timed, runs, std::ranges::greater{}, size, size);
  return runs;
}

std::vector<double> pair_errors_of(std::span<const TimedRun> sweep) {
  constexpr double good = 1.25;  // of the fastest time
  const auto measured = [](const TimedRun& timed) { return timed.run->step_time; };
  const Seconds slowest = good * measured(std::ranges::min(sweep, {}, measured));
  std::vector<double> errors;
  for (auto a = sweep.begin(); a != sweep.end(); ++a) {
    for (auto b = sweep.begin(); b != a; ++b) {
      if (std::max(measured(*a), measured(*b)) <= slowest) {
        errors.push_back(std::abs(std::log((1 + a->held_out_error()) / (1 + b->held_out_error()))));
      }
    }
  }
  return errors;
}

Picks MeasuredAccuracy::picks(const Tolerances& tolerances) const {
  std::vector<PredictedRun> known = all;
  std::erase_if(known, [](const PredictedRun& one) {
    return !one.run->timed() && one.run->status != RunStatus::oom;
  });
  const auto preference = [&](const PredictedRun& one) {
    const Job& job = one.run->job;
    const bool fits = one.predicted.fits;
    const double free = 1 - one.predicted.required / job.cluster.accelerator.memory;
    return std::tuple(!fits || free < tolerances.margin(job), !fits, one.predicted.step_time);
  };
  const auto outcome = [](const PredictedRun& one) {
    return std::pair(!one.run->ran(), one.run->step_time);
  };
  Picks picks;
  double losses = 0;
  for (const std::vector<PredictedRun>& sweep : sweeps_of(known)) {
    const MeasuredRun& best = *std::ranges::min(sweep, {}, outcome).run;
    const MeasuredRun& pick = *std::ranges::min(sweep, {}, preference).run;
    if (best.ran()) {
      ++picks.sweeps;
      picks.out_of_memory += pick.ran() ? 0 : 1;
      losses += pick.ran() ? 1 - best.step_time / pick.step_time : 0;
    }
  }
  picks.mean_loss = losses / std::max(picks.sweeps - picks.out_of_memory, 1);
  return picks;
}

std::vector<double> MeasuredAccuracy::device_memory_errors(std::string_view source) const {
  std::vector<double> errors;
  for (const auto& [run, predicted] : all) {
    if (run->ran() && run->peak_memory.value > 0 && run->memory_kind == MemoryKind::device &&
        (source.empty() || run->source == source)) {
      errors.push_back(predicted.required / run->peak_memory - 1);
    }
  }
  return errors;
}

MeasuredAccuracy measure_accuracy(std::span<const MeasuredRun> runs,
                                  const transformer::Constants& constants,
                                  std::span<const Seconds> held_out) {
  MeasuredAccuracy accuracy;
  std::array<std::vector<double>, 2> memory;
  for (const MeasuredRun& run : runs) {
    const Prediction predicted = predict(run, constants);
    accuracy.all.push_back({&run, predicted});
    ++(run.ran() ? accuracy.ran : accuracy.failed);
    if (predicted.fits == run.ran()) {
      ++(run.ran() ? accuracy.ran_said_to_fit : accuracy.failed_said_not_to_fit);
    }
    if (run.weighed()) {
      memory[std::to_underlying(run.memory_kind)].push_back(
          predicted.memory(run.memory_kind) / run.peak_memory - 1);
    }
    if (run.timed()) {
      accuracy.timed.push_back({&run, predicted.step_time, held_out[accuracy.timed.size()]});
    }
  }
  find_exposures(accuracy.timed, constants);
  accuracy.memory = {spread_of(memory[0]), spread_of(memory[1])};
  return accuracy;
}

}  // namespace shardshift::fit
