#pragma once

#include "domain/control_settings.hpp"

namespace shardshift {

// The parts of stopping a job and starting it again from a checkpoint.
struct RestartTime {
  Seconds save;
  Seconds startup;  // process groups, compiling, and the slow first steps
  Seconds load;
  Seconds resharded_load;  // in the place of `load`, into another sharding

  [[nodiscard]] Seconds total(bool saves, bool reshards) const {
    return (saves ? save : Seconds{}) + startup + (reshards ? resharded_load : load);
  }
};

// Power laws in the GPUs and in the state. Large jobs have faster storage, so a checkpoint's time
// grows far more slowly than its size.
struct RestartConstants {
  double startup_seconds = 0;  // on one GPU
  double gpus_exponent = 0;
  double save_seconds = 0;  // of one TB
  double load_seconds = 0;
  double state_exponent = 0;
  double reshard_seconds = 0;
  // Four in five published times, each left out of the fit, lie between these multiples of it.
  double low_factor = 1;
  double high_factor = 1;
};

// Written by `npm run fit`.
extern const RestartConstants fitted_restart;

RestartTime restart_time(const RestartConstants& constants, Bytes state, int gpus);
// Under `restart` or `fitted`. `state` is the whole model's weights and optimizer.
RestartTime restart_time(const SwitchSettings& settings, Bytes state, int gpus);

}  // namespace shardshift
