#include <algorithm>
#include <cmath>

#include "api/commands.hpp"
#include "api/cost_models.hpp"
#include "api/map_axis.hpp"
#include "api/request.hpp"
#include "api/result_json.hpp"
#include "control/static_plans.hpp"
#include "domain/input_error.hpp"
#include "domain/ladder.hpp"
#include "domain/limits.hpp"
#include "domain/text.hpp"
#include "io/layout_json.hpp"
#include "io/scenario_json.hpp"

// The commands `map_grid`, `map` and `map_cell`.
namespace shardshift::api {
namespace {

constexpr int default_size = 32;
constexpr Count shortest_seq = 128;

int nearest_index(const std::vector<Count>& rungs, double value) {
  const auto distance = [value](Count rung) {
    return std::abs(std::log(static_cast<double>(rung) / value));
  };
  return static_cast<int>(std::ranges::min_element(rungs, {}, distance) - rungs.begin());
}

// A pinned layout keeps its degrees and sharding. Its dp and its tuning follow the cell.
AxisLimits held_limits(const Field& pinned, const Scenario& scenario) {
  AxisLimits pins = sharding_pins(read_axis_limits(pinned));
  pins[Axis::dp].clear();
  pins[Axis::shard_group].clear();
  return scenario.search.overridden_by(pins);
}

// The distinct degrees that win somewhere. A cell's dp follows from its GPUs, so it is left out.
class Regions {
 public:
  int index_of(const Layout& layout) {
    Layout degrees;
    degrees.tp = layout.tp;
    degrees.pp = layout.pp;
    degrees.cp = layout.cp;
    degrees.ep = layout.ep;
    const auto index = std::ranges::find(found_, degrees) - found_.begin();
    if (index == std::ssize(found_)) {
      found_.push_back(degrees);
    }
    return static_cast<int>(index);
  }

  [[nodiscard]] Json json() const {
    return Json::array(found_, [](const Layout& layout) {
      const std::string label = degrees_label(layout);
      const std::size_t rest = label.find_first_of("tpce", label.find(' '));
      return Json::object({
          {"label", rest == std::string::npos ? "dp only" : label.substr(rest)},
          {"degrees",
           Json::object(
               {{"tp", layout.tp}, {"pp", layout.pp}, {"cp", layout.cp}, {"ep", layout.ep}})},
      });
    });
  }

 private:
  std::vector<Layout> found_;
};

}  // namespace

Json map_grid_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario", "axis", "size"});
  const Scenario scenario = requested_scenario(request);
  const MapAxis axis(request["axis"], scenario.cost_model);
  int size = default_size;
  request["size"].read(size, 2, limits::map_side);

  const auto [shortest, longest] = std::ranges::minmax(
      scenario.phases, {}, [](const Phase& phase) { return phase.workload.seq; });
  const std::vector<Count> seqs = ladder_around({.least = shortest.workload.seq,
                                                 .most = longest.workload.seq,
                                                 .floor = shortest_seq,
                                                 .ceiling = limits::seq},
                                                size, 4);
  const std::vector<Count> values = axis.values_around(scenario, size);
  const auto step_json = [&](const Phase& phase) {
    const double value = axis.value_in(scenario, phase.workload);
    return Json::object({{"seq", phase.workload.seq},
                         {"value", value},
                         {"column", nearest_index(seqs, phase.workload.seq)},
                         {"row", nearest_index(values, value)}});
  };
  return Json::object({{"axis", axis.name()},
                       {"axis_label", axis.label()},
                       {"seqs", seqs},
                       {"values", values},
                       {"path", Json::array(scenario.phases, step_json)}});
}

Json map_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "axis", "seqs", "values", "pinned"});
  Scenario scenario = requested_scenario(request);
  const MapAxis axis(request["axis"], scenario.cost_model);
  const std::vector<Field> columns = request["seqs"].items(limits::map_side);
  const std::vector<Field> rows = request["values"].items(limits::map_side);
  const bool pinned = static_cast<bool>(request["pinned"]);
  const AxisLimits held = held_limits(request["pinned"], scenario);

  Regions regions;
  std::vector<int> region;
  std::vector<double> rates;
  std::vector<double> rates_per_gpu;
  std::vector<double> losses;
  for (const Field& row : rows) {
    axis.set(scenario, axis.read_value(row));
    const auto model = make_cost_model(scenario);
    for (const Field& column : columns) {
      const Workload workload = scenario.workload_at(column.integer(1, limits::seq));
      const auto best = best_layout(*model, workload, scenario.search);
      region.push_back(best ? regions.index_of(best->layout) : -1);
      rates.push_back(best ? best->score.tokens_per_s : 0);
      rates_per_gpu.push_back(rates.back() / workload.gpus);
      const auto kept = pinned && best ? best_layout(*model, workload, held) : std::nullopt;
      losses.push_back(kept ? std::max(0.0, 1 - kept->score.tokens_per_s / rates.back()) : 1);
    }
    host.progress(static_cast<double>(&row - rows.data() + 1) / static_cast<double>(rows.size()));
  }
  Json report = Json::object({{"regions", regions.json()},
                              {"region", region},
                              {"tokens_per_s", rates},
                              {"tokens_per_s_per_gpu", rates_per_gpu}});
  if (pinned) {
    report.set("pinned_loss", losses);
  }
  return report;
}

Json map_cell_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario", "axis", "seq", "value"});
  const Json original = given_scenario(request);
  const Field given(original, "scenario");
  const MapAxis axis(request["axis"], read_scenario(given).cost_model);
  Json opened = original;
  opened.merge(axis.members_for(given, axis.read_value(request["value"])));
  Scenario scenario = read_scenario(Field(opened, "scenario"));

  // The cell joins the run as a phase, in order of length, and as long as its neighbour.
  const Workload workload = scenario.workload_at(request["seq"].integer(1, limits::seq));
  std::vector<Phase>& phases = scenario.phases;
  auto place = std::ranges::find(phases, workload, &Phase::workload);
  if (place == phases.end()) {
    if (scenario.control.workload.lengths) {
      throw InputError("workload.lengths", fill("has no step padded to {} tokens; pick a length "
                                                "that the run has, or give the run as phases",
                                                {grouped(workload.seq)}));
    }
    if (phases.size() >= limits::phases) {
      throw InputError(
          "phases", fill("has no room for the cell: the limit is {}", {grouped(limits::phases)}));
    }
    place = std::ranges::find_if(
        phases, [&](const Phase& phase) { return phase.workload.seq > workload.seq; });
    place =
        phases.insert(place, {workload, (place == phases.end() ? phases.back() : *place).amount});
    opened.set("phases", phases_json(scenario));
  }
  const auto model = make_cost_model(scenario);
  return Json::object(
      {{"scenario", std::move(opened)},
       {"phase", static_cast<int>(place - phases.begin())},
       {"result", result_json(*model, workload, best_layout(*model, workload, scenario.search))}});
}

}  // namespace shardshift::api
