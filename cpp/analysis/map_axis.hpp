#pragma once

#include <array>
#include <cstdint>
#include <ranges>
#include <string_view>
#include <vector>

#include "domain/layout/axes.hpp"
#include "domain/scenario.hpp"

namespace shardshift {

// What a map sets against sequence length. Each name gives the unit of its values.
enum class MapAxis : std::uint8_t { gpus, network, memory, batch };
inline constexpr std::array<std::string_view, 4> map_axis_names{"gpus", "inter_node_gbit_per_gpu",
                                                                "memory_gib", "batch_tokens"};

// The degrees that name a region of a map. dp follows from the GPUs.
inline auto mapped_degrees() {
  return axis_table | std::views::filter(
                          [](const AxisRow& row) { return row.is_degree && row.axis != Axis::dp; });
}

double value_on(MapAxis axis, const Scenario& scenario, const Workload& workload);

// Sets the top-level figure, and leaves the phases alone.
void set_value(MapAxis axis, Scenario& scenario, double value);

// Where one of the scenario's phases lies on a map, and the cell nearest to it.
struct MapStep {
  int seq = 0;
  double value = 0;
  int column = 0;
  int row = 0;
};

// Round values, rising, that span the scenario's own.
struct MapGrid {
  std::vector<Count> seqs;
  std::vector<Count> values;
  std::vector<MapStep> path;
};

MapGrid map_grid(const Scenario& scenario, MapAxis axis, int size);

}  // namespace shardshift
