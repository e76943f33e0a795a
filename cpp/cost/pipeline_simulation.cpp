#include "cost/pipeline_simulation.hpp"

#include <algorithm>

namespace shardshift {
namespace {

// Micro-batches go through a stage's chunks in rounds of pp: forward in order, backward in reverse.
PipelineSlot nth_pass(bool forward, int n, int pp, int vpp) {
  const int lap = n / pp % vpp;
  return {.forward = forward,
          .micro_batch = n / (pp * vpp) * pp + n % pp,
          .chunk = forward ? lap : vpp - 1 - lap};
}

// A warm-up of forward passes, then one forward and one backward in turn, then the backward ones
// left.
SimulatedStage order_stage(int stage, int pp, int vpp, int micro_batches) {
  const int passes = micro_batches * vpp;
  const int later = pp - 1 - stage;
  const int warm_up = vpp == 1 ? later : 2 * later + (vpp - 1) * pp;
  SimulatedStage ordered;
  for (int forwards = 0, backwards = 0; backwards < passes;) {
    const bool forward = forwards < passes && forwards - backwards <= warm_up;
    ordered.slots.push_back(nth_pass(forward, forward ? forwards++ : backwards++, pp, vpp));
    ordered.most_in_flight = std::max(ordered.most_in_flight, forwards - backwards);
  }
  return ordered;
}

// A micro-batch's path is every chunk forward and then every chunk backward, one after another.
struct Path {
  int done = 0;
  Seconds ready;
};

}  // namespace

SimulatedPipeline simulate_pipeline(std::span<const ChunkTime> chunks, int pp, int micro_batches) {
  const int chunk_count = static_cast<int>(chunks.size());
  SimulatedPipeline pipeline;
  for (int stage = 0; stage < pp; ++stage) {
    pipeline.stages.push_back(order_stage(stage, pp, chunk_count / pp, micro_batches));
  }
  std::vector<Path> paths(micro_batches);
  std::vector<std::size_t> next(pp);
  Seconds busy;
  const auto run_next = [&](int stage) {
    std::vector<PipelineSlot>& slots = pipeline.stages[stage].slots;
    if (next[stage] == slots.size()) {
      return false;
    }
    PipelineSlot& slot = slots[next[stage]];
    Path& path = paths[slot.micro_batch];
    const int chunk = slot.chunk * pp + stage;
    if (path.done != (slot.forward ? chunk : 2 * chunk_count - 1 - chunk)) {
      return false;
    }
    const Seconds length = slot.forward ? chunks[chunk].forward : chunks[chunk].backward;
    slot.start = std::max(path.ready, next[stage] > 0 ? slots[next[stage] - 1].end : Seconds{});
    slot.end = slot.start + length;
    path = {.done = path.done + 1, .ready = slot.end};
    busy += length;
    pipeline.time = std::max(pipeline.time, slot.end);
    ++next[stage];
    return true;
  };
  // Each sweep goes down the stages and back, or a gradient would cost a sweep for every stage.
  for (bool moved = true; moved;) {
    moved = false;
    for (int visit = 0; visit < 2 * pp; ++visit) {
      while (run_next(std::min(visit, 2 * pp - 1 - visit))) {
        moved = true;
      }
    }
  }
  pipeline.idle_share = std::max(1 - busy / (pp * pipeline.time), 0.0);
  return pipeline;
}

}  // namespace shardshift
