#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "cost/scored.hpp"

namespace shardshift {

// Two rates closer than this share can round to the same nine digits.
inline constexpr double rate_resolution = 2e-8;

// Whether `a` is above `b` when both are rounded to nine digits.
bool faster(double a_tokens_per_s, double b_tokens_per_s);

// By tokens/s rounded to nine digits, then by the layout's fields.
bool ranks_before(const Scored& a, const Scored& b);

// The first `capacity` of the items offered, in the order of `Before`.
template <typename Item, typename Before>
class Leaders {
 public:
  Leaders(std::size_t capacity, Before before) : capacity_(capacity), before_(std::move(before)) {}

  void offer(const Item& item) {
    if (full()) {
      if (!before_(item, last())) {
        return;
      }
      std::pop_heap(heap_.begin(), heap_.end(), before_);
      heap_.pop_back();
    }
    heap_.push_back(item);
    std::push_heap(heap_.begin(), heap_.end(), before_);
  }

  [[nodiscard]] bool full() const { return heap_.size() >= capacity_; }
  [[nodiscard]] const Item& last() const { return heap_.front(); }

  std::vector<Item> take_sorted() {
    std::sort_heap(heap_.begin(), heap_.end(), before_);
    return std::move(heap_);
  }

 private:
  std::size_t capacity_;
  Before before_;
  std::vector<Item> heap_;
};

}  // namespace shardshift
