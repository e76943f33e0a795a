#pragma once

#include "cost/transformer/constants.hpp"
#include "domain/measured_run.hpp"

namespace shardshift::fit {

struct Prediction {
  Seconds step_time;
  Bytes allocated;
  Bytes reserved;
  Bytes required;
  bool fits = false;

  [[nodiscard]] Bytes memory(MemoryKind kind) const {
    return kind == MemoryKind::allocated ? allocated : reserved;
  }
};

// It reads none of the run's measurements.
Prediction predict(const MeasuredRun& run,
                   const transformer::Constants& constants = transformer::fitted_constants(),
                   const transformer::Slowdowns& slowdowns = {});

}  // namespace shardshift::fit
