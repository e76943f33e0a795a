#pragma once

#include "api/api.hpp"
#include "io/field.hpp"

// Each command is defined in the file of its name, and the map's three in one. web/engine/types
// says what each takes and gives.
namespace shardshift::api {

Json catalog_command(const Field& request, const Host& host);
Json scenario_command(const Field& request, const Host& host);
Json plan_command(const Field& request, const Host& host);
Json search_command(const Field& request, const Host& host);
Json number_command(const Field& request, const Host& host);

Json layouts_command(const Field& request, const Host& host);
Json map_grid_command(const Field& request, const Host& host);
Json map_command(const Field& request, const Host& host);
Json map_cell_command(const Field& request, const Host& host);
Json map_ties_command(const Field& request, const Host& host);
Json memory_curve_command(const Field& request, const Host& host);
Json sizing_command(const Field& request, const Host& host);
Json pack_command(const Field& request, const Host& host);
Json pack_curve_command(const Field& request, const Host& host);
Json ladder_command(const Field& request, const Host& host);
Json advice_command(const Field& request, const Host& host);
Json simulate_command(const Field& request, const Host& host);
Json control_command(const Field& request, const Host& host);
Json switch_curve_command(const Field& request, const Host& host);
Json traffic_command(const Field& request, const Host& host);
Json switch_traffic_command(const Field& request, const Host& host);
Json placement_command(const Field& request, const Host& host);
Json explain_command(const Field& request, const Host& host);
Json compare_command(const Field& request, const Host& host);
Json import_command(const Field& request, const Host& host);
Json export_command(const Field& request, const Host& host);
Json predict_command(const Field& request, const Host& host);
Json calibrate_command(const Field& request, const Host& host);
Json table_configs_command(const Field& request, const Host& host);
Json accuracy_command(const Field& request, const Host& host);
Json pipeline_command(const Field& request, const Host& host);
Json read_log_command(const Field& request, const Host& host);
Json watch_command(const Field& request, const Host& host);
Json layers_command(const Field& request, const Host& host);
Json baseline_command(const Field& request, const Host& host);

}  // namespace shardshift::api
