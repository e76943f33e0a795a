#include "analysis/cost_models.hpp"
#include "api/commands.hpp"
#include "api/reports/traffic_json.hpp"
#include "api/reports/view_change.hpp"
#include "api/request.hpp"
#include "domain/limits.hpp"

namespace shardshift::api {
namespace {

Workload read_workload(const Field& field, const Scenario& scenario) {
  field.allow_only({"seq", "gpus", "batch_tokens", "document_length"});
  Workload workload = requested_workload(field, scenario);
  field["document_length"].read(workload.document_length, 1, limits::seq);
  return workload;
}

std::vector<Bytes> received_by_cell(const Reshard& moved, int gpus, int cell_gpus) {
  std::vector<Bytes> cells((gpus + cell_gpus - 1) / cell_gpus);
  for (std::size_t rank = 0; rank < moved.received.size(); ++rank) {
    cells[rank / cell_gpus] += moved.received[rank];
  }
  return cells;
}

}  // namespace

Json switch_traffic_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario", "switch"});
  const Scenario scenario = requested_scenario(request);
  const auto model = make_cost_model(scenario);
  // An entry of a report is taken as it is, so its other fields are no error.
  const Field given = request["switch"];
  SwitchEnds ends;
  ends.before = read_workload(given["before"], scenario);
  ends.after = read_workload(given["after"], scenario);
  ends.from = requested_layout(given["from"], scenario, *model, ends.before).layout;
  ends.to = requested_layout(given["to"], scenario, *model, ends.after).layout;
  given["lost_gpus"].read(ends.lost_gpus, 0, 2 * limits::gpus);

  const Reshard moved = reshard(StateMap(*model), ends.from, ends.to, ends.lost_gpus);
  Json report = view_change_json(ends, moved);
  report.merge(Json::object({
      {"before", drawn_matrix_json(*model, ends.from, model->explain(ends.before, ends.from))},
      {"after", drawn_matrix_json(*model, ends.to, model->explain(ends.after, ends.to))},
      {"received_bytes", received_by_cell(moved, ends.after.gpus, gpus_per_cell(*model, ends.to))},
  }));
  return report;
}

}  // namespace shardshift::api
