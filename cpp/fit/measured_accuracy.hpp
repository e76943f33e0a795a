#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "cost/transformer/constants.hpp"
#include "domain/measured_run.hpp"
#include "fit/errors.hpp"
#include "fit/prediction.hpp"
#include "fit/record.hpp"
#include "fit/sources.hpp"

namespace shardshift::fit {

// The sharding and the micro-batch, which is often all that tells two runs of a sweep apart.
std::string tuning_label(const Layout& layout);

struct TimedRun {
  const MeasuredRun* run = nullptr;
  Seconds predicted;
  Seconds held_out;   // with its source left out of the fit
  Exposure exposure;  // as it is to the other sources' runs

  [[nodiscard]] double error() const { return predicted / run->step_time - 1; }
  [[nodiscard]] double held_out_error() const { return held_out / run->step_time - 1; }
};

struct TimeErrors {
  Spread fitted;
  Spread held_out;
};

// Of the runs from `source`, or of all where it is empty.
TimeErrors time_errors(std::span<const TimedRun> runs, std::string_view source = {});

// The errors of step time on one kind of job. Each source counts once.
struct KindErrors {
  int sources = 0;
  int runs = 0;
  double fitted = 0;  // the median of the sources' medians
  double held_out = 0;
  double held_out_p90 = 0;
  double inside_band = 0;  // the share of held-out times
};

KindErrors kind_errors(std::span<const TimedRun> runs, JobKind kind, const Tolerances& tolerances);

struct PredictedRun {
  const MeasuredRun* run = nullptr;
  Prediction predicted;
};

// The runs of each job that was run under two layouts or more.
template <typename Run>
std::vector<std::vector<Run>> sweeps_of(const std::vector<Run>& runs) {
  std::vector<std::vector<Run>> sweeps;
  for (const Run& one : runs) {
    if (one.run->sweep.empty()) {
      continue;
    }
    auto sweep = std::ranges::find_if(sweeps, [&](const std::vector<Run>& known) {
      return known[0].run->sweep == one.run->sweep && known[0].run->source == one.run->source;
    });
    (sweep == sweeps.end() ? sweeps.emplace_back() : *sweep).push_back(one);
  }
  std::erase_if(sweeps, [](const std::vector<Run>& sweep) { return sweep.size() < 2; });
  return sweeps;
}

// The errors of the held-out ratio of each two good layouts of a sweep.
std::vector<double> pair_errors_of(std::span<const TimedRun> sweep);

// What comes of taking, in each sweep, the layout predicted fastest of those called safe.
struct Picks {
  int sweeps = 0;
  int out_of_memory = 0;
  double mean_loss = 0;  // of throughput, by the picks that ran
};

struct MeasuredAccuracy {
  std::vector<PredictedRun> all;
  std::vector<TimedRun> timed;
  std::array<Spread, 2> memory;  // allocated, reserved
  int ran = 0;
  int ran_said_to_fit = 0;
  int failed = 0;
  int failed_said_not_to_fit = 0;

  [[nodiscard]] std::vector<TimedRun> worst(std::size_t count) const;
  [[nodiscard]] Picks picks(const Tolerances& tolerances) const;
  // Of each run that gives the driver's figure, what we say it needs over that figure, less one.
  [[nodiscard]] std::vector<double> device_memory_errors(std::string_view source = {}) const;
};

// It refers to the runs. `held_out` has a time for each timed one.
MeasuredAccuracy measure_accuracy(std::span<const MeasuredRun> runs,
                                  const transformer::Constants& constants,
                                  std::span<const Seconds> held_out);

}  // namespace shardshift::fit
