#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "packing/placement.hpp"

namespace shardshift::packing {

// The fewest ranks that hold a document are 2 to this power.
inline int min_level(int length, const Ranks& ranks) {
  return length <= ranks.tokens
             ? 0
             : std::bit_width(static_cast<unsigned>((length - 1) / ranks.tokens));
}

// The documents that have no ranks yet, by their position from the longest. A scheduler passes over
// them once for each micro-batch, so finding the next one must not cost a scan.
class WaitingDocuments {
 public:
  explicit WaitingDocuments(const DrawnStep& step) : next_(step.size() + 1) {
    std::ranges::generate(next_, [position = 0]() mutable { return position++; });
    lengths_.reserve(step.size());
    for (const int document : step.longest_first) {
      lengths_.push_back(step.lengths[document]);
    }
  }

  [[nodiscard]] int end() const { return static_cast<int>(lengths_.size()); }
  [[nodiscard]] int length(int position) const { return lengths_[position]; }
  void take(int position) { next_[position] = position + 1; }

  // The first at this position or after it.
  int from(int position) {
    while (next_[position] != position) {
      position = next_[position] = next_[next_[position]];
    }
    return position;
  }

  // The first after this position that is no longer than `tokens`.
  int within(int position, double tokens) {
    const auto found = std::partition_point(lengths_.begin() + position + 1, lengths_.end(),
                                            [tokens](int length) { return length > tokens; });
    return from(static_cast<int>(found - lengths_.begin()));
  }

 private:
  std::vector<int> lengths_;
  std::vector<int> next_;
};

// Megatron leaves no rank empty: it doubles the smallest groups, from the first, until they fill
// the ranks. `sizes` fall from first to last, and still do after it.
inline void widen_to_fill(std::vector<int>& sizes, int ranks) {
  int free = ranks - std::reduce(sizes.begin(), sizes.end());
  while (free > 0 && sizes.back() < widest_group(ranks)) {
    const int smallest = sizes.back();
    for (int& size : sizes) {
      if (size == smallest && free > 0) {
        free -= size;
        size *= 2;
      }
    }
  }
}

}  // namespace shardshift::packing
