#include <utility>

#include "analysis/layout_table.hpp"
#include "analysis/trust.hpp"
#include "api/commands.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "api/wording/why_text.hpp"
#include "domain/limits.hpp"
#include "io/layout_json.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {
namespace {

constexpr std::array<std::string_view, 2> rows_names{"degrees", "all"};

LayoutTableQuery read_query(const Field& request) {
  LayoutTableQuery query;
  request["rows"].read(query.rows, rows_names);
  request["offset"].read(query.offset, 0, limits::listed_layouts);
  request["limit"].read(query.limit, 1, limits::listed_layouts);
  query.statuses.fill(!request["status"]);
  for (const Field& status : request["status"].items(layout_status_names.size())) {
    query.statuses[status.index_in(layout_status_names)] = true;
  }
  query.where = read_axis_limits(request["where"]);
  if (request["sort"]) {
    std::vector<std::string_view> names(axis_names.begin(), axis_names.end());
    names.insert(names.end(), layout_figure_names.begin(), layout_figure_names.end());
    const std::size_t key = request["sort"].index_in(names);
    if (key < axis_names.size()) {
      query.sort = static_cast<Axis>(key);
    } else {
      query.sort = static_cast<LayoutFigure>(key - axis_names.size());
    }
    query.descending = false;
  }
  request["descending"].read(query.descending);
  return query;
}

Json row_json(const CostModel& model, const Workload& workload, const LayoutTableRow& row) {
  const auto& [layout, score] = row.scored;
  Json json = result_json(model, workload, row.scored);
  json.merge(Json::object({
      {"status", layout_status_names[std::to_underlying(row.status)]},
      {"reason", score.fits ? Json() : Json(memory_shortage(model, score))},
      {"of_best", row.of_best},
      {"recommended", row.recommended},
      {"tie", row.tie},
      {"simplest", row.simplest},
      {"tight", is_tight(model, score)},
  }));
  if (row.status == LayoutStatus::rejected) {
    json.merge(label_json(Degrees::of(layout).layout(workload.gpus)));
    json.merge(Json::object({
        {"layout",
         Json::object(
             {{"dp", layout.dp}, {"tp", layout.tp}, {"pp", layout.pp}, {"cp", layout.cp}})},
        {"peak_memory_gib", nullptr},
        {"required_memory_gib", nullptr},
        {"reason", row.rejection},
    }));
  }
  return json;
}

}  // namespace

Json layouts_command(const Field& request, const Host& /*host*/) {
  const auto [scenario, workload, model] = read_workload_request(
      request, {"rows", "status", "where", "sort", "descending", "offset", "limit"});
  const LayoutTable table = layout_table(scenario, *model, workload, read_query(request));
  Json counts = Json::object();
  for (std::size_t status = 0; status < table.counts.size(); ++status) {
    counts.set(layout_status_names[status], table.counts[status]);
  }
  return Json::object({
      {"rows",
       Json::array(table.rows,
                   [&](const LayoutTableRow& row) { return row_json(*model, workload, row); })},
      {"total", table.total},
      {"counts", std::move(counts)},
      {"capacity_gib", in_gib(model->capacity())},
      {"safe_capacity_gib", in_gib(model->within_margin().capacity())},
  });
}

}  // namespace shardshift::api
