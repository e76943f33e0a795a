#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "control/learn/controller_state.hpp"
#include "control/learn/time_terms.hpp"

namespace shardshift {

// A world is one hypothesis about the cluster: that it is sound, or that one kind of time is off by
// a factor. The factors form a ladder from 1/2 to 64, whose rungs are √2 apart. A slow link can
// hide behind compute until it is several times slower, so no linear fit around the present
// estimate could stand in for the ladder.
using WorldId = int;
inline constexpr WorldId sound_world = 0;

// What a trial's step would take in each world. It times only what it is asked, and only once.
class Worlds {
 public:
  static constexpr double log_rung = 0.34657359027997264;  // half a doubling

  // The timings of one trial.
  struct Profile {
    Trial trial;
    std::vector<double> log_times;                      // by world; NaN until asked for
    std::array<double, TimeTerms::max_terms> shares{};  // of each term, in the sound world
  };

  // It refers to the terms.
  explicit Worlds(const TimeTerms& terms);

  [[nodiscard]] const TimeTerms& terms() const { return *terms_; }
  [[nodiscard]] int size() const { return static_cast<int>(timers_.size()); }
  // An index of the terms' kinds, or -1 in the sound world.
  [[nodiscard]] static int kind_in(WorldId world);
  [[nodiscard]] static double factor_in(WorldId world);
  [[nodiscard]] SlowTerms slow_terms(WorldId world) const;

  // Valid until the next `trim`.
  Profile& profile(const Trial& trial);
  double log_time(Profile& profile, WorldId world);
  // How much of the step follows the world's own kind of time.
  double own_share(Profile& profile, WorldId world);

  // Keeps the cache within its limit.
  void trim();

 private:
  const TimeTerms* terms_;
  std::vector<std::unique_ptr<CostModel>> timers_;  // by world
  std::vector<std::unique_ptr<CostModel>> nudged_;  // by term
  std::map<Trial, Profile> profiles_;
};

}  // namespace shardshift
