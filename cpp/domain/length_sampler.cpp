#include "domain/length_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace shardshift {
namespace {

// Box and Muller's. `Random::bell` has no tails, and here the tail is what matters. Lengths are
// rounded, so a last digit that depends on the platform does not reach them.
double standard_normal(Random& random) {
  const double radius = std::sqrt(2 * random.exponential(1));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

class LogMoments {
 public:
  explicit LogMoments(double centre) : centre_(centre) {}

  void add(double length, double weight) {
    const double offset = std::log(length / centre_);
    weight_ += weight;
    sum_ += weight * offset;
    squares_ += weight * offset * offset;
  }
  [[nodiscard]] double deviation() const {
    const double mean = sum_ / weight_;
    return std::sqrt(std::max(squares_ / weight_ - mean * mean, 0.0));
  }

 private:
  double centre_;
  double weight_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

double length_within(const LengthBin& bin, double share) {
  const double from = std::max(bin.from, 1);
  return std::min<double>(std::floor(from + share * (bin.to - from + 1)), bin.to);
}

}  // namespace

LengthSampler::LengthSampler(const Documents& documents)
    : bins_(documents.preset != nullptr ? documents.preset->histogram : documents.histogram),
      lengths_(documents.lengths) {
  if (!bins_.empty()) {
    measure_histogram();
  } else if (!lengths_.empty()) {
    measure_lengths();
  } else {
    median_ = documents.median.value_or(1);
  }
  sigma_ = documents.sigma.value_or(own_sigma_);
}

void LengthSampler::measure_histogram() {
  double total = 0;
  for (const LengthBin& bin : bins_) {
    counts_through_.push_back(total += bin.count);
  }
  // The bins may come in any order, and overlap, so the median is found by halving.
  double above = std::ranges::max(bins_, {}, &LengthBin::to).to;
  while (median_ < above) {
    const double middle = std::floor((median_ + above) / 2);
    double within = 0;
    for (const LengthBin& bin : bins_) {
      const double from = std::max(bin.from, 1);
      within += bin.count * std::clamp((middle - from + 1) / (bin.to - from + 1), 0.0, 1.0);
    }
    if (2 * within >= total) {
      above = middle;
    } else {
      median_ = middle + 1;
    }
  }
  constexpr int points = 32;
  LogMoments moments(median_);
  for (const LengthBin& bin : bins_) {
    for (int point = 0; point < points; ++point) {
      moments.add(length_within(bin, (point + 0.5) / points), bin.count);
    }
  }
  own_sigma_ = moments.deviation();
}

void LengthSampler::measure_lengths() {
  std::vector<int> ranked(lengths_.begin(), lengths_.end());
  const auto middle = ranked.begin() + (std::ssize(ranked) - 1) / 2;
  std::ranges::nth_element(ranked, middle);
  median_ = *middle;
  LogMoments moments(median_);
  for (const int length : lengths_) {
    moments.add(length, 1);
  }
  own_sigma_ = moments.deviation();
}

double LengthSampler::histogram_length(double quantile) const {
  const double count = quantile * counts_through_.back();
  const auto through = std::min(std::ranges::upper_bound(counts_through_, count),
                                std::ranges::lower_bound(counts_through_, counts_through_.back()));
  const LengthBin& bin = bins_[through - counts_through_.begin()];
  return length_within(bin, std::max(1 - (*through - count) / bin.count, 0.0));
}

double LengthSampler::draw(Random& random) const {
  // Lengths that are all alike have no tail to stretch, so they grow a log-normal one.
  if (own_sigma_ == 0) {
    return std::max(std::round(median_ * std::exp(sigma_ * standard_normal(random))), 1.0);
  }
  const double quantile = random.uniform();
  const double length =
      bins_.empty()
          ? lengths_[static_cast<std::size_t>(quantile * static_cast<double>(lengths_.size()))]
          : histogram_length(quantile);
  return stretched(length);
}

double LengthSampler::stretched(double length) const {
  return sigma_ == own_sigma_
             ? length
             : std::max(std::round(median_ * std::pow(length / median_, sigma_ / own_sigma_)), 1.0);
}

double LengthSampler::longest() const {
  constexpr double far_deviations = 4.5;
  if (own_sigma_ == 0) {
    return std::round(median_ * std::exp(far_deviations * sigma_));
  }
  int longest = lengths_.empty() ? 1 : std::ranges::max(lengths_);
  for (const LengthBin& bin : bins_) {
    longest = bin.count > 0 ? std::max(longest, bin.to) : longest;
  }
  return stretched(longest);
}

int planned_seq(const Documents& documents, int max_seq) {
  const double longest = LengthSampler(documents).longest();
  int seq = 8192;  // shorter ones would spare no layout its cp
  while (seq < longest && seq < max_seq) {
    seq *= 2;
  }
  return std::min(seq, max_seq);
}

}  // namespace shardshift
