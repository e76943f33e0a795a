#include "search/grid_bounds.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace shardshift {

GridBounds::GridBounds(const CostModel& model, const Workload& workload, const LayoutSpace& space,
                       Scorer& scorer)
    : space_(&space),
      scorer_(&scorer),
      is_bounded_(space.is_bounded()),
      workload_(workload),
      kept_(model.capabilities().idles_gpus && workload.documents == nullptr &&
                    space.limits()[Axis::cp].size() != 1
                ? &model.search_memory().grid_rates
                : nullptr) {
  if (kept_ != nullptr) {
    grids_ = kept_->take(workload_, space.limits());
  }
}

GridBounds::~GridBounds() {
  if (kept_ != nullptr) {
    kept_->give_back(workload_, space_->limits(), std::move(grids_));
  }
}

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

// A higher floor only lowers a bound, so one that is below the floor already can stand.
void GridBounds::bound_again(GridRates& rates, const Degrees& degrees, double floor_tokens_per_s) {
  if (floor_tokens_per_s < rates.floor_tokens_per_s) {
    rates.fastest_first.clear();
    for (const Layout& layout : space_->expert_grids(degrees)) {
      rates.fastest_first.push_back({no_bound, layout.ep, layout.etp});
    }
  }
  rates.floor_tokens_per_s = floor_tokens_per_s;
  for (auto& [per_gpu, ep, etp] : rates.fastest_first) {
    if (is_bounded_ && per_gpu * workload_.gpus >= floor_tokens_per_s) {
      const Layout layout = layout_of({.degrees = degrees, .ep = ep, .etp = etp});
      per_gpu = scorer_->per_gpu_bound_of_grid(layout, hints_for(layout, floor_tokens_per_s));
    }
  }
  std::ranges::sort(rates.fastest_first, std::greater{});
}

std::span<const GridRates::Grid> GridBounds::grids_of(const Degrees& degrees,
                                                      double floor_tokens_per_s) {
  constexpr double worth_bounding_again = 1.25;  // times the floor
  if (degrees.used_gpus() < min_gpus_) {
    return {};
  }
  if (const std::pair key(degrees.tp, degrees.cp);
      latest_grids_ == nullptr || latest_grids_->first != key) {
    latest_grids_ = &*grids_.try_emplace(key).first;
  }
  GridRates& rates = latest_grids_->second;
  if (floor_tokens_per_s < rates.floor_tokens_per_s ||
      floor_tokens_per_s > worth_bounding_again * rates.floor_tokens_per_s) {
    if (quick_bound(degrees) < floor_tokens_per_s) {
      return {};
    }
    bound_again(rates, degrees, floor_tokens_per_s);
  }
  return rates.fastest_first;
}

double GridBounds::quick_bound(const Degrees& degrees) {
  return is_bounded_ ? degrees.used_gpus() * scorer_->per_gpu_bound(space_->outline(degrees))
                     : no_bound;
}

int GridBounds::fewest_gpus(int tp, int cp, int max_gpus, double floor_tokens_per_s) {
  // No cluster is smaller than these degrees, so no grid is passed over.
  const Degrees largest{.dp = (max_gpus - 1) / (tp * cp) + 1, .tp = tp, .cp = cp};
  const std::span<const GridRates::Grid> grids = grids_of(largest, floor_tokens_per_s);
  const double per_gpu = grids.empty() ? 0 : grids.front().tokens_per_s_per_gpu;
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
