#include <algorithm>
#include <utility>

#include "api/commands.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "cost/pipeline_simulation.hpp"

namespace shardshift::api {
namespace {

// Enough whole rounds to show the warm-up, the steady state and the drain.
int drawn_micro_batches(int micro_batches, const Layout& layout) {
  constexpr int default_count = 24;
  constexpr int deep = 32;
  const int rounds = layout.pp > deep ? 1 : std::max(default_count / layout.pp, 2);
  return std::min(micro_batches, rounds * layout.pp);
}

Seconds bubble_of(const Breakdown& breakdown) {
  const auto bubble = std::ranges::find(breakdown.time, "pipeline_bubble", &Term<Seconds>::name);
  return bubble->amount;
}

// A model that knows no layers has like stages, which fill all of the step but its bubble.
std::vector<ChunkTime> even_chunks(const Breakdown& breakdown, int pp) {
  const Seconds each = (breakdown.score.step_time - bubble_of(breakdown)) / breakdown.micro_batches;
  return std::vector<ChunkTime>(pp, {.forward = each / 3, .backward = each * (2.0 / 3)});
}

Json slot_json(const PipelineSlot& slot) {
  return Json::object({{"pass", slot.forward ? "forward" : "backward"},
                       {"micro_batch", slot.micro_batch},
                       {"chunk", slot.chunk},
                       {"start_s", slot.start},
                       {"end_s", slot.end}});
}

Json stages_json(const SimulatedPipeline& pipeline, const Layout& layout, bool has_layers) {
  constexpr int max_drawn = 16;
  const int count = std::min(layout.pp, max_drawn);
  Json stages = Json::array();
  for (int i = 0; i < count; ++i) {
    const int stage = i * (layout.pp - 1) / std::max(count - 1, 1);
    stages.push(Json::object({
        {"stage", stage},
        {"layers",
         has_layers ? Json(layout.split.stage_layers(stage, layout.pp, layout.vpp)) : Json()},
        {"in_flight", pipeline.stages[stage].most_in_flight},
        {"slots", Json::array(pipeline.stages[stage].slots, slot_json)},
    }));
  }
  return stages;
}

}  // namespace

Json pipeline_command(const Field& request, const Host& /*host*/) {
  const auto [scenario, workload, model] = read_workload_request(request, {"layout"});
  const Layout layout = requested_layout(request["layout"], scenario, *model, workload).layout;
  const Breakdown breakdown = model->explain(workload, layout);

  std::vector<ChunkTime> chunks = model->chunk_times(workload, layout);
  const bool has_layers = !chunks.empty();
  if (!has_layers) {
    chunks = even_chunks(breakdown, layout.pp);
  }
  const int drawn = drawn_micro_batches(breakdown.micro_batches, layout);
  const SimulatedPipeline pipeline = simulate_pipeline(chunks, layout.pp, drawn);
  return Json::object({
      {"layout", layout_json(*model, layout)},
      {"label", model->capabilities().all_axes ? sharding_label(layout) : degrees_label(layout)},
      {"schedule", pipeline_schedule_names[std::to_underlying(layout.schedule())]},
      {"pp", layout.pp},
      {"vpp", layout.vpp},
      {"micro_batches", breakdown.micro_batches},
      {"bubble_share", bubble_of(breakdown) / breakdown.score.step_time},
      {"drawn_micro_batches", drawn},
      {"drawn_seconds", pipeline.time},
      {"drawn_idle_share", pipeline.idle_share},
      {"stages", stages_json(pipeline, layout, has_layers)},
  });
}

}  // namespace shardshift::api
