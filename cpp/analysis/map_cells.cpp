#include "analysis/map_cells.hpp"

#include <algorithm>
#include <memory>
#include <utility>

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

struct FoundCell {
  MapCell cell;
  std::optional<Layout> best;
};

FoundCell search_cell(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                      const std::optional<AxisLimits>& pins) {
  const auto best = recommended_layout(model, workload, limits);
  if (!best) {
    return {};
  }
  const double rate = best->score.tokens_per_s;
  MapCell cell{.tokens_per_s = rate, .tokens_per_s_per_gpu = rate / workload.gpus};
  if (const auto held =
          pins ? recommended_layout(model, workload, limits.stating(*pins)) : std::nullopt) {
    cell.pinned_loss = std::max(0.0, 1 - held->score.tokens_per_s / rate);
  }
  return {cell, best->layout};
}

MapCells with_regions(std::span<const FoundCell> found) {
  MapCells map;
  for (const auto& [cell, best] : found) {
    map.cells.push_back(cell);
    if (best) {
      map.cells.back().region = region_of(map.regions, *best);
    }
  }
  return map;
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
  // A model that serves every row searches a column at a time, each cell from the one before it.
  const bool one_model = axis == MapAxis::gpus;
  const std::size_t cells = seqs.size() * values.size();
  std::vector<FoundCell> found(cells);
  std::unique_ptr<CostModel> model;
  std::size_t rows_unfit = 0;  // from the first
  for (std::size_t done = 0; done < cells; ++done) {
    const std::size_t row = one_model ? done % values.size() : done / seqs.size();
    const std::size_t column = one_model ? done / values.size() : done % seqs.size();
    // Where nothing fits, nothing does on fewer GPUs, so the last column's edge is tried first.
    if (one_model && row == 0 && rows_unfit > 0) {
      set_value(axis, scenario, values[std::exchange(rows_unfit, 0) - 1]);
      recommended_layout(*model, scenario.workload_at(seqs[column]), scenario.search);
    }
    set_value(axis, scenario, values[row]);
    if (done == 0 || (!one_model && column == 0)) {
      model = make_cost_model(scenario);
    }
    found[row * seqs.size() + column] =
        search_cell(*model, scenario.workload_at(seqs[column]), scenario.search, pins);
    rows_unfit += row == rows_unfit && !found[row * seqs.size() + column].best ? 1 : 0;
    progress.count(done + 1, cells, "cells searched");
  }
  return with_regions(found);
}

MapCells search_phases(const Scenario& scenario, std::span<const int> phases,
                       const std::optional<AxisLimits>& pins) {
  std::vector<FoundCell> found;
  const auto model = make_cost_model(scenario);
  for (const int phase : phases) {
    found.push_back(search_cell(*model, scenario.phases[phase].workload, scenario.search, pins));
  }
  return with_regions(found);
}

}  // namespace shardshift
