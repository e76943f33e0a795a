#include "api/reports/export_json.hpp"

#include <string>

#include "analysis/trust.hpp"
#include "api/reports/result_json.hpp"
#include "base/text.hpp"

namespace shardshift::api {
namespace {

Json launch_json(const Launch& launch) {
  std::vector<std::string> args = launch.first_start_args;
  args.insert(args.end(), launch.args.begin(), launch.args.end());
  return Json::object({{"args", args},
                       {"first_start_args", launch.first_start_args},
                       {"remove", launch.remove},
                       {"env", text_map(launch.env)},
                       {"files", text_map(launch.files)},
                       {"checkpoint", launch.checkpoint},
                       {"warnings", launch.warnings}});
}

}  // namespace

Json text_map(const std::vector<NamedText>& entries) {
  Json map = Json::object();
  for (const NamedText& entry : entries) {
    map.set(entry.name, entry.text);
  }
  return map;
}

Json launches_json(const WrittenRun& run, const Job& job, const CostModel& model,
                   const std::vector<PlannedLaunch>& planned) {
  std::size_t next = 0;
  return Json::array(planned, [&](const PlannedLaunch& launch) {
    Json entry = Json::object({{"phase", launch.phase}, {"seq", launch.workload.seq}});
    entry.merge(result_json(model, launch.workload, launch.scored));
    if (!launch.scored) {
      return entry.merge(
          launch_json({.warnings = {"No layout fits, so there is nothing to launch."}}));
    }
    const LegInRun place{job, run.legs, run.legs[next]};
    const Leg* previous = place.previous();
    entry.merge(
        Json::object({{"gpus", place.leg.layout.used_gpus()},
                      {"nodes", place.servers()},
                      {"gpus_per_node", place.gpus_per_server()},
                      {"first_step", place.leg.first_step},
                      {"last_step", place.leg.last_step},
                      {"reshards", previous != nullptr && sharding_of(previous->layout) !=
                                                              sharding_of(place.leg.layout)}}));
    Launch patch = run.patches[next++];
    if (const Score& score = launch.scored->score; is_tight(model, score)) {
      patch.warnings.insert(
          patch.warnings.begin(),
          fill("Memory is tight: it needs {} of {}. Try a few steps before you commit to it.",
               {gib_text(score.required_memory), gib_text(model.capacity())}));
    }
    return entry.merge(launch_json(patch));
  });
}

}  // namespace shardshift::api
