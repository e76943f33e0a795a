#include <cstddef>
#include <string>
#include <vector>

#include "analysis/figures/map_ties.hpp"
#include "analysis/trust.hpp"
#include "api/commands.hpp"
#include "api/map_request.hpp"
#include "api/reports/map_json.hpp"
#include "api/request.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"

namespace shardshift::api {
namespace {

Layout read_region_degrees(const Field& degrees) {
  Layout layout;
  for (const AxisRow& row : mapped_degrees()) {
    row.member.set(layout, degrees[row.name].integer(1, limits::gpus));
  }
  return layout;
}

std::vector<Field> one_to_a_cell(const Field& list, std::size_t cells) {
  std::vector<Field> items = list.items(limits::map_side * limits::map_side);
  if (items.size() != cells) {
    list.fail(
        fill("must have a value for each of {}", {counted(static_cast<Count>(cells), "cell")}));
  }
  return items;
}

// As a region of the map, by its largest degrees, with a label such as "tp 8 · cp 5–8".
Json tied_region_json(const TiedRegion& region) {
  std::string label;
  for (const AxisRow& row : mapped_degrees()) {
    const int min = row.value_in(region.min);
    const int max = row.value_in(region.max);
    if (max > 1) {
      label += fill("{}{} {}{}", {label.empty() ? "" : " · ", row.label,
                                  min < max ? grouped(min) + "–" : "", grouped(max)});
    }
  }
  Json entry = region_json(region.max);
  if (!label.empty()) {
    entry.set("label", label);
  }
  return entry;
}

}  // namespace

Json map_ties_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "axis", "seqs", "values", "map"});
  const Scenario scenario = requested_scenario(request);
  SearchedMap map{.axis = read_map_axis(request["axis"], scenario)};
  map.seqs = read_map_seqs(request["seqs"]);
  map.values = read_map_values(request["values"], map.axis);
  const Field searched = request["map"];
  for (const Field& region : searched["regions"].items(limits::map_side * limits::map_side)) {
    map.regions.push_back(read_region_degrees(region["degrees"]));
  }
  const std::size_t cells = map.seqs.size() * map.values.size();
  for (const Field& region : one_to_a_cell(searched["region"], cells)) {
    map.region.push_back(region.integer(-1, static_cast<int>(map.regions.size()) - 1));
  }
  for (const Field& rate : one_to_a_cell(searched["tokens_per_s"], cells)) {
    map.tokens_per_s.push_back(rate.number(0, 1e300));
  }

  const TiedMap tied = merge_ties(scenario, map, host.progress);
  return Json::object(
      {{"tie_band", tie_band(scenario)},
       {"regions", Json::array(tied.regions, tied_region_json)},
       {"region", Json::array(tied.cells, [](const TiedCell& cell) { return cell.region; })},
       {"loss", Json::array(tied.cells, [](const TiedCell& cell) { return cell.loss; })}});
}

}  // namespace shardshift::api
