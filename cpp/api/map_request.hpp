#pragma once

#include <vector>

#include "analysis/map_axis.hpp"
#include "io/field.hpp"

// The parts that the map's commands' requests share.
namespace shardshift::api {

MapAxis read_map_axis(const Field& field, const Scenario& scenario);
double read_map_value(const Field& field, MapAxis axis);

// The columns' lengths, and the rows' values.
std::vector<int> read_map_seqs(const Field& list);
std::vector<double> read_map_values(const Field& list, MapAxis axis);

}  // namespace shardshift::api
