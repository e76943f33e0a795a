// What a framework accepts of dispatchers, expert overlap, recomputed modules, optimizers and
// offload.
#include <utility>

#include "domain/layout/rank_grid.hpp"
#include "frameworks/rules.hpp"

namespace shardshift {

JobTraits::JobTraits(const Job& job) : training(&job.training) {
  for (const LayerGroup& group : job.model.groups) {
    const Attention& attention = group.attention;
    experts = experts || group.mlp.experts > 0;
    expert_biases = expert_biases || (group.mlp.experts > 0 && group.mlp.bias);
    if (!attention.compressed()) {
      windows = windows || attention.window + attention.chunk > 0;
      sinks = sinks || attention.sinks;
    }
    chunks = chunks || attention.chunk > 0;
    mamba = mamba || group.mixer.kind == MixerKind::mamba2;
    if (group.mixer.kind == MixerKind::gated_delta) {
      delta_key_heads = group.mixer.key_heads;
    }
  }
}

// DeepEP is built for NVLink servers from the A100 on, and has a port to AMD's. HybridEP needs
// Hopper's tensor memory accelerator, and is the one that spans a rack.
int dispatchers_on(const Cluster& cluster) {
  const Accelerator& gpu = cluster.accelerator;
  const bool linked = gpu.in_node_bandwidth >= gbyte_per_s(200);
  const bool rack = cluster.gpus_per_node > max_server_gpus;
  const bool hybrid = linked && !gpu.relative.starts_with("a") && !gpu.relative.starts_with("mi") &&
                      (rack || cluster.fabric != NetworkFabric::efa);
  return 1 << std::to_underlying(Dispatcher::alltoall) |
         (linked && !rack ? 1 : 0) << std::to_underlying(Dispatcher::deepep) |
         (hybrid ? 1 : 0) << std::to_underlying(Dispatcher::hybridep);
}

int recompute_modules_of(const ModelShape& model) {
  int modules = recomputed::core_attn;
  for (const LayerGroup& group : model.groups) {
    const LayerShard layer = shard_layer(group, model.hidden);
    modules |= (layer.unfused_norms > 0 ? recomputed::layernorm : 0) |
               (layer.up_projection.matmul_params > 0 ? recomputed::mla_up_proj : 0) |
               (layer.dense_mlp.matmul_params > 0 ? recomputed::mlp : 0) |
               (layer.shared_expert.matmul_params > 0 ? recomputed::shared_experts : 0) |
               (layer.routed.count > 0 ? recomputed::moe | recomputed::moe_act : 0);
  }
  return modules;
}

Rejection LayoutRules::check_expert_options(const Layout& layout) const {
  if (layout.ep == 1) {
    return Rejection::none;
  }
  if (!has_dispatcher(layout.dispatcher)) {
    return Rejection::dispatcher_unsupported;
  }
  if (layout.ep_overlap && !rules_->expert_overlap) {
    return Rejection::ep_overlap_unsupported;
  }
  const bool recomputes_experts =
      layout.recompute == Recompute::full || (layout.recompute == Recompute::selective &&
                                              (layout.recompute_modules & recomputed::moe) != 0);
  return layout.ep_overlap && recomputes_experts ? Rejection::ep_overlap_recompute
                                                 : Rejection::none;
}

Rejection LayoutRules::check_recompute(const Layout& layout) const {
  if (layout.recompute == Recompute::selective && !rules_->selective_recompute) {
    return Rejection::recompute_unsupported;
  }
  if (layout.recompute != Recompute::selective || layout.recompute_modules == 0) {
    return Rejection::none;
  }
  if (!rules_->recompute_modules || (layout.recompute_modules & recomputed::mlp_act) != 0) {
    return Rejection::recompute_modules_unsupported;
  }
  // Megatron passes over a module that the model lacks, but for these.
  constexpr int asserted = recomputed::mla_up_proj | recomputed::moe_act;
  const int lacking = layout.recompute_modules & ~recompute_modules_;
  return (lacking & asserted) != 0 || lacking == layout.recompute_modules
             ? Rejection::recompute_modules_absent
             : Rejection::none;
}

Rejection LayoutRules::check_overlap(const Layout& layout) const {
  const bool takes_turns = layout.pp > 1 ? layout.interleaves() : layout.micro_batches() > 1;
  return layout.ep_overlap && layout.ep > 1 && !takes_turns ? Rejection::ep_overlap_schedule
                                                            : Rejection::none;
}

Rejection LayoutRules::check_state_options(const Layout& layout) const {
  const Training& training = job_->training;
  if (training.optimizer == Optimizer::muon &&
      ((rules_->muon_zero_stages >> layout.zero) & 1) == 0) {
    return Rejection::muon_zero;
  }
  if (training.offload.weights && (layout.zero < 3 || layout.pp > 1)) {
    return Rejection::offload_zero;
  }
  return training.offload.optimizer && layout.zero < rules_->lowest_zero_with_offload
             ? Rejection::offload_zero
             : Rejection::none;
}

}  // namespace shardshift
