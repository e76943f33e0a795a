#pragma once

#include <limits>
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

// A scorer's bounds over what a space offers. It must not outlive either, nor the scorer's model.
class GridBounds {
 public:
  GridBounds(const CostModel& model, const Workload& workload, const LayoutSpace& space,
             Scorer& scorer);
  GridBounds(const GridBounds&) = delete;
  GridBounds& operator=(const GridBounds&) = delete;
  ~GridBounds();

  // From then on, degrees that use fewer have no grids.
  void pass_over_fewer_gpus_than(int gpus) { min_gpus_ = gpus; }
  [[nodiscard]] int min_gpus() const { return min_gpus_; }

  // From tp and the number of GPUs alone. It costs next to nothing.
  double quick_bound(const Degrees& degrees);
  // The fewest GPUs with which this tp and cp may reach the floor, where `max_gpus` may.
  int fewest_gpus(int tp, int cp, int max_gpus, double floor_tokens_per_s);
  // Calls `then` with each grid whose `per_gpu` may reach the floor, with some dp up to this one.
  template <typename Then>
  void each_grid(const Degrees& degrees, double floor_tokens_per_s, Then then) {
    for (const auto& [per_gpu, ep, etp] : grids_of(degrees, floor_tokens_per_s)) {
      const BoundedGrid grid{per_gpu * degrees.used_gpus(), degrees, ep, etp, per_gpu};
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
  static constexpr double no_bound = std::numeric_limits<double>::infinity();

  // Fastest for each GPU first. It may be empty where none reaches the floor.
  std::span<const GridRates::Grid> grids_of(const Degrees& degrees, double floor_tokens_per_s);
  void bound_again(GridRates& rates, const Degrees& degrees, double floor_tokens_per_s);

  const LayoutSpace* space_;
  Scorer* scorer_;
  bool is_bounded_;
  Workload workload_;
  KeptGridRates* kept_;  // null where the limits leave too few grids to be worth keeping
  KeptGridRates::ByTpAndCp grids_;
  KeptGridRates::ByTpAndCp::value_type* latest_grids_ = nullptr;
  int min_gpus_ = 1;
  Degrees hinted_{.tp = 0};
  BoundHints hints_;
};

}  // namespace shardshift
