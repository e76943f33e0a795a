#include "analysis/map_cells.hpp"

#include <algorithm>

#include "analysis/cost_models.hpp"
#include "search/recommended.hpp"

namespace shardshift {
namespace {

int region_of(std::vector<Layout>& regions, const Layout& layout) {
  Layout degrees;
  for (const AxisRow& row : mapped_degrees()) {
    row.member.set(degrees, row.value_in(layout));
  }
  const auto index = std::ranges::find(regions, degrees) - regions.begin();
  if (index == std::ssize(regions)) {
    regions.push_back(degrees);
  }
  return static_cast<int>(index);
}

void add_cell(MapCells& map, const CostModel& model, const Workload& workload,
              const AxisLimits& limits, const std::optional<AxisLimits>& pins) {
  MapCell& cell = map.cells.emplace_back();
  const auto best = recommended_layout(model, workload, limits);
  if (!best) {
    return;
  }
  cell.region = region_of(map.regions, best->layout);
  cell.tokens_per_s = best->score.tokens_per_s;
  cell.tokens_per_s_per_gpu = cell.tokens_per_s / workload.gpus;
  if (const auto held =
          pins ? recommended_layout(model, workload, limits.stating(*pins)) : std::nullopt) {
    cell.pinned_loss = std::max(0.0, 1 - held->score.tokens_per_s / cell.tokens_per_s);
  }
}

}  // namespace

AxisLimits map_pins(const AxisLimits& layout) {
  AxisLimits pins = sharding_pins(layout);
  pins[Axis::dp].clear();
  pins[Axis::shard_group].clear();
  return pins;
}

MapCells search_map(Scenario scenario, MapAxis axis, std::span<const int> seqs,
                    std::span<const double> values, const std::optional<AxisLimits>& pins,
                    const Progress& progress) {
  MapCells map;
  for (const double value : values) {
    set_value(axis, scenario, value);
    const auto model = make_cost_model(scenario);
    for (const int seq : seqs) {
      add_cell(map, *model, scenario.workload_at(seq), scenario.search, pins);
      progress.count(map.cells.size(), seqs.size() * values.size(), "cells searched");
    }
  }
  return map;
}

MapCells search_phases(const Scenario& scenario, std::span<const int> phases,
                       const std::optional<AxisLimits>& pins) {
  MapCells map;
  const auto model = make_cost_model(scenario);
  for (const int phase : phases) {
    add_cell(map, *model, scenario.phases[phase].workload, scenario.search, pins);
  }
  return map;
}

}  // namespace shardshift
