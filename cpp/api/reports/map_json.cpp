#include "api/reports/map_json.hpp"

#include <algorithm>
#include <utility>

#include "analysis/cost_models.hpp"

namespace shardshift::api {
namespace {

constexpr std::array<std::string_view, map_axis_names.size()> map_axis_labels{
    "GPUs", "Network (Gbit/s per GPU)", "Memory per GPU (GiB)", "Tokens a step"};

// A whole layout goes without its unused axes. In a partial one, an unnamed axis is a free one.
std::string pins_label(const AxisLimits& pins, bool all_axes) {
  const bool whole =
      !pins[Axis::tp].empty() && !pins[Axis::pp].empty() && (!all_axes || !pins[Axis::cp].empty());
  std::string label;
  for (const AxisRow& row : axis_table) {
    const std::vector<int>& values = pins[row.axis];
    if (values.empty() || (whole && values == std::vector{row.default_value()})) {
      continue;
    }
    label.append(label.empty() ? "" : " · ").append(row.label);
    for (const int& value : values) {
      label += (&value == values.data() ? " " : " or ") + std::to_string(value);
    }
  }
  if (label.empty()) {
    return whole ? "dp only" : "any layout";
  }
  return label;
}

Json with_member(const Field& object, std::string_view key, Json value) {
  Json changed = object.is_object() ? object.copy() : Json::object();
  changed.set(key, std::move(value));
  return changed;
}

}  // namespace

Json region_json(const Layout& layout) {
  const std::vector<LabelPart> parts = label_parts(layout);
  Json degrees = Json::object();
  for (const AxisRow& row : mapped_degrees()) {
    degrees.set(row.name, row.value_in(layout));
  }
  return Json::object(
      {{"label", parts.size() > 1 ? joined_label(std::span(parts).subspan(1)) : "dp only"},
       {"degrees", std::move(degrees)},
       {"gpus_per_replica", layout.replica_gpus()}});
}

Json map_grid_json(MapAxis axis, const MapGrid& grid) {
  const auto step_json = [](const MapStep& step) {
    return Json::object(
        {{"seq", step.seq}, {"value", step.value}, {"column", step.column}, {"row", step.row}});
  };
  return Json::object({{"axis", map_axis_names[std::to_underlying(axis)]},
                       {"axis_label", map_axis_labels[std::to_underlying(axis)]},
                       {"seqs", grid.seqs},
                       {"values", grid.values},
                       {"path", Json::array(grid.path, step_json)}});
}

Json map_cells_json(const Scenario& scenario, const MapCells& map,
                    const std::optional<AxisLimits>& pins) {
  const auto column = [&](auto figure) {
    return Json::array(map.cells, [figure](const MapCell& cell) { return cell.*figure; });
  };
  Json report = Json::object({{"regions", Json::array(map.regions, region_json)},
                              {"region", column(&MapCell::region)},
                              {"tokens_per_s", column(&MapCell::tokens_per_s)},
                              {"tokens_per_s_per_gpu", column(&MapCell::tokens_per_s_per_gpu)}});
  if (pins) {
    report.set("pinned_loss", column(&MapCell::pinned_loss));
    report.set("pinned_label", pins_label(*pins, capabilities_of(scenario).all_axes));
  }
  return report;
}

Json members_with_value(const Field& given, const Scenario& scenario, MapAxis axis, double value) {
  const std::string_view name = map_axis_names[std::to_underlying(axis)];
  const auto group = [&](std::string_view key, std::string_view member, Json figure) {
    return Json::object({{key, with_member(given[key], member, std::move(figure))}});
  };
  if (axis == MapAxis::batch) {
    return group("training", name, value);
  }
  if (!capabilities_of(scenario).real_job && axis != MapAxis::gpus) {
    return axis == MapAxis::memory ? group("teaching", "capacity_bytes", gib(value))
                                   : group("teaching", "inter_node_bytes_per_s", gbit_per_s(value));
  }
  if (axis != MapAxis::memory) {
    return group("cluster", name, value);
  }
  const Field accelerator = given["cluster"]["accelerator"];
  Json own = with_member(accelerator, name, value);
  if (accelerator.is_text()) {
    own.set("like", accelerator.text());
  }
  return group("cluster", "accelerator", std::move(own));
}

Json cell_change_json(MapAxis axis, const Scenario& before, const Scenario& after,
                      const Phase& opened) {
  const double value = value_on(axis, after, opened.workload);
  const auto apart = std::ranges::count_if(after.phases, [&](const Phase& phase) {
    return value_on(axis, after, phase.workload) != value;
  });
  const bool added = after.phases.size() > before.phases.size();
  return Json::object({
      {"value_before", value_on(axis, before, before.workload_at(0))},
      {"value_after", value},
      {"phases_with_own_value", static_cast<int>(apart)},
      {"phase_unit", phase_unit_names[std::to_underlying(after.phase_unit)]},
      {"added_amount", added ? Json(opened.amount) : Json()},
      {"run_amount_before", before.run_amount()},
      {"run_amount_after", after.run_amount()},
  });
}

}  // namespace shardshift::api
