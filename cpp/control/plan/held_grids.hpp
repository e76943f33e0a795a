#pragma once

#include <span>
#include <vector>

#include "control/simulate/run.hpp"
#include "search/grid_bounds.hpp"

namespace shardshift {

// The least regret of holding any sharding of one grid through a whole run.
struct HeldGrid {
  BoundedGrid grid;
  double regret = 0;
  std::vector<double> in_first_uses;  // its parts in the first conditions, up to 64 of them
};

// A condition's part of the run's ideal; infinite where nothing fits.
double weight_of(const Run& run, const ConditionUse& use);

// The conditions of a run, with those that rule out the most layouts first.
std::vector<ConditionUse> in_pruning_order(const Run& run);

// The degrees that some condition of the run offers.
std::vector<Degrees> offered_degrees(const Run& run);

// For a run whose GPUs do not vary: the grids of `degrees` that may run all of `uses` with at most
// `max_regret`, least regret first. It comes from the cost model's bounds, and scores no layout.
std::vector<HeldGrid> held_grids(const Run& run, std::span<const Degrees> degrees,
                                 std::span<const ConditionUse> uses, double max_regret);

}  // namespace shardshift
