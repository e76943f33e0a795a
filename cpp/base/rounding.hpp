#pragma once

#include <cmath>

namespace shardshift {

// For a value that is not negative.
inline double to_significant_digits(double value, int digits) {
  const double scale = value > 0 ? std::pow(10.0, digits - 1 - std::floor(std::log10(value))) : 1;
  return std::round(value * scale) / scale;
}

}  // namespace shardshift
