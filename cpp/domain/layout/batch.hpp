#pragma once

#include <algorithm>
#include <cmath>

#include "domain/job.hpp"

namespace shardshift {

// The global batches, in sequences, that the tolerance allows.
class BatchRange {
 public:
  BatchRange(const Workload& workload, double tolerance)
      : target_(static_cast<double>(workload.batch_tokens) / workload.seq),
        whole_target_(static_cast<int>(target_)),
        least_(static_cast<int>(std::ceil(target_ * (1 - tolerance) - rounding_slack))),
        most_(static_cast<int>(std::floor(target_ * (1 + tolerance) + rounding_slack))) {
    // Sequences come whole, so a tolerance that holds no whole number takes the nearest one.
    if (least_ > most_ && tolerance > 0 && target_ >= 1) {
      least_ = most_ = static_cast<int>(std::lround(target_));
    }
    least_ = std::max(least_, 1);
    // Documents need not fill their sequences, so a step may have room for more than it holds.
    if (workload.documents != nullptr) {
      constexpr int small_batch = 16;
      least_ = std::max(static_cast<int>(std::ceil(target_ - rounding_slack)), 1);
      most_ = std::max(2 * std::min(least_, 1 << 29), small_batch);
    }
  }

  [[nodiscard]] double target() const { return target_; }
  [[nodiscard]] int least() const { return least_; }
  [[nodiscard]] int most() const { return most_; }

  // The allowed multiple of `unit` nearest to the target, the smaller on a tie; 0 if there is none.
  [[nodiscard]] int nearest(Count unit) const {
    if (unit > most_) {
      return 0;
    }
    const int step = static_cast<int>(unit);
    const Count below = whole_target_ / step * Count{step};
    const Count above = below + step;
    const bool below_is_nearer = 2 * target_ <= static_cast<double>(below + above);
    if (below >= least_ && (below_is_nearer || above > most_)) {
      return static_cast<int>(below);
    }
    return above <= most_ ? static_cast<int>(above) : 0;
  }

 private:
  static constexpr double rounding_slack = 1e-9;
  double target_;
  int whole_target_;
  int least_;
  int most_;
};

}  // namespace shardshift
