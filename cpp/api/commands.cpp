#include "api/commands.hpp"

#include <algorithm>
#include <array>

namespace shardshift::api {
namespace {

constexpr std::array first_chart{
    Command{"catalog", catalog_command},
    Command{"scenario", scenario_command},
    Command{"plan", plan_command},
};

constexpr std::array rest{
    Command{"simulate", simulate_command},
    Command{"control", control_command},
    Command{"switch_curve", switch_curve_command},
    Command{"traffic", traffic_command},
    Command{"switch_traffic", switch_traffic_command},
    Command{"placement", placement_command},
    Command{"layouts", layouts_command},
    Command{"map_grid", map_grid_command},
    Command{"map", map_command},
    Command{"map_cell", map_cell_command},
    Command{"map_ties", map_ties_command},
    Command{"memory_curve", memory_curve_command},
    Command{"sizing", sizing_command},
    Command{"advice", advice_command},
    Command{"explain", explain_command},
    Command{"compare", compare_command},
    Command{"import", import_command},
    Command{"export", export_command},
    Command{"read_log", read_log_command},
    Command{"watch", watch_command},
    Command{"predict", predict_command},
    Command{"calibrate", calibrate_command},
    Command{"accuracy", accuracy_command},
    Command{"table_configs", table_configs_command},
    Command{"pipeline", pipeline_command},
    Command{"baseline", baseline_command},
    Command{"ladder", ladder_command},
    Command{"layers", layers_command},
    Command{"pack", pack_command},
    Command{"pack_curve", pack_curve_command},
};

template <std::size_t first_count, std::size_t second_count>
constexpr auto joined(const std::array<Command, first_count>& first,
                      const std::array<Command, second_count>& second) {
  std::array<Command, first_count + second_count> both{};
  std::ranges::copy(second, std::ranges::copy(first, both.begin()).out);
  return both;
}

constexpr auto core = joined(
    first_chart, std::array{Command{"search", search_command}, Command{"number", number_command}});
constexpr auto all = joined(core, rest);

}  // namespace

std::span<const Command> first_chart_commands() { return first_chart; }
std::span<const Command> core_commands() { return core; }
std::span<const Command> all_commands() { return all; }

}  // namespace shardshift::api
