#pragma once

#include "analysis/map_cells.hpp"
#include "io/field.hpp"

namespace shardshift::api {

// A layout by its degrees other than dp.
Json region_json(const Layout& layout);

Json map_grid_json(MapAxis axis, const MapGrid& grid);

Json map_cells_json(const Scenario& scenario, const MapCells& map,
                    const std::optional<AxisLimits>& pins);

// `set_value`, as the top-level members that replace those of the scenario as it was given.
Json members_with_value(const Field& given, const Scenario& scenario, MapAxis axis, double value);

// What opening a cell has changed.
Json cell_change_json(MapAxis axis, const Scenario& before, const Scenario& after,
                      const Phase& opened);

}  // namespace shardshift::api
