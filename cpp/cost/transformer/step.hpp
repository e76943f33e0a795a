#pragma once

#include <array>

#include "cost/transformer/activations.hpp"
#include "cost/transformer/data_parallel.hpp"
#include "cost/transformer/layer_time.hpp"
#include "cost/transformer/memory.hpp"
#include "cost/transformer/optimizer.hpp"
#include "cost/transformer/stages.hpp"
#include "domain/expert_shards.hpp"

// A step, assembled from its terms in the order in which a search settles a layout. Each part reads
// only those before it, so a scorer keeps a part for as long as consecutive layouts share it.
namespace shardshift::transformer {

// From dp, tp, pp and cp.
struct Grid {
  Placement job;
  Group tensor;
  Group context;
  bool stages_cross_nodes = false;
  double straggler_share = 0;
};

Grid grid_of(const Layout& layout, const Setup& setup);

// From those, and ep, etp, sequence_parallel, cp_comm, micro_batch and recompute.
MicroBatch micro_batch_of(const Layout& layout, int seq, const Grid& grid, const Setup& setup);

struct MicroBatchMemory {
  LayerActivations leading;
  LayerActivations body;
  Bytes logits;
  Bytes layer_workspace;    // what a stage needs at the height of a layer's backward pass
  Bytes output_workspace;   // what the last stage needs at the height of the loss, beside logits
  double layer_params = 0;  // of the larger kind of layer
};

MicroBatchMemory micro_batch_memory(const ModelShard& shard, const MicroBatch& batch,
                                    const Setup& setup);

struct MicroBatchTime {
  LayerTime leading;
  LayerTime body;
  Seconds embedding;
  Seconds output;
  Seconds whole_model;
  Seconds whole_model_compute;
  Seconds least_slowest;  // no split has a faster slowest stage
};

MicroBatchTime micro_batch_time(const ModelShard& shard, const MicroBatch& batch, int pp,
                                const Setup& setup);

// From those, and vpp, split and global_batch.
Schedule schedule_of(const Layout& layout);

struct StageLoad {
  Params params;
  double vocabulary_params = 0;
  Bytes activations;
  Bytes logits;
  Bytes workspace;
};

inline double vocabulary_params(const Stage& stage, const ModelShard& shard,
                                const ModelShape& model) {
  const bool holds_output = stage.last && !(stage.first && model.tied_embeddings);
  const double positions = static_cast<double>(model.learned_positions) * model.hidden;
  return (stage.first ? shard.vocabulary.params + positions : 0) +
         (holds_output ? shard.vocabulary.params : 0);
}

inline Params stage_params(const Stage& stage, const ModelShard& shard, const MicroBatch& batch,
                           const Setup& setup) {
  return {.dense = stage.leading_layers * shard.leading.dense_params +
                   stage.body_layers * shard.body.dense_params +
                   vocabulary_params(stage, shard, setup.job.model),
          .experts = batch.expert_part * (stage.leading_layers * shard.leading.expert_params +
                                          stage.body_layers * shard.body.expert_params)};
}

StageLoad stage_load(const Stage& stage, const ModelShard& shard, const MicroBatch& batch,
                     const MicroBatchMemory& memory, const Setup& setup);

// One micro-batch through one stage, without its transfers.
Seconds stage_time(const Stage& stage, const MicroBatchTime& time);

struct PipelineTime {
  Seconds slowest;    // one micro-batch through the slowest stage, without its transfers
  Seconds transfers;  // what shows of them, for one micro-batch on one stage
  Seconds tied;
  Seconds stragglers;
  Seconds total;
};

// `slowest` is as in PipelineTime.
PipelineTime time_pipeline(Seconds slowest, const Schedule& schedule, const Grid& grid,
                           const ModelShard& shard, const MicroBatch& batch,
                           const MicroBatchTime& time, const Setup& setup);

// From those, and zero and shard_group.
struct Sharding {
  const ZeroStage* zero = nullptr;
  DataGroups dense_groups;
  DataGroups expert_groups;
  ShardShares shares;
};

inline DataGroups data_groups(int shard_ranks, int all_ranks, int stride, const Grid& grid,
                              const Setup& setup) {
  return {.shard = place_group(shard_ranks, stride, grid.job, setup.data_fabric),
          .replicas = place_group(std::max(all_ranks / shard_ranks, 1), stride * shard_ranks,
                                  grid.job, setup.data_fabric)};
}

inline Sharding sharding_for(const Layout& layout, const Grid& grid, const Setup& setup) {
  const int expert_dp = std::max(layout.expert_dp(), 1);
  const int experts = expert_shard_group(layout);
  return {.zero = &setup.zero[layout.pp > 1 ? 1 : 0][layout.zero],
          .dense_groups =
              data_groups(layout.shard_group, layout.dp * layout.cp, layout.tp, grid, setup),
          .expert_groups = data_groups(experts, expert_dp, layout.ep * layout.etp, grid, setup),
          .shares = {.dense = 1.0 / layout.shard_group, .experts = 1.0 / experts}};
}

inline Allocated stage_memory(const StageLoad& load, const MicroBatchMemory& memory,
                              const Sharding& sharding) {
  return {
      .state = state_memory(load.params, sharding.zero->all, sharding.shares),
      .transient = gathered_memory(memory.layer_params, load.vocabulary_params, *sharding.zero) +
                   load.activations + load.logits + load.workspace};
}

// What the stage with the most parameters does for them, which the others wait for.
struct Update {
  DataExchanges dense;
  DataExchanges experts;
  DataTime whole;
  DataTime exposed;
  double updated_params = 0;
  Seconds optimizer;

  [[nodiscard]] Seconds total() const { return exposed.gather + exposed.reduce + optimizer; }
};

// `compute` is that of one micro-batch on a stage. Inlined, a search keeps only the total.
[[gnu::always_inline]] inline Update update_of(const Sharding& sharding, Params params,
                                               double layers, Seconds compute,
                                               const Schedule& schedule, const Setup& setup) {
  const ZeroStage& zero = *sharding.zero;
  Update update;
  update.dense = data_exchanges(params.dense, layers, sharding.dense_groups, schedule.micro_batches,
                                zero, setup);
  if (params.experts > 0) {
    update.experts = data_exchanges(params.experts, layers, sharding.expert_groups,
                                    schedule.micro_batches, zero, setup);
  }
  update.whole = {.gather = update.dense.gather.total() + update.experts.gather.total(),
                  .reduce = update.dense.reduce.total() + update.dense.reduce_replicas.total() +
                            update.experts.reduce.total() + update.experts.reduce_replicas.total()};
  update.exposed = exposed_data_time(update.whole, compute, schedule, zero, setup);
  update.updated_params =
      params.dense * sharding.shares.dense + params.experts * sharding.shares.experts;
  update.optimizer = optimizer_time(update.updated_params,
                                    state_memory(params, zero.gradients, sharding.shares), setup);
  return update;
}

}  // namespace shardshift::transformer
