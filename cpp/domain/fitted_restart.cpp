// Written by `npm run fit`. Do not edit.
#include "domain/restart_time.hpp"

namespace shardshift {

const RestartConstants fitted_restart{
    .startup_seconds = 30.1,
    .gpus_exponent = 0.317,
    .save_seconds = 62.1,
    .load_seconds = 155,
    .state_exponent = 0.0664,
    .reshard_seconds = 10,
    .low_factor = 0.53,
    .high_factor = 3.2,
};

}  // namespace shardshift
