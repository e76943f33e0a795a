#include <algorithm>
#include <utility>

#include "analysis/cost_models.hpp"
#include "analysis/map_cells.hpp"
#include "analysis/remedies/scenario_edits.hpp"
#include "api/commands.hpp"
#include "api/map_request.hpp"
#include "api/reports/map_json.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/layout_json.hpp"
#include "io/scenario/scenario_json.hpp"
#include "search/recommended.hpp"

// The commands `map_grid`, `map` and `map_cell`.
namespace shardshift::api {
namespace {

void check_room_for(const Scenario& scenario, const Workload& cell) {
  if (std::ranges::contains(scenario.phases, cell, &Phase::workload)) {
    return;
  }
  if (scenario.control.workload.lengths) {
    throw InputError("workload.lengths", fill("has no step padded to {}; pick a length that the "
                                              "run has, or give the run as phases",
                                              {counted(cell.seq, "token")}));
  }
  if (scenario.phases.size() >= limits::phases) {
    throw InputError("phases",
                     fill("has no room for the cell: the limit is {}", {grouped(limits::phases)}));
  }
}

}  // namespace

Json map_grid_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario", "axis", "size"});
  const Scenario scenario = requested_scenario(request);
  const MapAxis axis = read_map_axis(request["axis"], scenario);
  int size = 32;
  request["size"].read(size, 2, limits::map_side);
  return map_grid_json(axis, map_grid(scenario, axis, size));
}

Json map_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "axis", "seqs", "values", "phases", "pinned"});
  const Scenario scenario = requested_scenario(request);
  const MapAxis axis = read_map_axis(request["axis"], scenario);
  const std::vector<int> seqs = read_map_seqs(request["seqs"]);
  const std::vector<double> values = read_map_values(request["values"], axis);
  std::vector<int> phases;
  for (const Field& phase : request["phases"].items(limits::map_side)) {
    phases.push_back(phase.integer(0, static_cast<int>(scenario.phases.size()) - 1));
  }
  const auto pins = request["pinned"] ? std::optional(map_pins(read_axis_limits(request["pinned"])))
                                      : std::nullopt;

  Json report =
      map_cells_json(scenario, search_map(scenario, axis, seqs, values, pins, host.progress), pins);
  if (request["phases"]) {
    report.set("phases", map_cells_json(scenario, search_phases(scenario, phases, pins), pins));
  }
  return report;
}

Json map_cell_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario", "axis", "seq", "value"});
  const Json original = given_scenario(request);
  const Field given(original, "scenario");
  const Scenario before = read_scenario(given);
  const MapAxis axis = read_map_axis(request["axis"], before);
  Json opened = original;
  opened.merge(members_with_value(given, before, axis, read_map_value(request["value"], axis)));
  Scenario scenario = scenario_in(opened);

  const Workload workload = scenario.workload_at(request["seq"].integer(1, limits::seq));
  check_room_for(scenario, workload);
  const int phase = add_phase(scenario, workload);
  if (scenario.phases.size() > before.phases.size()) {
    opened.set("phases", phases_json(scenario));
  }
  const auto model = make_cost_model(scenario);
  return Json::object(
      {{"scenario", std::move(opened)},
       {"phase", phase},
       {"change", cell_change_json(axis, before, scenario, scenario.phases[phase])},
       {"result",
        result_json(*model, workload, recommended_layout(*model, workload, scenario.search))}});
}

}  // namespace shardshift::api
