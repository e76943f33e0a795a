#pragma once

#include <compare>
#include <cstdint>

namespace shardshift {

// A double that only adds to its own kind.
template <typename Unit>
struct Quantity {
  double value = 0;

  constexpr auto operator<=>(const Quantity&) const = default;
  // Emscripten compiles a comparison that goes through <=> to a dozen instructions.
  constexpr bool operator<(const Quantity& other) const { return value < other.value; }
  constexpr bool operator>(const Quantity& other) const { return value > other.value; }
  constexpr bool operator<=(const Quantity& other) const { return value <= other.value; }
  constexpr bool operator>=(const Quantity& other) const { return value >= other.value; }

  constexpr Quantity& operator+=(Quantity other) {
    value += other.value;
    return *this;
  }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return {a.value + b.value}; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return {a.value - b.value}; }
  friend constexpr Quantity operator*(Quantity a, double b) { return {a.value * b}; }
  friend constexpr Quantity operator*(double a, Quantity b) { return {a * b.value}; }
  friend constexpr Quantity operator/(Quantity a, double b) { return {a.value / b}; }
  friend constexpr double operator/(Quantity a, Quantity b) { return a.value / b.value; }
};

template <typename Unit>
struct PerSecond;

using Seconds = Quantity<struct SecondsUnit>;
using Bytes = Quantity<struct BytesUnit>;
using Flops = Quantity<struct FlopsUnit>;
using BytesPerSecond = Quantity<PerSecond<BytesUnit>>;
using FlopsPerSecond = Quantity<PerSecond<FlopsUnit>>;

template <typename Unit>
constexpr Seconds operator/(Quantity<Unit> amount, Quantity<PerSecond<Unit>> rate) {
  return {amount.value / rate.value};
}
template <typename Unit>
constexpr Quantity<Unit> operator*(Quantity<PerSecond<Unit>> rate, Seconds time) {
  return {rate.value * time.value};
}

// Counts that can pass 2^31. WASM's long and size_t have 32 bits, so neither will do.
using Count = std::int64_t;

constexpr Bytes gib(double count) { return {count * 1024 * 1024 * 1024}; }
constexpr double in_gib(Bytes bytes) { return bytes / gib(1); }
constexpr BytesPerSecond gbit_per_s(double count) { return {count * 1e9 / 8}; }
constexpr BytesPerSecond gbyte_per_s(double count) { return {count * 1e9}; }
constexpr FlopsPerSecond tflop_per_s(double count) { return {count * 1e12}; }

inline constexpr double seconds_per_hour = 3600;
inline constexpr double seconds_per_day = 86400;

}  // namespace shardshift
