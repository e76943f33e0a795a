#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "search/bounded_search.hpp"

namespace shardshift {

// A smaller dp may split the batch far better than those on offer. There are too many to list, so
// only the fastest is looked for. This is why a GPU more is never slower.
class UnofferedSearch final : public BoundedSearch {
 public:
  UnofferedSearch(std::shared_ptr<Area> area, const IdleDegrees& idle)
      : BoundedSearch(std::move(area)), idle_(&idle) {}

  // Each of `families` is at its largest dp, with a bound that holds for every smaller one.
  std::optional<Scored> fastest(std::vector<BoundedGrid> families, std::span<const Degrees> offered,
                                double min_tokens_per_s);

 private:
  void keep(const Scored& scored) override;
  void descend(BoundedGrid family);

  const IdleDegrees* idle_;
  std::set<Degrees> offered_;
  int walks_ = 0;
  std::optional<Scored> fastest_;
};

}  // namespace shardshift
