#include <algorithm>
#include <array>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/cost_models.hpp"
#include "analysis/figures/map_ties.hpp"
#include "analysis/figures/memory_curve.hpp"
#include "analysis/map_cells.hpp"
#include "analysis/trust.hpp"
#include "io/field.hpp"
#include "io/scenario/scenario_json.hpp"
#include "search/recommended.hpp"

using namespace shardshift;
using Catch::Approx;

namespace {

Scenario figure_scenario(std::string_view text) {
  const Json given = Json::parse(text, "scenario");
  return read_scenario(Field(given, "scenario"));
}

}  // namespace

TEST_CASE("by the teaching formula, each change on the curve of memory is forced") {
  const Scenario scenario = figure_scenario(R"({"version": 1, "cost_model": "teaching"})");
  const auto model = make_cost_model(scenario);
  std::vector<int> teams;
  for (const MemoryPoint& point : memory_curve(scenario, *model)) {
    REQUIRE(point.held);
    const auto& [scored, parts] = *point.held;
    const double team = scored.layout.replica_gpus();
    CHECK(parts.state.value == Approx(scenario.teaching.state.value / team));
    CHECK(parts.activations.value ==
          Approx(scenario.teaching.activation_per_token.value * point.workload.seq / team));
    if (point.changes) {
      CHECK_FALSE(point.former->scored.score.fits);
      teams.push_back(scored.layout.replica_gpus());
    }
  }
  CHECK(teams == std::vector{2, 4, 8, 16, 32});
}

TEST_CASE("a real run's curve rises in length, adds up, and ends where nothing fits") {
  const Scenario scenario = figure_scenario(R"({"version": 1, "cluster": {"gpus": 4},
      "phases": [{"seq": 1048576, "tokens": 1e9}, {"seq": 10000, "tokens": 1e9}]})");
  const auto model = make_cost_model(scenario);
  const std::vector<MemoryPoint> points = memory_curve(scenario, *model);
  const auto length = [](const MemoryPoint& point) { return point.workload.seq; };
  CHECK(std::ranges::is_sorted(points, {}, length));
  CHECK(std::ranges::contains(points, 10000, length));
  CHECK(points.front().held);
  CHECK_FALSE(points.back().held);
  for (const MemoryPoint& point : points) {
    if (point.held) {
      const auto& [scored, parts] = *point.held;
      CHECK(scored.score.fits);
      CHECK((parts.state + parts.activations + parts.other).value ==
            Approx(scored.score.required_memory.value));
    }
  }
}

TEST_CASE("a map of ties has fewer regions, and each ties with the best in all its cells") {
  Scenario scenario = figure_scenario(R"({"version": 1})");
  SearchedMap map{.seqs = {8192, 10240, 12288, 14336, 16384}, .values = {40, 48, 56, 64}};
  const MapCells searched = search_map(scenario, map.axis, map.seqs, map.values, std::nullopt);
  map.regions = searched.regions;
  for (const MapCell& cell : searched.cells) {
    map.region.push_back(cell.region);
    map.tokens_per_s.push_back(cell.tokens_per_s);
  }
  const TiedMap tied = merge_ties(scenario, map);
  CHECK(tied.regions.size() < map.regions.size());

  for (std::size_t cell = 0; cell < tied.cells.size(); ++cell) {
    const auto& [min, max] = tied.regions.at(tied.cells[cell].region);
    AxisLimits named;
    for (const Axis axis : std::array{Axis::tp, Axis::pp, Axis::cp}) {
      for (int degree = axis_value(min, axis); degree <= axis_value(max, axis); ++degree) {
        named[axis].push_back(degree);
      }
    }
    set_value(map.axis, scenario, map.values[cell / map.seqs.size()]);
    const auto member = recommended_layout(
        *make_cost_model(scenario), scenario.workload_at(map.seqs[cell % map.seqs.size()]), named);
    REQUIRE(member);
    CHECK(member->score.tokens_per_s >= map.tokens_per_s[cell] * (1 - tie_band(scenario)));
  }
}
