#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "frameworks/megatron/flags.hpp"
#include "frameworks/rules.hpp"

namespace shardshift::megatron {
namespace {

bool has_dense_mlp(const ModelShape& model) {
  return (recompute_modules_of(model) & recomputed::mlp) != 0;
}

void add_precision(Launch& launch, const Layout& layout, const Training& training) {
  launch.add({training.precision == Precision::fp16 ? "--fp16" : "--bf16"});
  if (training.precision == Precision::fp4) {
    launch.add({"--fp4-format", "e2m1", "--fp4-recipe", "nvfp4"});
  }
  if (training.precision != Precision::fp8) {
    return;
  }
  const Fp8Recipe recipe = training.fp8_recipe;
  launch.add({"--fp8-format", recipe >= Fp8Recipe::blockwise ? "e4m3" : "hybrid", "--fp8-recipe",
              fp8_recipe_names[std::to_underlying(recipe)]});
  const bool casts_shards = training.optimizer != Optimizer::muon &&
                            (!training.offload.optimizer || recipe == Fp8Recipe::delayed);
  if (layout.zero > 0 && casts_shards) {
    launch.add({"--fp8-param-gather"});
    if (recipe == Fp8Recipe::mxfp8 && !uses_fsdp(layout)) {
      launch.add({"--reuse-grad-buf-for-mxfp8-param-ag"});
    }
  }
}

// Left alone, Megatron-FSDP and FP16 both keep gradients in 16 bits.
void add_gradient_precision(Launch& launch, const Layout& layout, const Training& training) {
  const bool in_16_bits = training.grad_reduce == GradReduce::bf16;
  if (!in_16_bits) {
    if (training.grad_reduce == GradReduce::fp32 || training.precision == Precision::fp16) {
      launch.add({"--accumulate-allreduce-grads-in-fp32"});
    }
    if (uses_fsdp(layout)) {
      launch.add({"--megatron-fsdp-main-grads-dtype", "fp32"});
    }
  } else if (training.precision != Precision::fp16) {
    launch.add({"--grad-reduce-in-bf16"});
  }
}

void add_optimizer(Launch& launch, const Training& training) {
  if (training.optimizer == Optimizer::muon) {
    launch.add({"--optimizer", "muon"});
    return;
  }
  if (training.optimizer != Optimizer::adamw || training.offload.optimizer) {
    launch.add({"--use-precision-aware-optimizer"});
  }
  if (training.optimizer != Optimizer::adamw) {
    const std::string_view type = training.optimizer == Optimizer::adamw_8bit ? "fp8" : "bf16";
    launch.add({"--exp-avg-dtype", type, "--exp-avg-sq-dtype", type});
  }
  if (training.offload.optimizer) {
    launch.add({"--optimizer-cpu-offload", "--optimizer-offload-fraction", "1",
                "--overlap-cpu-optimizer-d2h-h2d"});
  }
}

// Megatron's own bucket can be a small part of a large layer, and each one pays NCCL's latency.
void add_bucket(Launch& launch, const ModelShape& model, const Layout& layout) {
  constexpr double min_default_params = 40e6;
  constexpr double default_params_per_rank = 1e6;
  double layer = 0;
  for (const LayerGroup& group : model.groups) {
    layer = std::max(layer, shard_layer(group, model.hidden, layout.tp).dense_params);
  }
  const int ranks = layout.dp * layout.cp;
  if (ranks > 1 && layer > std::max(min_default_params, default_params_per_rank * ranks)) {
    launch.add("--ddp-bucket-size", static_cast<Count>(std::ceil(layer)));
    launch.remove.emplace_back("--ddp-num-buckets");
  }
}

// NVSwitch has had multicast since Hopper.
bool has_multicast(const Accelerator& gpu) {
  const bool switched = gpu.peer_bandwidth >= gbyte_per_s(200);
  return switched && gpu.fp8_peak.value > 0;
}

void add_overlap(Launch& launch, const Job& job, const Leg& leg) {
  const Layout& layout = leg.layout;
  if (job.training.overlap) {
    launch.add({"--overlap-grad-reduce"});
    if (layout.zero > 0) {
      launch.add({"--overlap-param-gather"});
    }
    if (!uses_fsdp(layout)) {
      add_bucket(launch, job.model, layout);
    }
  }
  // Its buffers have one size, and micro-batches that regroup do not.
  if (overlaps_tp(job, layout) && !leg.regroups()) {
    launch.add({"--tp-comm-overlap", "--tp-comm-bootstrap-backend", "nccl"});
    if (!has_multicast(job.cluster.accelerator)) {
      launch.env.push_back({"UB_SKIPMC", "1"});
    }
  }
}

void add_routing(Launch& launch, const Training& training, const Layout& layout) {
  const Dispatcher dispatcher = layout.ep > 1 ? layout.dispatcher : Dispatcher::alltoall;
  if (dispatcher == Dispatcher::alltoall) {
    launch.add({"--moe-token-dispatcher-type", "alltoall"});
  } else {
    launch.add({"--moe-token-dispatcher-type", "flex", "--moe-flex-dispatcher-backend",
                dispatcher_names[std::to_underlying(dispatcher)], "--moe-router-dtype", "fp32"});
  }
  launch.add({"--moe-grouped-gemm", "--moe-permute-fusion"});
  const bool overlaps = layout.ep > 1 && layout.ep_overlap;
  if (overlaps) {
    launch.add({"--overlap-moe-expert-parallel-comm"});
  }
  if (overlaps || (layout.recompute_modules & recomputed::shared_experts) != 0) {
    launch.remove.emplace_back("--moe-shared-expert-overlap");
  }
  if (training.capacity_factor > 0) {
    launch.add({"--moe-expert-capacity-factor", rounded(training.capacity_factor)});
    if (dispatcher != Dispatcher::deepep) {
      launch.add({"--moe-pad-expert-input-to-capacity"});
    }
  } else if (training.cuda_graphs == CudaGraphs::full && dispatcher == Dispatcher::hybridep) {
    // Buffers of a fixed size drop no token: a step that overflows them runs again without a graph.
    constexpr double headroom = 1.5;
    launch.add({"--use-transformer-engine-op-fuser", "--moe-paged-stash",
                "--moe-expert-rank-capacity-factor",
                rounded(headroom * training.routing_imbalance)});
  }
}

void add_cuda_graphs(Launch& launch, const Job& job, const Layout& layout) {
  if (job.training.cuda_graphs == CudaGraphs::full) {
    launch.add({"--cuda-graph-impl", "full_iteration", "--no-check-for-nan-in-loss-and-grad"});
  } else if (job.training.cuda_graphs == CudaGraphs::layer) {
    launch.add({"--cuda-graph-impl", "transformer_engine", "--cuda-graph-modules", "attn"});
    if (needs_hybrid_model(job.model)) {
      launch.add({"mamba"});
    }
    if (has_dense_mlp(job.model) && (layout.ep == 1 || !layout.ep_overlap)) {
      launch.add({"mlp"});
    }
    if (job.model.has_experts() && (layout.recompute_modules & recomputed::moe) == 0) {
      launch.add({"moe_router", "moe_preprocess"});
    }
    launch.env.push_back({"NCCL_GRAPH_REGISTER", "0"});
  }
}

// Offload by module has no dense MLP, and offload by layer keeps the last one.
void add_activation_offload(Launch& launch, const Job& job) {
  const Training& training = job.training;
  if (!job.model.has_experts()) {
    const int layers = job.model.layers();
    const auto offloaded = static_cast<int>(std::ceil(training.offload_share * layers));
    launch.add("--cpu-offloading-num-layers", std::min(offloaded, layers - 1));
    return;
  }
  launch.add({"--fine-grained-activation-offloading", "--activation-offload-fraction",
              rounded(training.offload_share), "--offload-modules", "attn_norm", "qkv_linear",
              "core_attn", "attn_proj", "mlp_norm", "expert_fc1", "moe_act"});
  launch.env.push_back({"NVTE_CPU_OFFLOAD_V1", "1"});
}

// Before Blackwell, one connection keeps a collective ahead of the GEMM that it runs beside.
void add_connections(Launch& launch, const Job& job, const Layout& layout) {
  const bool wants_one = layout.tp * layout.cp > 1 && is_before_blackwell(job.cluster.accelerator);
  if (uses_fsdp(layout) || (layout.ep > 1 && layout.ep_overlap)) {
    launch.env.push_back({"CUDA_DEVICE_MAX_CONNECTIONS", "32"});
    if (wants_one) {
      launch.warnings.push_back(
          fill("Before Blackwell, tp and cp overlap best at CUDA_DEVICE_MAX_CONNECTIONS=1, and {} "
               "needs more. Megatron warns of that, and runs.",
               {uses_fsdp(layout) ? "Megatron-FSDP" : "expert overlap"}));
    }
  } else if (wants_one) {
    launch.env.push_back({"CUDA_DEVICE_MAX_CONNECTIONS", "1"});
  }
}

}  // namespace

void add_options(Launch& launch, const LegInRun& place) {
  const Job& job = place.job;
  const Training& training = job.training;
  const Layout& layout = place.leg.layout;
  if (job.model.has_experts()) {
    add_routing(launch, training, layout);
  }
  add_precision(launch, layout, training);
  add_gradient_precision(launch, layout, training);
  add_optimizer(launch, training);
  add_overlap(launch, job, place.leg);
  add_cuda_graphs(launch, job, layout);
  if (training.offload.activations) {
    add_activation_offload(launch, job);
  }
  // The loader's own mask is the square of the length, and only unfused attention could read it.
  if (training.flash_attention) {
    launch.add({"--no-create-attention-mask-in-dataloader"});
  } else {
    launch.add({"--attention-backend", "unfused"});
  }
  add_documents(launch, place.leg);
  launch.add({"--cross-entropy-loss-fusion", "--cross-entropy-fusion-impl", "native"});
  add_connections(launch, job, layout);
}

std::vector<UnmetOption> meet(Job& job) {
  Training& training = job.training;
  OptionLog log;
  log.refuse(training.trains_adapters(), "method",
             "Megatron-LM has no LoRA, which Megatron-Bridge and ms-swift add to it");
  log.refuse(training.optimizer == Optimizer::muon && training.precision == Precision::fp16,
             "optimizer", "Megatron's Muon has no FP16");
  log.refuse(training.mtp_layers > 0 && job.model.learned_positions > 0, "mtp_layers",
             "Megatron has no MTP beside learned positions");
  log.replace(
      true, training.fused_loss, false,
      {"fused_loss", "Megatron has no loss in chunks", "its own loss, which keeps the logits"});
  log.replace(training.optimizer == Optimizer::adamw_bf16, training.optimizer,
              Optimizer::adamw_bf16_moments,
              {"optimizer", "Megatron always keeps master weights", "adamw-bf16-moments"});
  log.replace(true, training.fp8_attention, false,
              {"fp8_attention", "Megatron has no flag for its fp8_dot_product_attention",
               "attention in 16 bits"});
  log.replace(true, training.offload.weights, false,
              {"offload", "Megatron cannot offload weights", "the weights on the GPU"});
  log.replace(
      training.optimizer != Optimizer::adamw, training.offload.optimizer, false,
      {"offload", "Megatron offloads only AdamW with FP32 state", "the optimizer on the GPU"});
  log.replace(training.offload.activations, training.cuda_graphs, CudaGraphs::none,
              {"cuda_graphs", "Megatron cannot offload all of a graphed layer", "no CUDA graphs"});
  return log.unmet;
}

}  // namespace shardshift::megatron
