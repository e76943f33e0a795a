#pragma once

#include <functional>
#include <vector>

#include "fit/measured_accuracy.hpp"

namespace shardshift::fit {

// How well one measured layout of a job predicts its others. Each figure is the median over sweeps
// of the median error in a sweep.
struct OneRunErrors {
  int sweeps = 0;
  double uncalibrated = 0;
  double one_factor = 0;  // every time is scaled as that run's was
  double calibrated = 0;
};

// Calibrates on each run of each sweep in turn. `constants_for` gives a source's constants.
OneRunErrors one_run_errors(
    const std::vector<TimedRun>& runs, JobKind kind,
    const std::function<const transformer::Constants&(std::string_view source)>& constants_for);

}  // namespace shardshift::fit
