#include "fit/restarts/restart_fit.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "base/rounding.hpp"
#include "fit/least_squares.hpp"

namespace shardshift::fit {
namespace {

// MLPerf's times run from init_start to init_stop, and are the median of three runs. The last three
// sources were read as others quote them.
// clang-format off
constexpr PublishedRestart restart_rows[]{
  // source, what was timed, billions of parameters, GPUs, hardware, seconds
  {"MLPerf Training 5.1", RestartPart::startup, 8, 8, "GB200", 43},
  {"MLPerf Training 5.1", RestartPart::startup, 8, 72, "GB200", 89},
  {"MLPerf Training 5.1", RestartPart::startup, 8, 512, "GB200", 159},
  {"MLPerf Training 5.1", RestartPart::startup, 8, 8, "GB300", 79},
  {"MLPerf Training 5.1", RestartPart::startup, 8, 72, "GB300", 129},
  {"MLPerf Training 5.1", RestartPart::startup, 8, 512, "GB300", 205},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 512, "GB200", 250},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 2560, "GB200", 479},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 5120, "GB200", 493},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 512, "GB300", 273},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 256, "B200", 469},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 448, "B200", 465},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 512, "H200", 1066},
  {"MLPerf Training 5.1", RestartPart::startup_and_load, 405, 1024, "H200", 915},
  {"BigScience's BLOOM", RestartPart::save, 176, 384, "GPFS", 40},
  {"ByteCheckpoint", RestartPart::save, 7, 1488, "HDFS", 20.13},
  {"ByteCheckpoint", RestartPart::save, 175, 4096, "HDFS", 200},
  {"ByteCheckpoint", RestartPart::save, 405, 8960, "HDFS", 51.06},
  {"ByteCheckpoint", RestartPart::load, 7, 1488, "HDFS", 265.73},
  {"ByteCheckpoint", RestartPart::load, 405, 8960, "HDFS", 129.49},
  {"PyTorch DCP", RestartPart::save, 7, 0, "", 148.8},
  {"Universal Checkpointing", RestartPart::save_and_reshard, 7, 0, "A100", 83},
  {"Universal Checkpointing", RestartPart::save_and_reshard, 42, 0, "A100", 218},
  {"Universal Checkpointing", RestartPart::save_and_reshard, 176, 0, "A100", 170},
  {"Universal Checkpointing", RestartPart::save_and_reshard, 1000, 0, "MI250X", 247},
};
// clang-format on

// Universal Checkpointing reports about this much over a plain load, from 7B to 1T parameters.
constexpr double published_reshard_seconds = 10;
// BF16 weights, and Adam's FP32 master weights and two moments.
constexpr double checkpoint_bytes_per_param = 14;

// Least squares on the logarithm of the time. The priors are wide enough to move nothing, and the
// exponents' bounds keep a larger job from restarting sooner.
RestartConstants fitted_on(std::span<const PublishedRestart> rows) {
  constexpr Prior log_seconds{.value = 4, .spread = 30, .least = 0, .most = 10};
  constexpr Prior exponent{.value = 0.25, .spread = 30, .least = 0, .most = 1};
  // The solver divides residuals by its scale, and the weights more than undo that.
  constexpr double scale = 100;
  RestartConstants constants;
  const Problem problem{
      .priors = {log_seconds, exponent, log_seconds, log_seconds, exponent},
      .weights = std::vector<double>(rows.size(), 100 * scale * scale),
      .scale = scale,
      .set =
          [&](std::span<const double> unknowns) {
            constants = {.startup_seconds = std::exp(unknowns[0]),
                         .gpus_exponent = unknowns[1],
                         .save_seconds = std::exp(unknowns[2]),
                         .load_seconds = std::exp(unknowns[3]),
                         .state_exponent = unknowns[4],
                         .reshard_seconds = published_reshard_seconds};
          },
      .residual =
          [&](std::size_t row) {
            return std::log(predicted_time(constants, rows[row]).value / rows[row].seconds);
          },
      .depends = [](std::size_t /*row*/, std::size_t /*unknown*/) { return true; }};
  problem.set(solve(problem).unknowns);
  return constants;
}

}  // namespace

std::span<const PublishedRestart> published_restarts() { return restart_rows; }

Seconds predicted_time(const RestartConstants& constants, const PublishedRestart& row) {
  const Bytes state{row.billion_params * 1e9 * checkpoint_bytes_per_param};
  const RestartTime time = restart_time(constants, state, row.gpus);
  switch (row.timed) {
    case RestartPart::startup:
      return time.startup;
    case RestartPart::startup_and_load:
      return time.startup + time.load;
    case RestartPart::save:
      return time.save;
    case RestartPart::load:
      return time.load;
    case RestartPart::save_and_reshard:
      break;
  }
  return time.save + time.resharded_load;
}

RestartFit fit_restarts(std::span<const PublishedRestart> rows) {
  RestartFit fit{.constants = fitted_on(rows)};
  std::vector<double> ratios;
  for (std::size_t left_out = 0; left_out < rows.size(); ++left_out) {
    std::vector<PublishedRestart> others(rows.begin(), rows.end());
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(left_out));
    fit.held_out.push_back(predicted_time(fitted_on(others), rows[left_out]));
    ratios.push_back(rows[left_out].seconds / fit.held_out.back().value);
  }
  std::ranges::sort(ratios);
  const std::size_t tenth = ratios.size() / 10;
  RestartConstants& constants = fit.constants;
  constants.low_factor = ratios[tenth];
  constants.high_factor = ratios[ratios.size() - 1 - tenth];
  for (double* value : {&constants.startup_seconds, &constants.gpus_exponent,
                        &constants.save_seconds, &constants.load_seconds, &constants.state_exponent,
                        &constants.low_factor, &constants.high_factor}) {
    *value = to_significant_digits(*value, 3);
  }
  return fit;
}

}  // namespace shardshift::fit
