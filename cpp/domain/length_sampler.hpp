#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "domain/documents.hpp"

namespace shardshift {

// Draws the lengths of a corpus. It must not outlive the documents.
class LengthSampler {
 public:
  explicit LengthSampler(const Documents& documents);

  // At least 1. A seed gives the same ranks of length at every sigma, so a longer tail changes each
  // drawn document smoothly.
  double draw(Random& random) const;

  // A log-normal has no longest, so it is the length that about three in a million pass.
  [[nodiscard]] double longest() const;
  [[nodiscard]] double median() const { return median_; }
  [[nodiscard]] double sigma() const { return sigma_; }
  // Of measured lengths, before they are stretched.
  [[nodiscard]] double own_sigma() const { return own_sigma_; }

 private:
  void measure_histogram();
  void measure_lengths();
  [[nodiscard]] double stretched(double length) const;
  [[nodiscard]] double histogram_length(double quantile) const;

  std::span<const LengthBin> bins_;
  std::vector<double> counts_through_;  // each bin and those before it
  std::span<const int> lengths_;
  double median_ = 1;
  double own_sigma_ = 0;
  double sigma_ = 0;
};

// The length of the sequences that a phase is planned with: the next power of two that holds any of
// its documents, from 8,192 up to `max_seq`. Nobody would shard for a document that never comes.
int planned_seq(const Documents& documents, int max_seq);

}  // namespace shardshift
