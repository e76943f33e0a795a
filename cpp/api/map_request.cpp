#include "api/map_request.hpp"

#include "analysis/cost_models.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"

namespace shardshift::api {

MapAxis read_map_axis(const Field& field, const Scenario& scenario) {
  const auto axis = field.choice<MapAxis>(map_axis_names);
  const Capabilities model = capabilities_of(scenario);
  if (axis == MapAxis::batch && !model.fixed_batch) {
    field.fail(fill("the {} has no batch: each replica takes one sequence a step", {model.label}));
  }
  return axis;
}

double read_map_value(const Field& field, MapAxis axis) {
  if (axis == MapAxis::gpus || axis == MapAxis::batch) {
    return field.integer(1, axis == MapAxis::gpus ? limits::gpus : limits::batch_tokens);
  }
  return field.number(1e-3, 1e7);
}

std::vector<int> read_map_seqs(const Field& list) {
  std::vector<int> seqs;
  for (const Field& seq : list.items(limits::map_side)) {
    seqs.push_back(seq.integer(1, limits::seq));
  }
  return seqs;
}

std::vector<double> read_map_values(const Field& list, MapAxis axis) {
  std::vector<double> values;
  for (const Field& value : list.items(limits::map_side)) {
    values.push_back(read_map_value(value, axis));
  }
  return values;
}

}  // namespace shardshift::api
