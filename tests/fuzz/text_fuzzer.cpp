// Text that is not JSON: numbers, layouts, tables of phases, lengths and runs, and launch scripts.
#include <cmath>

#include "domain/limits.hpp"
#include "fuzzing.hpp"
#include "io/import/megatron_script.hpp"
#include "io/layout_json.hpp"
#include "io/number.hpp"
#include "io/scenario/scenario_json.hpp"
#include "io/tables/runs_table.hpp"
#include "io/tables/workload_tables.hpp"

namespace shardshift::fuzzing {

void try_input(std::string_view text) {
  static const Scenario scenario = read_scenario(Field(Json::object({{"version", 1}})));
  for (const Suffixes suffixes : {Suffixes::decimal, Suffixes::binary}) {
    require(std::isfinite(parse_number(text, suffixes).value_or(0)), "a number is finite");
  }
  unless_refused([&] { read_axis_limits(Field(Json(text))); });
  unless_refused([&] { read_megatron_script(text, scenario); });
  switch (table_kind(text)) {
    case TableKind::phases:
      return unless_refused([&] { read_phase_table(text); });
    case TableKind::trace:
      return unless_refused([&] { read_trace_table(text); });
    case TableKind::runs:
      return unless_refused(
          [&] { read_runs_table(text, RunColumns::all, limits::calibration_runs); });
    case TableKind::none:
      return;
  }
}

}  // namespace shardshift::fuzzing
