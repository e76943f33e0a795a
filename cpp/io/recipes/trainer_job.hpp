#pragma once

#include "io/recipes/recipe.hpp"
#include "io/recipes/settings.hpp"
#include "io/recipes/trainer/layout.hpp"

// A job from the fields that the forms of the trainer dialect fill.
//
//   model     model; or torchtitan's model_family and model_size, or registered_config
//   batch     seq, packed, steps, micro_batch, accumulation, global_batch; or rank_batch,
//             local_batch, pp_micro_batch, micro_batch_tokens, batch_tokens, min_global_batch
//   layout    gpus, tp, cp, pp, ep, etp, zero, shards, replicas, shard_group, hybrid, recompute,
//             recomputed_layers, sequence_parallel, cp_comm, dispatcher, interleaved,
//             layers_per_stage, first_stage_less, last_stage_less, chunk_modules
//   training  those of the scenario's `training`, and four_bits, weights_in_16_bits, compiled,
//             lora_modules, lora_embeddings, offload_activations, offload_optimizer,
//             offload_weights
//   files     deepspeed_file, fsdp_file
//
// A field whose name ends in _by_default counts where the field itself is not set.
namespace shardshift {

// Works out the fields that follow from others. Call it before the rest.
void settle_trainer_fields(Settings& fields, bool has_deepspeed_config, bool has_fsdp_config,
                           RecipeJob& job);

// Sets the job's layout, global batch and training, for its model and length.
void read_trainer_job(Settings& fields, int gpus, int gpus_per_node, RecipeJob& job);

// The method, and LoRA's rank and targets. The Megatron dialect has these fields too.
void read_method(Settings& fields, RecipeJob& job);

}  // namespace shardshift
