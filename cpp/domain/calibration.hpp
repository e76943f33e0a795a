#pragma once

#include <memory>
#include <vector>

#include "domain/measured_run.hpp"

namespace shardshift {

namespace fit {
struct KeptFits;
}

// The user's own timed runs. It holds no constant, so it outlives any change of them.
struct Calibration {
  std::vector<MeasuredRun> runs;
  // Null unless `fit::keep_fits` has been called. Copies share it.
  std::shared_ptr<fit::KeptFits> kept_fits;
};

}  // namespace shardshift
