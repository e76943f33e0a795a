#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/map_axis.hpp"
#include "base/progress.hpp"
#include "search/search.hpp"

namespace shardshift {

struct MapCell {
  int region = -1;  // where nothing fits
  double tokens_per_s = 0;
  double tokens_per_s_per_gpu = 0;
  double pinned_loss = 1;  // the share of that which the pinned layout gives up
};

struct MapCells {
  // The distinct degrees that win somewhere. A cell's dp follows from its GPUs, so here it is 1.
  std::vector<Layout> regions;
  std::vector<MapCell> cells;
};

// A pinned layout keeps its degrees and sharding. Its dp and its tuning follow the cell.
AxisLimits map_pins(const AxisLimits& layout);

// The best layout at each length, a row for each value. `pins` are as `map_pins` gives them.
MapCells search_map(Scenario scenario, MapAxis axis, std::span<const int> seqs,
                    std::span<const double> values, const std::optional<AxisLimits>& pins,
                    const Progress& progress = {});

// The same at some of the scenario's own phases, which may lie between cells or have their own
// batch.
MapCells search_phases(const Scenario& scenario, std::span<const int> phases,
                       const std::optional<AxisLimits>& pins);

}  // namespace shardshift
