#pragma once

#include <vector>

#include "domain/measured_run.hpp"

namespace shardshift {

// The user's own timed runs. It holds no constant, so it outlives any change of them.
struct Calibration {
  std::vector<MeasuredRun> runs;
};

}  // namespace shardshift
