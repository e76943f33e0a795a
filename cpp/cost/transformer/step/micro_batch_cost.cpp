#include "cost/transformer/step/micro_batch_cost.hpp"

#include <utility>

#include "cost/transformer/hardware/stragglers.hpp"
#include "cost/transformer/layer/vocabulary.hpp"
#include "cost/transformer/state/offload.hpp"

namespace shardshift::transformer {

Grid grid_on(NodePlacement job, const Layout& layout, const Setup& setup) {
  const RankGrid ranks(layout);
  Group tensor = place_group(ranks.tp(), job, setup.fabric);
  if (tensor.crosses_nodes()) {
    tensor.ring.latency = setup.tensor_hop;
  }
  return {.job = job,
          .tensor = tensor,
          .context = place_group(ranks.cp(), job, setup.fabric),
          .stages_cross_nodes = job.spans_nodes(),
          .straggler_share = straggler_share(job.gpus, setup),
          .gpus_per_host = gpus_per_host(job.gpus, setup),
          .runtime_memory = runtime_memory(job.gpus, setup)};
}

void set_recompute(MicroBatch& batch, Recompute recompute, int modules, const Setup& setup) {
  const bool selective = recompute == Recompute::selective;
  batch.recompute = recompute;
  batch.keeps_by_operation = selective && modules == 0 && setup.profile.selective_by_operation;
  batch.recompute_modules =
      !selective || batch.keeps_by_operation ? 0 : (modules == 0 ? recomputed::core_attn : modules);
}

MicroBatch micro_batch_of(const Layout& layout, int seq, const Grid& grid, const Setup& setup) {
  const double tokens = static_cast<double>(layout.micro_batch) * seq / layout.cp;
  const bool sequence_parallel = layout.sequence_parallel && layout.tp > 1;
  const double residual_tokens = sequence_parallel ? tokens / layout.tp : tokens;
  // A fixed capacity evens the load. Without one, a rank gets at most every token of its group.
  const double capacity = setup.job.training.capacity_factor;
  const double imbalance =
      capacity > 0 ? capacity : std::min<double>(setup.routing_imbalance, layout.ep);
  // Without sequence parallelism, ranks route the same tokens, and only etp divides the work.
  const double routed_tokens =
      sequence_parallel ? residual_tokens : tokens / std::min(layout.etp, layout.tp);
  const bool ep_overlap = layout.ep_overlap && layout.ep > 1;
  MicroBatch batch{
      .seq = static_cast<double>(seq),
      .hidden = static_cast<double>(setup.job.model.hidden),
      .tokens = tokens,
      .residual_tokens = residual_tokens,
      .routed_tokens = routed_tokens * imbalance,
      .expert_part = expert_part(layout),
      .tensor = grid.tensor,
      .context = grid.context,
      .expert = place_group(RankGrid(layout).ep(), grid.job, setup.fabric),
      .expert_tensor = place_group(RankGrid(layout).etp(), grid.job, setup.fabric),
      .pipelined_across_nodes = layout.pp > 1 && grid.stages_cross_nodes,
      .sequence_parallel = sequence_parallel,
      .cp_comm = layout.cp_comm,
      .ep_overlap = ep_overlap,
      .overlaps_tensor = !(ep_overlap && setup.overlaps_on_one_connection),
      .dispatch = &setup.dispatchers[layout.ep > 1 ? std::to_underlying(layout.dispatcher) : 0]};
  set_recompute(batch, layout.recompute, layout.recompute_modules, setup);
  return batch;
}

MicroBatchMemory micro_batch_memory(const ModelShard& shard, const MicroBatch& batch,
                                    const Setup& setup) {
  MicroBatchMemory memory;
  Bytes working;
  for (std::size_t kind = 0; kind < shard.kinds.size(); ++kind) {
    const LayerActivations activations = layer_activations(shard.kinds[kind], batch, setup);
    memory.kept[kind] = activations.kept;
    working = std::max(working, activations.working);
  }
  memory.logits = logits_memory(shard.vocabulary, batch, setup);
  memory.offloaded_share = setup.offloaded_share;
  // An MTP module keeps its layers' activations, its two inputs, and its logits.
  for (const int kind : setup.mtp_groups) {
    memory.mtp += memory.kept[kind];
  }
  memory.mtp =
      setup.job.training.mtp_layers *
      (memory.mtp + Bytes{4 * half_bytes * batch.residual_tokens * batch.hidden} + memory.logits);

  const Bytes weight_gradients = weight_gradient_buffers(shard);
  const Bytes output_inputs{2 * half_bytes * batch.residual_tokens * batch.hidden};
  memory.layer_workspace = weight_gradients + working + unpacked_weights(shard, setup);
  memory.output_workspace =
      weight_gradients + output_inputs + shard.vocabulary.params.trained_weights();
  const Bytes loss = memory.logits + memory.output_workspace;
  memory.launch_logits = std::max(loss + launch_logits_memory(shard.vocabulary, batch, setup) -
                                      std::max(loss, memory.layer_workspace),
                                  Bytes{});
  return memory;
}

MicroBatchTime micro_batch_time(const ModelShard& shard, const MicroBatch& batch, int pp,
                                const Setup& setup) {
  MicroBatchTime time;
  time.embedding = embedding_time(shard.vocabulary, batch, setup);
  time.output = output_time(shard.vocabulary, batch, setup);
  for (std::size_t kind = 0; kind < shard.kinds.size(); ++kind) {
    const Layer& layer = shard.kinds[kind];
    const LayerTime parts = layer_time(layer, batch, setup);
    time.layer[kind] = parts.total();
    time.body_layer += layer.body_share * time.layer[kind];
    time.whole_model += layer.count * time.layer[kind];
    time.whole_model_tensor_hidden += layer.count * parts.tensor_hidden;
    time.whole_model_compute += layer.count * parts.compute();
  }
  if (const int modules = setup.job.training.mtp_layers; modules > 0) {
    time.mtp =
        time.embedding + time.output + mtp_projection_time(shard.mtp_projection, batch, setup);
    for (const int kind : setup.mtp_groups) {
      time.mtp += time.layer[kind];
    }
    time.mtp = modules * time.mtp;
    time.output += time.mtp;
  }
  time.whole_model += time.embedding + time.output;
  time.min_slowest = min_slowest_stage(time, shard, pp);
  return time;
}

// The slowest stage is no faster than the mean, nor than if the model had only one of its kinds.
Seconds min_slowest_stage(const MicroBatchTime& time, const ModelShard& shard, int pp) {
  Seconds slowest = time.whole_model / pp;
  for (std::size_t kind = 0; kind < shard.kinds.size(); ++kind) {
    slowest = std::max(slowest,
                       best_split_time(shard.kinds[kind].count, time.layer[kind], time.output, pp));
  }
  return slowest;
}

}  // namespace shardshift::transformer
