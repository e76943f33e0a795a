#include "domain/restart_time.hpp"

#include <cmath>

namespace shardshift {

RestartTime restart_time(const RestartConstants& constants, Bytes state, int gpus) {
  const double by_state = std::pow(state / Bytes{1e12}, constants.state_exponent);
  const Seconds load{constants.load_seconds * by_state};
  return {.save = {constants.save_seconds * by_state},
          .startup = {constants.startup_seconds * std::pow(gpus, constants.gpus_exponent)},
          .load = load,
          .resharded_load = load + Seconds{constants.reshard_seconds}};
}

RestartTime restart_time(const SwitchSettings& settings, Bytes state, int gpus) {
  if (settings.method == SwitchMethod::fitted) {
    return settings.measured_restart ? RestartTime{.startup = *settings.measured_restart}
                                     : restart_time(fitted_restart, state, gpus);
  }
  const Seconds checkpoint = state / settings.storage_bandwidth;
  return {.save = checkpoint,
          .startup = settings.startup,
          .load = checkpoint,
          .resharded_load = checkpoint * settings.resharded_load_factor};
}

}  // namespace shardshift
