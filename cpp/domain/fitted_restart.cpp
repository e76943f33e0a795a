// Written by `npm run fit`. Do not edit.
#include "domain/restart_time.hpp"

namespace shardshift {

const RestartConstants fitted_restart{
    .startup_seconds = 31.6,
    .gpus_exponent = 0.31,
    .save_seconds = 62,
    .load_seconds = 152,
    .state_exponent = 0.0675,
    .reshard_seconds = 10,
    .low_factor = 0.532,
    .high_factor = 3.32,
};

}  // namespace shardshift
