#pragma once

namespace shardshift {

// The user's own measured runs.
struct Calibration {};

}  // namespace shardshift
