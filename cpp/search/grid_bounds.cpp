#include "search/grid_bounds.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

namespace shardshift {

const BoundHints& GridBounds::hints_for(const Layout& layout, double floor_tokens_per_s) {
  if (layout.tp != hinted_.tp || layout.pp != hinted_.pp || layout.cp != hinted_.cp) {
    hinted_ = Degrees::of(layout);
    hints_ = space_->hints_for(layout, 0);
  }
  hints_.min_gpus = min_gpus_;
  hints_.floor_tokens_per_s = floor_tokens_per_s;
  return hints_;
}

Layout GridBounds::layout_of(const BoundedGrid& grid) const {
  Layout layout = space_->outline(grid.degrees);
  layout.ep = grid.ep;
  layout.etp = grid.etp;
  return layout;
}

std::span<const BoundedGrid> GridBounds::grids_of(const Degrees& degrees,
                                                  double floor_tokens_per_s) {
  constexpr double worth_bounding_again = 1.25;  // times the floor
  if (degrees.used_gpus() < min_gpus_) {
    return {};
  }
  if (const std::pair key(degrees.tp, degrees.cp);
      latest_grids_ == nullptr || latest_grids_->first != key) {
    latest_grids_ = &*grids_.try_emplace(key).first;
  }
  Grids& grids = latest_grids_->second;
  if (floor_tokens_per_s >= grids.floor_tokens_per_s &&
      floor_tokens_per_s <= worth_bounding_again * grids.floor_tokens_per_s) {
    return grids.bounded;
  }
  if (quick_bound(degrees) < floor_tokens_per_s) {
    return {};
  }
  grids = {.floor_tokens_per_s = floor_tokens_per_s};
  for (const Layout& layout : space_->expert_grids(degrees)) {
    const double per_gpu =
        is_bounded_ ? scorer_->per_gpu_bound_of_grid(layout, hints_for(layout, floor_tokens_per_s))
                    : no_bound;
    grids.bounded.push_back({.ep = layout.ep, .etp = layout.etp, .per_gpu = per_gpu});
  }
  std::ranges::sort(grids.bounded, std::greater{}, [](const BoundedGrid& grid) {
    return std::tuple(grid.per_gpu, grid.ep, grid.etp);
  });
  return grids.bounded;
}

double GridBounds::quick_bound(const Degrees& degrees) {
  return is_bounded_ ? degrees.used_gpus() * scorer_->per_gpu_bound(space_->outline(degrees))
                     : no_bound;
}

int GridBounds::fewest_gpus(int tp, int cp, int max_gpus, double floor_tokens_per_s) {
  // No cluster is smaller than these degrees, so no grid is passed over.
  const Degrees largest{.dp = (max_gpus - 1) / (tp * cp) + 1, .tp = tp, .cp = cp};
  const std::span<const BoundedGrid> grids = grids_of(largest, floor_tokens_per_s);
  const double per_gpu = grids.empty() ? 0 : grids.front().per_gpu;
  return per_gpu == 0 || per_gpu * max_gpus < floor_tokens_per_s
             ? max_gpus + 1
             : std::max(min_gpus_, static_cast<int>(floor_tokens_per_s / per_gpu));
}

double GridBounds::bound(const BoundedGrid& grid, double floor_tokens_per_s) {
  const Layout layout = layout_of(grid);
  return is_bounded_
             ? scorer_->hinted_bound(layout, Depth::experts, hints_for(layout, floor_tokens_per_s))
             : no_bound;
}

// The scorer bounds the members that lie on nodes alike, so each way to lie is bounded at its
// largest dp. `per_gpu` covers those too small to reach the floor.
double GridBounds::family_bound(const BoundedGrid& grid, const IdleDegrees& idle,
                                double floor_tokens_per_s) {
  Layout member = layout_of(grid);
  const BoundHints& hints = hints_for(member, floor_tokens_per_s);
  const int replica_gpus = member.replica_gpus();
  const int node_gpus = idle.node_gpus();
  std::vector<std::array<int, 5>> bounded;
  double bound = 0;
  while (member.used_gpus() >= min_gpus_ &&
         member.used_gpus() * grid.per_gpu >= floor_tokens_per_s) {
    const int smaller_gpus = next_job_placed_otherwise(member.used_gpus(), node_gpus);
    bool is_new = true;
    if (node_gpus > max_server_gpus) {
      const auto placement =
          model_parallel_placement(member, NodePlacement::of(member.used_gpus(), node_gpus));
      is_new = !std::ranges::contains(bounded, placement);
      if (is_new) {
        bounded.push_back(placement);
      }
    }
    if (is_new) {
      bound = std::max(bound, scorer_->bound_over_smaller_dp(member, Depth::experts, hints));
    }
    member.dp = smaller_gpus < std::max(replica_gpus, min_gpus_)
                    ? 0
                    : idle.largest_dp(replica_gpus, smaller_gpus, grid.dp_unit());
  }
  return std::max(bound, member.used_gpus() >= min_gpus_ ? member.used_gpus() * grid.per_gpu : 0);
}

}  // namespace shardshift
