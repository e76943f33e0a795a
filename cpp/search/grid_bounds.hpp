#pragma once

#include <map>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "search/layout_space.hpp"

namespace shardshift {

// A choice of degrees on one expert grid, and what no layout of it passes. A model without experts
// has one grid.
struct BoundedGrid {
  double tokens_per_s = 0;
  Degrees degrees;
  int ep = 1;
  int etp = 1;
  double per_gpu = 0;  // on tokens/s, with any dp and pp

  auto operator<=>(const BoundedGrid&) const = default;

  // A grid must tile a stage, so its dp is a multiple of this.
  [[nodiscard]] int dp_unit() const {
    return ep * etp / std::gcd(ep * etp, degrees.cp * degrees.tp);
  }
};

// A scorer's bounds over what a space offers. It must not outlive either.
class GridBounds {
 public:
  GridBounds(const LayoutSpace& space, Scorer& scorer) : space_(&space), scorer_(&scorer) {}

  // From the number of GPUs alone, for these degrees and any smaller dp.
  double rough_bound(const Degrees& degrees, double floor_tokens_per_s);
  // Calls `then` with each grid whose rough bound reaches the floor, for some dp up to this one.
  template <typename Then>
  void each_grid(const Degrees& degrees, double floor_tokens_per_s, Then then) {
    for (BoundedGrid grid : grids_of(degrees, floor_tokens_per_s)) {
      grid.degrees = degrees;
      grid.tokens_per_s = grid.per_gpu * degrees.used_gpus();
      if (grid.tokens_per_s < floor_tokens_per_s) {
        break;
      }
      then(grid);
    }
  }

  double bound(const BoundedGrid& grid, double floor_tokens_per_s);
  // The same for its dp and each smaller one that `idle` has.
  double family_bound(const BoundedGrid& grid, const IdleDegrees& idle, double floor_tokens_per_s);

  [[nodiscard]] Layout layout_of(const BoundedGrid& grid) const;
  const BoundHints& hints_for(const Layout& layout, double floor_tokens_per_s);

 private:
  // Fastest for each GPU first. It may be empty where none reaches the floor.
  std::span<const BoundedGrid> grids_of(const Degrees& degrees, double floor_tokens_per_s);

  const LayoutSpace* space_;
  Scorer* scorer_;
  struct Grids {
    std::vector<BoundedGrid> bounded;
    double floor_tokens_per_s = 0;  // they hold of the layouts that reach this
  };
  std::map<std::pair<int, int>, Grids> grids_;  // by tp and cp
  Degrees hinted_{.tp = 0};
  BoundHints hints_;
};

}  // namespace shardshift
