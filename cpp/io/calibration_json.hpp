#pragma once

#include "domain/calibration.hpp"
#include "io/field.hpp"

namespace shardshift {

inline Calibration read_calibration(const Field& /*field*/) { return {}; }

}  // namespace shardshift
