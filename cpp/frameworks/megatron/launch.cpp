#include "frameworks/launch.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "frameworks/megatron/flags.hpp"

namespace shardshift {
namespace megatron {
namespace {

// A later flag cannot turn a switch off. So each of these that a launch does not set itself must go
// from the user's script, where it would stop the launch or change it from what was predicted.
constexpr std::string_view planned_flags =
    "--sequence-parallel --num-virtual-stages-per-pipeline-rank "
    "--num-layers-per-virtual-pipeline-stage --decoder-first-pipeline-num-layers "
    "--decoder-last-pipeline-num-layers --account-for-embedding-in-pipeline-split "
    "--account-for-loss-in-pipeline-split --pipeline-model-parallel-layout "
    "--hybrid-override-pattern --no-overlap-p2p-communication "
    "--microbatch-group-size-per-virtual-pipeline-stage --defer-embedding-wgrad-compute "
    "--hierarchical-context-parallel-sizes --hybrid-context-parallel --mtp-num-layers "
    "--dynamic-context-parallel "
    "--use-distributed-optimizer --num-distributed-optimizer-instances --use-megatron-fsdp "
    "--use-torch-fsdp2 --megatron-fsdp-main-grads-dtype --megatron-fsdp-grad-comm-dtype "
    "--recompute-activations --recompute-granularity --recompute-method --recompute-num-layers "
    "--recompute-modules --distribute-saved-activations --tp-comm-overlap --overlap-grad-reduce "
    "--overlap-param-gather --overlap-param-gather-with-optimizer-step --fp16 --bf16 --fp8-format "
    "--fp8-recipe --fp8-param-gather --reuse-grad-buf-for-mxfp8-param-ag "
    "--fp4-format --fp4-param-gather --grad-reduce-in-bf16 "
    "--accumulate-allreduce-grads-in-fp32 --attention-backend --optimizer "
    "--use-precision-aware-optimizer --main-grads-dtype --main-params-dtype --exp-avg-dtype "
    "--exp-avg-sq-dtype --optimizer-cpu-offload --cpu-offloading-num-layers "
    "--fine-grained-activation-offloading --cuda-graph-impl --cuda-graph-modules "
    "--cuda-graph-scope --enable-cuda-graph --external-cuda-graph --step-batch-size-schedule "
    "--rampup-batch-size --eval-global-batch-size --phase-transition-iterations --exit-interval";

constexpr std::string_view planned_expert_flags =
    "--moe-enable-deepep --moe-flex-dispatcher-backend --overlap-moe-expert-parallel-comm "
    "--delay-wgrad-compute --moe-layer-recompute --moe-expert-capacity-factor "
    "--moe-pad-expert-input-to-capacity --moe-expert-rank-capacity-factor --moe-paged-stash";

void remove_unset(Launch& launch, std::string_view flags) {
  for (const std::string_view flag : split(flags, ' ')) {
    if (!std::ranges::contains(launch.args, flag)) {
      launch.remove.emplace_back(flag);
    }
  }
}

void add_degrees(Launch& launch, const Job& job, const Layout& layout) {
  launch.add("--tensor-model-parallel-size", layout.tp);
  if (layout.sequence_parallel) {
    launch.add({"--sequence-parallel"});
  }
  launch.add("--pipeline-model-parallel-size", layout.pp);
  add_layers(launch, job, layout);
  launch.add("--context-parallel-size", layout.cp);
  if (layout.cp > 1) {
    const std::string_view ring = has_sparse_attention(job.model) ? "allgather" : "p2p";
    launch.add({"--cp-comm-type", layout.cp_comm == CpComm::a2a ? "a2a" : ring});
  }
  if (job.model.has_experts()) {
    launch.add("--expert-model-parallel-size", layout.ep);
    launch.add("--expert-tensor-parallel-size", layout.etp);
  }
}

void add_batch(Launch& launch, const LegInRun& place) {
  launch.add("--seq-length", place.leg.workload.seq);
  // A checkpoint may be compared on this, so it is the same in every phase.
  int positions = place.job.model.max_position_embeddings;
  for (const Leg& leg : place.legs) {
    positions = std::max(positions, leg.workload.seq);
  }
  launch.add("--max-position-embeddings", positions);
  launch.add("--micro-batch-size", place.leg.layout.micro_batch);
  launch.add("--global-batch-size", place.leg.layout.global_batch);
}

void add_zero(Launch& launch, const Layout& layout) {
  if (layout.zero > 0) {
    launch.add({"--use-distributed-optimizer"});
    if (const int replicas = layout.dp * layout.cp / layout.shard_group; replicas > 1) {
      launch.add("--num-distributed-optimizer-instances", replicas);
    }
  }
  if (uses_fsdp(layout)) {
    launch.add({"--use-megatron-fsdp", "--data-parallel-sharding-strategy",
                layout.zero == 2 ? "optim_grads" : "optim_grads_params"});
  }
}

void add_recompute(Launch& launch, const Layout& layout) {
  if (layout.recompute == Recompute::full) {
    launch.add({"--recompute-granularity", "full", "--recompute-method", "uniform",
                "--recompute-num-layers", "1"});
  } else if (layout.recompute == Recompute::selective) {
    launch.add({"--recompute-granularity", "selective", "--recompute-modules"});
    const unsigned modules =
        layout.recompute_modules == 0 ? recomputed::core_attn : layout.recompute_modules;
    for (unsigned bit = 0; bit < recompute_module_names.size(); ++bit) {
      if (((modules >> bit) & 1U) != 0) {
        launch.add({recompute_module_names[bit]});
      }
    }
  }
}

void warn_of_replicated_heads(Launch& launch, const ModelShape& model, int tp) {
  for (const LayerGroup& group : model.groups) {
    if (const int kv_heads = group.attention.kv_heads; kv_heads > 0 && tp > kv_heads) {
      launch.warnings.push_back(
          fill("tp {} is above the {} KV heads, so their weights are replicated. Megatron 0.15 and "
               "earlier reject that.",
               {grouped(tp), grouped(kv_heads)}));
      return;
    }
  }
}

Launch write(const LegInRun& place) {
  const Job& job = place.job;
  const Layout& layout = place.leg.layout;
  Launch launch;
  add_degrees(launch, job, layout);
  add_batch(launch, place);
  add_zero(launch, layout);
  add_recompute(launch, layout);
  add_options(launch, place);
  add_schedule(launch, place);
  warn_of_replicated_heads(launch, job.model, layout.tp);
  remove_unset(launch, planned_flags);
  if (job.model.has_experts()) {
    remove_unset(launch, planned_expert_flags);
  }
  launch.files.push_back(shell_file(launch, place));
  return launch;
}

constexpr std::string_view script_functions = R"sh(saved_step() {
  local step=$(cat "$1/latest_checkpointed_iteration.txt" 2> /dev/null)
  if [[ $step =~ ^[0-9]+$ ]]; then echo "$step"; else echo 0; fi
}

run_command() {
  run "$@" "${LAYOUT_ARGS[@]}" --save "$SAVE_DIR" ${LOAD_DIR:+--load "$LOAD_DIR"}
}
)sh";

}  // namespace
}  // namespace megatron

const Target megatron_target{
    .name = "megatron",
    .framework = Framework::megatron,
    .version = "Megatron-LM 0.20 (d98e8a64, August 2026)",
    .write = megatron::write,
    .missing_blocks = "kimi_delta_attention short_convolution compressed_attention layer_embedding",
    .meet = megatron::meet,
    .script = {.example = "torchrun pretrain_gpt.py --save-interval 1000 YOUR_FLAGS",
               .functions = megatron::script_functions,
               .conflicts = "--finetune --no-load-optim --no-save-optim"}};

}  // namespace shardshift
