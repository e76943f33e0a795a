#pragma once

#include <algorithm>

#include "cost/transformer/layer/activations.hpp"
#include "cost/transformer/layer/layer_time.hpp"
#include "cost/transformer/parallel/pipeline/stages.hpp"
#include "cost/transformer/state/memory.hpp"

// The first parts of a step: where its GPUs lie, and what one micro-batch costs on them.
namespace shardshift::transformer {

// From dp, tp, pp and cp.
struct Grid {
  NodePlacement job;
  Group tensor;
  Group context;
  bool stages_cross_nodes = false;
  double straggler_share = 0;
  int gpus_per_host = 1;
  Bytes runtime_memory;
};

Grid grid_on(NodePlacement job, const Layout& layout, const Setup& setup);

inline Grid grid_of(const Layout& layout, const Setup& setup) {
  return grid_on(NodePlacement::of(layout.used_gpus(), setup.fabric.node_gpus), layout, setup);
}

// The part of a layer's expert weights that a rank holds.
inline double expert_part(const Layout& layout) { return 1.0 / (layout.ep * layout.etp); }

void set_recompute(MicroBatch& batch, Recompute recompute, int modules, const Setup& setup);

// From those, and the axes down to Depth::micro_batch.
MicroBatch micro_batch_of(const Layout& layout, int seq, const Grid& grid, const Setup& setup);

struct MicroBatchMemory {
  ByKind<Bytes> kept;          // by one layer
  double offloaded_share = 0;  // of that
  Bytes mtp;                   // kept by all its modules
  Bytes logits;
  Bytes launch_logits;     // what the launch's own loss adds to the last stage's peak
  Bytes layer_workspace;   // what a stage needs at the height of a layer's backward pass
  Bytes output_workspace;  // what the last stage needs at the height of the loss, beside logits
};

MicroBatchMemory micro_batch_memory(const ModelShard& shard, const MicroBatch& batch,
                                    const Setup& setup);

// Unless its segments can grow, the allocator keeps the blocks of the loss and those of a layer's
// backward pass apart, and so reserves both. It gives them back before it fails.
inline Bytes cached_workspace(const MicroBatchMemory& memory, const Setup& setup) {
  return setup.profile.expands_segments
             ? Bytes{}
             : std::min(memory.layer_workspace, memory.logits + memory.output_workspace);
}

struct MicroBatchTime {
  ByKind<Seconds> layer;
  Seconds body_layer;  // the mean of those that do not lead
  Seconds embedding;
  Seconds output;  // with `mtp`
  Seconds mtp;
  Seconds whole_model;
  Seconds whole_model_compute;
  Seconds whole_model_tensor_hidden;
  Seconds min_slowest;  // no split has a faster slowest stage
};

MicroBatchTime micro_batch_time(const ModelShard& shard, const MicroBatch& batch, int pp,
                                const Setup& setup);

// Of a micro-batch's times, this alone depends on the number of stages.
Seconds min_slowest_stage(const MicroBatchTime& time, const ModelShard& shard, int pp);

}  // namespace shardshift::transformer
