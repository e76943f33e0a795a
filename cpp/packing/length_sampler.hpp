#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "domain/documents.hpp"

namespace shardshift::packing {

// Draws the lengths of a corpus. It must not outlive the documents.
class LengthSampler {
 public:
  explicit LengthSampler(const Documents& documents);

  // At least 1. A seed gives the same ranks of length at every sigma, so a longer tail changes each
  // drawn document smoothly.
  double draw(Random& random) const;

  [[nodiscard]] double median() const { return median_; }
  [[nodiscard]] double sigma() const { return sigma_; }
  // Of measured lengths, before they are stretched.
  [[nodiscard]] double own_sigma() const { return own_sigma_; }

 private:
  void measure_histogram();
  void measure_lengths();
  [[nodiscard]] double histogram_length(double quantile) const;

  std::span<const LengthBin> bins_;
  std::vector<double> counts_through_;  // each bin and those before it
  std::span<const int> lengths_;
  double median_ = 1;
  double own_sigma_ = 0;
  double sigma_ = 0;
};

}  // namespace shardshift::packing
