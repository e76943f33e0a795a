#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cost/transformer/parallel/pipeline/stages.hpp"
#include "cost/transformer/step/micro_batch_cost.hpp"

// The next parts of a step: what each pipeline stage holds, and the micro-batches' way through
// them.
namespace shardshift::transformer {

// From what the micro-batch reads, and vpp, split and global_batch.
inline Pipeline pipeline_of(const Layout& layout, int vpp, int global_batch) {
  // A batch that does not divide takes as long as the next one up that does.
  const Count unit = Count{layout.dp} * layout.micro_batch;
  const int micro_batches =
      unit < global_batch ? (global_batch - 1) / static_cast<int>(unit) + 1 : 1;
  return {.pp = layout.pp,
          .vpp = layout.pp > 1 ? vpp : 1,
          .micro_batches = static_cast<double>(micro_batches),
          .ep_overlap = layout.ep_overlap && layout.ep > 1 && layout.pp > 1};
}

inline Pipeline pipeline_of(const Layout& layout) {
  return pipeline_of(layout, layout.vpp, layout.global_batch);
}

// The parameters on one of a stage's ranks.
struct StageParameters {
  RankParameters params;
  Parameters vocabulary;  // those of `params.dense` in the embedding and the output layer
};

StageParameters stage_parameters(const Stage& stage, const ModelShard& shard, double expert_part,
                                 const Setup& setup);

// The parameters of some stages, which are the same for every dp and micro-batch.
struct PartitionParameters {
  std::vector<StageParameters> stages;
  int heaviest = 0;  // the first with the most for each replica to update
  Parameters largest_layer;
};

PartitionParameters partition_parameters(std::span<const Stage> stages, const ModelShard& shard,
                                         double expert_part, const Setup& setup);

// What a stage holds for its micro-batches.
struct StageActivations {
  Bytes activations;
  Bytes logits;
  Bytes workspace;
  Bytes launch_logits;  // as in Allocated
  Bytes on_host;

  [[nodiscard]] Bytes total() const { return activations + logits + workspace; }
};

inline StageActivations stage_activations(const Stage& stage, double in_flight,
                                          const MicroBatchMemory& memory) {
  // The loss and a layer's backward pass come one after the other, so only the larger counts.
  const bool peaks_in_loss =
      stage.last && memory.logits + memory.output_workspace > memory.layer_workspace;
  const Bytes kept = in_flight * stage.sum(memory.kept);
  const Bytes on_host = memory.offloaded_share * kept;
  return {.activations = kept - on_host + (stage.last ? memory.mtp : Bytes{}),
          .logits = peaks_in_loss ? memory.logits : Bytes{},
          .workspace = peaks_in_loss ? memory.output_workspace : memory.layer_workspace,
          .launch_logits = stage.last ? memory.launch_logits : Bytes{},
          .on_host = on_host};
}

// One micro-batch through one stage, without its transfers.
inline Seconds stage_time(const Stage& stage, const MicroBatchTime& time) {
  return stage.sum(time.layer) + (stage.first ? time.embedding : Seconds{}) +
         (stage.last ? time.output : Seconds{});
}

inline Seconds slowest_stage_time(std::span<const Stage> stages, double waited_layers,
                                  const MicroBatchTime& time) {
  Seconds slowest;
  for (const Stage& stage : stages) {
    slowest = std::max(slowest, stage_time(stage, time));
  }
  return slowest + waited_layers * time.body_layer;
}

struct PipelineTime {
  Seconds slowest;    // one micro-batch through the slowest stage, without its transfers
  Seconds transfers;  // what shows of them, for one micro-batch on one stage
  Seconds tied;
  Seconds stragglers;
  Seconds total;
};

// `slowest` is as in PipelineTime.
[[gnu::always_inline]] inline PipelineTime time_pipeline(Seconds slowest, const Pipeline& pipeline,
                                                         const Grid& grid, const ModelShard& shard,
                                                         const MicroBatch& batch,
                                                         const MicroBatchTime& time,
                                                         const Setup& setup) {
  PipelineTime timed;
  timed.slowest = std::max(slowest, time.min_slowest);
  if (pipeline.pp > 1) {
    const bool crosses = grid.stages_cross_nodes;
    timed.transfers = exposed(stage_transfers(pipeline.vpp, batch, crosses, setup).total(),
                              time.whole_model_compute / pipeline.pp,
                              transfer_hidden_share(pipeline.vpp, setup)) +
                      pipeline.vpp * setup.host.chunk;
    timed.tied = tied_exchange(shard.vocabulary.params, crosses, setup).total();
  }
  const Seconds passes = pipeline_time(timed.slowest + timed.transfers,
                                       time.whole_model + pipeline.pp * timed.transfers, pipeline);
  timed.stragglers = passes * grid.straggler_share;
  timed.total = passes + timed.stragglers + timed.tied;
  return timed;
}

}  // namespace shardshift::transformer
