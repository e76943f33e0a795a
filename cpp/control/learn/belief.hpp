#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "control/controller/decision.hpp"
#include "control/learn/advice.hpp"
#include "control/learn/worlds.hpp"

namespace shardshift {

// How far a step's log time moves for one standard deviation of each thing that a world leaves
// open: the factor that all terms share, the world's own factor between its rungs, and each term's.
using TimeSlopes = std::array<double, 2 + TimeTerms::max_terms>;

// A trial's step, as it is believed.
struct Forecast {
  std::vector<double> log_times;  // in each explanation
  double log_time = 0;            // their median
  double sound_log_time = 0;      // before any measurement
  double lines = 0;               // of its reading, if it has one
  // In the likeliest explanation: what its doubt is made of, and the part that the readings settle.
  Trial trial;
  Layout sharding;
  TimeSlopes slopes{};
  std::vector<double> settled;
};

// What the readings say of the cluster. One slow layout has many explanations, so it keeps each
// with its probability. An explanation is a world, and within that a Gaussian process over log
// times: as in a calibration, a factor that all terms share and one for each, and also an error of
// each sharding's own.
class Belief {
 public:
  // It refers to the worlds. With no readings it trusts the cost model.
  Belief(Worlds& worlds, std::span<const Reading> readings, double noise);

  [[nodiscard]] Forecast forecast(const Trial& trial) const;
  // One standard deviation of a log time, and of the difference between two.
  [[nodiscard]] double doubt(const Forecast& forecast) const;
  [[nodiscard]] double doubt(const Forecast& a, const Forecast& b) const;

  // `log_tokens` is of the candidate's step over the current layout's. Where the cost model alone
  // does not prefer the candidate, or `is_wary`, only a gain beyond the doubt supports it.
  [[nodiscard]] Prospect prospect(const Forecast& current, const Forecast& candidate,
                                  double log_tokens, bool is_wary) const;

  // One world for each kind of time that may well be at fault, the likeliest first.
  [[nodiscard]] std::span<const WorldId> suspects() const { return suspects_; }
  [[nodiscard]] const std::optional<Finding>& finding() const { return finding_; }
  // Whether the cost model, times one factor, gives every reading.
  [[nodiscard]] bool is_as_predicted() const { return is_as_predicted_; }

 private:
  // The standard deviations that an explanation allows.
  struct Spreads {
    double shared = 0;
    double min_term = 0;
    double sharding = 0;
  };
  struct Explanation {
    WorldId world = sound_world;
    Spreads spreads;
    double probability = 0;          // its logarithm, until all are weighed
    std::vector<TimeSlopes> slopes;  // by reading
    std::vector<double> cholesky;    // of the readings' covariance, by rows
    std::vector<double> weights;     // that covariance's inverse, times the misses
    bool shows = false;              // its world changes some reading
  };
  struct Point {
    Reading reading;
    Layout sharding;
    int first_of_sharding = 0;  // the earliest point that has it
  };

  [[nodiscard]] TimeSlopes slopes_of(Worlds::Profile& profile, const Explanation& within) const;
  [[nodiscard]] double covariance(const Forecast& a, const Forecast& b) const;
  [[nodiscard]] Explanation explain(std::span<Worlds::Profile* const> profiles, double noise,
                                    WorldId world, Spreads spreads, double prior) const;
  void name_suspects();
  void keep_the_likely();
  void normalise();

  Worlds* worlds_;
  double noise_;
  std::vector<Point> points_;
  std::vector<Explanation> explanations_;  // the likeliest first
  std::vector<WorldId> suspects_;
  std::optional<Finding> finding_;
  bool is_as_predicted_ = true;
};

}  // namespace shardshift
