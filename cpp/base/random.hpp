#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

#include "base/units.hpp"

namespace shardshift {

// Each use of chance has its own stream, so that one seed can serve them all.
enum class RandomStream : std::uint8_t { noise, lengths, failures, documents };

// SplitMix64. The standard distributions differ between libraries, and a link must give the same
// numbers everywhere.
class Random {
 public:
  Random(Count seed, RandomStream stream) : state_(static_cast<std::uint64_t>(seed)) {
    state_ = bits() + std::to_underlying(stream);
    state_ = bits();
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  double exponential(double mean) { return -mean * std::log(1 - uniform()); }

  // Mean 0 and variance 1, from the sum of four uniforms. It is close to normal within its range of
  // ±3.46, and needs no function whose last digit depends on the platform.
  double bell() {
    const std::uint64_t draw = bits();
    const auto sum = static_cast<int>((draw & 0xffff) + (draw >> 16 & 0xffff) +
                                      (draw >> 32 & 0xffff) + (draw >> 48));
    return (sum - 2 * 0xffff) * (std::numbers::sqrt3 / 0x10000);
  }

 private:
  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  std::uint64_t state_;
};

}  // namespace shardshift
