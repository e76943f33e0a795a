#include "packing/dynamic_rules.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "frameworks/rules.hpp"
#include "packing/placement.hpp"

namespace shardshift::packing {

std::string why_no_regrouping(const Job& job, int gpus, Packing scheduler) {
  const Training& training = job.training;
  if (training.framework != Framework::megatron) {
    return fill(
        "{} keeps one context-parallel size for a whole run, and only Megatron can change it",
        {rules_of(training.framework).label});
  }
  if (gpus < 2) {
    return "one GPU has no ranks to regroup";
  }
  if (training.cuda_graphs != CudaGraphs::none) {
    return "Megatron cannot change its context-parallel groups under CUDA graphs";
  }
  if (!training.flash_attention) {
    return "Megatron has no context parallelism for unfused attention";
  }
  const auto any_layer = [&](auto has) { return std::ranges::any_of(job.model.groups, has); };
  if (any_layer([&](const LayerGroup& group) {
        return shard_layer(group, job.model.hidden).scan_exchange_width > 0;
      })) {
    return "Mamba and linear-attention layers split their heads over a group, and Megatron's "
           "scheduler may form a group that they do not divide";
  }
  if (const JobTraits traits(job); traits.windows || traits.sinks) {
    return "attention with windows or sinks cannot run on a ring, and Megatron's scheduler may "
           "form a group too large for an all-to-all";
  }
  if (scheduler == Packing::hybrid &&
      any_layer([](const LayerGroup& group) { return group.attention.latent(); })) {
    return "Megatron's hybrid context parallelism has no MLA";
  }
  return {};
}

bool degrees_can_regroup(const Layout& layout, Packing scheduler) {
  return layout.dp * layout.cp % 2 == 0 && (scheduler != Packing::hybrid || layout.pp == 1);
}

// A rank holds micro_batch · seq / cp tokens. Micro-batches of 1 and 3 are enough to offer it 1/2,
// 1/4, … of a sequence and the 3/4, 3/8, … between them, each only once.
bool ranks_can_regroup(const Layout& layout, int seq) {
  const bool offered =
      layout.cp == 1 || layout.micro_batch == 1 ||
      (layout.micro_batch == max_regrouped_micro_batch && layout.cp % layout.micro_batch != 0);
  return offered && widest_group(layout.dp * layout.cp) * tokens_per_rank(layout, seq) >= seq;
}

// ZeRO 2 and 3 are Megatron-FSDP, which both refuse. Under `hybrid` ranks run different numbers of
// passes, so an exchange of experts' tokens would hang.
bool layout_can_regroup(const Layout& layout, int seq, Packing scheduler) {
  return degrees_can_regroup(layout, scheduler) && ranks_can_regroup(layout, seq) &&
         layout.zero < 2 && (scheduler != Packing::hybrid || layout.ep == 1);
}

}  // namespace shardshift::packing
