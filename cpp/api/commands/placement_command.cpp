#include <algorithm>

#include "analysis/fine_tuning/overflow.hpp"
#include "api/commands.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "api/wording/shard_text.hpp"
#include "control/reshard/shards.hpp"
#include "control/traffic.hpp"

namespace shardshift::api {
namespace {

constexpr int max_gpus_listed = 512;

// Calls `visit` with the name and groups of each axis that has more than one rank.
template <typename Visit>
void for_each_axis(const Layout& layout, Visit visit) {
  for (std::size_t axis = 0; axis < traffic_axis_names.size(); ++axis) {
    if (const RankGroups groups = groups_on(layout, static_cast<TrafficAxis>(axis));
        groups.ranks > 1) {
      visit(traffic_axis_names[axis], groups);
    }
  }
}

Json gpu_json(const CostModel& model, const StateMap& state, const Layout& layout, int rank) {
  const bool idle = rank >= layout.used_gpus();
  Json index = Json::object();
  Json group = Json::object();
  if (!idle) {
    for_each_axis(layout, [&](std::string_view axis, const RankGroups& groups) {
      index.set(axis, groups.index(rank));
      group.set(axis, groups.group(rank));
    });
  }
  const StateSize held = idle ? StateSize{} : state.held(layout, rank);
  return Json::object({{"rank", rank},
                       {"node", model.placement(layout.used_gpus()).node_of(rank)},
                       {"idle", idle},
                       {"index", std::move(index)},
                       {"group", std::move(group)},
                       {"shard", idle ? "nothing" : shard_text(model, layout, rank)},
                       {"weights_gib", in_gib(held.weights)},
                       {"optimizer_gib", in_gib(held.optimizer)}});
}

}  // namespace

Json placement_command(const Field& request, const Host& /*host*/) {
  const auto [scenario, workload, model] = read_workload_request(request, {"layout"});
  const auto scored = requested_or_best_layout(request["layout"], scenario, *model, workload);
  const NodePlacement placement = model->placement(scored ? scored->layout.used_gpus() : 1);

  Json axes = Json::array();
  Json gpus = Json::array();
  if (scored) {
    const Layout& layout = scored->layout;
    for_each_axis(layout, [&](std::string_view axis, const RankGroups& groups) {
      axes.push(Json::object({{"axis", axis},
                              {"ranks", groups.ranks},
                              {"groups", layout.used_gpus() / groups.ranks},
                              {"crosses_nodes", placement.crosses_nodes(groups)}}));
    });
    const StateMap state(*model);
    for (int rank = 0; rank < std::min(workload.gpus, max_gpus_listed); ++rank) {
      gpus.push(gpu_json(*model, state, layout, rank));
    }
  }
  return Json::object(
      {{"layout", scored ? layout_json(*model, scored->layout) : Json()},
       {"label", scored ? sharding_label(scored->layout) : "no layout"},
       {"fits", scored && scored->score.fits},
       {"out_of_host_memory", scored && overflow_of(*model, scored->score).of_host()},
       {"total_gpus", workload.gpus},
       {"gpus_per_node", placement.per_node},
       {"axes", std::move(axes)},
       {"gpus", std::move(gpus)}});
}

}  // namespace shardshift::api
