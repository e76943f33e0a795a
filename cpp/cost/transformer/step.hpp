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
  Seconds leading_layer;  // the totals of those two
  Seconds body_layer;
  Seconds embedding;
  Seconds output;
  Seconds whole_model;
  Seconds whole_model_compute;
  Seconds least_slowest;  // no split has a faster slowest stage
};

MicroBatchTime micro_batch_time(const ModelShard& shard, const MicroBatch& batch, int pp,
                                const Setup& setup);

// Of a micro-batch's times, this alone depends on the number of stages.
inline Seconds least_slowest_stage(const MicroBatchTime& time, int pp, const Setup& setup) {
  const double body = setup.layers - setup.leading_layers;
  return std::max(time.whole_model / pp, best_split_time(body, time.body_layer, time.output, pp));
}

// From those, and vpp, split and global_batch.
inline Schedule schedule_of(const Layout& layout, int vpp, int global_batch) {
  // A batch that does not divide takes as long as the next one up that does.
  const Count unit = Count{layout.dp} * layout.micro_batch;
  const int micro_batches =
      unit < global_batch ? (global_batch - 1) / static_cast<int>(unit) + 1 : 1;
  return {.pp = layout.pp,
          .vpp = layout.pp > 1 ? vpp : 1,
          .micro_batches = static_cast<double>(micro_batches)};
}

inline Schedule schedule_of(const Layout& layout) {
  return schedule_of(layout, layout.vpp, layout.global_batch);
}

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

// The part of a load that changes with the micro-batch.
inline void load_micro_batches(StageLoad& load, const Stage& stage,
                               const MicroBatchMemory& memory) {
  load.activations =
      stage.leading_in_flight * memory.leading.kept + stage.body_in_flight * memory.body.kept;
  // The loss and a layer's backward pass come one after the other, so only the larger counts.
  const bool peaks_in_loss =
      stage.last && memory.logits + memory.output_workspace > memory.layer_workspace;
  load.logits = peaks_in_loss ? memory.logits : Bytes{};
  load.workspace = peaks_in_loss ? memory.output_workspace : memory.layer_workspace;
}

StageLoad stage_load(const Stage& stage, const ModelShard& shard, const MicroBatch& batch,
                     const MicroBatchMemory& memory, const Setup& setup);

using StageLoads = std::array<StageLoad, most_critical_stages>;

// The first of `stages` with the most parameters.
int heaviest_stage(const Stages& stages, const StageLoads& loads);

// One micro-batch through one stage, without its transfers.
inline Seconds stage_time(const Stage& stage, const MicroBatchTime& time) {
  return stage.leading_layers * time.leading_layer + stage.body_layers * time.body_layer +
         (stage.first ? time.embedding : Seconds{}) + (stage.last ? time.output : Seconds{});
}

inline Seconds slowest_stage_time(const Stages& stages, double waited_layers,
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
[[gnu::always_inline]] inline PipelineTime time_pipeline(Seconds slowest, const Schedule& schedule,
                                                         const Grid& grid, const ModelShard& shard,
                                                         const MicroBatch& batch,
                                                         const MicroBatchTime& time,
                                                         const Setup& setup) {
  PipelineTime pipeline;
  pipeline.slowest = std::max(slowest, time.least_slowest);
  if (schedule.pp > 1) {
    const bool crosses = grid.stages_cross_nodes;
    pipeline.transfers = exposed(stage_transfers(schedule.vpp, batch, crosses, setup).total(),
                                 time.whole_model_compute / schedule.pp,
                                 transfer_hidden_share(schedule.vpp, setup)) +
                         schedule.vpp * setup.host.chunk;
    pipeline.tied = tied_exchange(shard.vocabulary.params, crosses, setup).total();
  }
  const Seconds passes =
      pipeline_time(pipeline.slowest + pipeline.transfers,
                    time.whole_model + schedule.pp * pipeline.transfers, schedule);
  pipeline.stragglers = passes * grid.straggler_share;
  pipeline.total = passes + pipeline.stragglers + pipeline.tied;
  return pipeline;
}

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

// What a stage holds for its parameters, whatever the micro-batch.
struct ParamsMemory {
  Bytes state;
  Bytes gathered;
};

inline ParamsMemory params_memory(const StageLoad& load, double layer_params,
                                  const Sharding& sharding) {
  return {.state = state_memory(load.params, sharding.zero->all, sharding.shares),
          .gathered = gathered_memory(layer_params, load.vocabulary_params, *sharding.zero)};
}

inline Allocated stage_memory(const StageLoad& load, ParamsMemory params) {
  return {.state = params.state,
          .transient = params.gathered + load.activations + load.logits + load.workspace};
}

inline Allocated stage_memory(const StageLoad& load, const MicroBatchMemory& memory,
                              const Sharding& sharding) {
  return stage_memory(load, params_memory(load, memory.layer_params, sharding));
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

// `compute` is that of one micro-batch on a stage. Only `exposed` depends on it.
inline Update update_of(const Sharding& sharding, Params params, double layers, Seconds compute,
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

// The first of `count` stages that requires the most, where `allocated(i)` is stage i's. That need
// not be the one that allocates the most, since state takes no slack.
template <typename Allocate>
int fullest_stage(int count, Allocate allocated, const Setup& setup) {
  int fullest = 0;
  Bytes most;
  for (int stage = 0; stage < count; ++stage) {
    const Bytes required = required_memory(allocated(stage), setup);
    fullest = required > most ? stage : fullest;
    most = std::max(required, most);
  }
  return fullest;
}

// Each field is set in place, since copying a score that was just written stalls the processor.
inline void set_memory(Score& score, Allocated fullest, const Setup& setup) {
  score.peak_memory = fullest.total();
  score.required_memory = required_memory(fullest, setup);
  score.fits = score.required_memory <= setup.job.cluster.accelerator.memory;
}

inline void set_time(Score& score, double tokens, Seconds step_time) {
  score.step_time = step_time;
  score.tokens_per_s = score.fits ? tokens / step_time.value : 0;
}

}  // namespace shardshift::transformer
