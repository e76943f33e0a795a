#include "frameworks/rules.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "domain/model/layer_order.hpp"
#include "frameworks/framework_rules.hpp"

namespace shardshift {

using enum Rejection;

const FrameworkRules& rules_of(Framework framework) {
  static constexpr std::array<const FrameworkRules*, framework_names.size()> all{
      &megatron_rules, &torchtitan_rules, &accelerate_rules, &nanotron_rules, &deepspeed_rules};
  return *all[std::to_underlying(framework)];
}

bool can_start(const Job& job, const Layout& layout) {
  const auto max_stages = rules_of(job.training.framework).max_stages;
  return max_stages == nullptr || layout.pp <= max_stages(job.model);
}

bool is_before_blackwell(const Accelerator& accelerator) {
  return accelerator.fp4_peak.value == 0 || accelerator.name.starts_with("mi");
}

LayoutRules::LayoutRules(const Job& job, int seq)
    : job_(&job),
      rules_(&rules_of(job.training.framework)),
      seq_(seq),
      layers_(job.model.layers()),
      traits_(job),
      dispatchers_(rules_->deduplicating_dispatchers ? dispatchers_on(job.cluster) : 1),
      recompute_modules_(recompute_modules_of(job.model)),
      divisors_(divisors_of(job.model)),
      without_tp_(find_block(job.model, rules_->blocks_without_tp)),
      without_cp_(find_block(job.model, rules_->blocks_without_cp)),
      joined_layers_(joined_layers(job.model)) {
  max_stages_ = rules_->max_stages != nullptr ? rules_->max_stages(job.model) : layers_;
  for (const LayerGroup& group : job.model.groups) {
    const Attention& attention = group.attention;
    has_windows_ = has_windows_ || attention.window + attention.chunk > 0;
    selects_keys_ = selects_keys_ || attention.selected_keys > 0 || attention.compressed();
    shares_inputs_ = shares_inputs_ || attention.borrows_kv || group.embedding.width > 0;
  }
}

Rejection LayoutRules::check_tp(int tp) const {
  if (tp > 1 && without_tp_ != nullptr) return tp_block;
  if (divisors_.heads % tp != 0) return tp_heads;
  if (divisors_.scan_groups % tp != 0) return tp_scan_groups;
  const bool replicated =
      rules_->replicates_kv_heads && tp % std::max(divisors_.max_kv_heads, 1) == 0;
  if (divisors_.kv_heads % tp != 0 && !replicated) return tp_kv_heads;
  return divisors_.dense_ffn % tp == 0 ? none : tp_ffn;
}

Rejection LayoutRules::check_cp(int cp) const {
  if (cp == 1) return none;
  if (without_cp_ != nullptr) return cp_block;
  if (has_windows_ && !rules_->cp_with_windows) return cp_windows;
  // Each rank takes an early and a late piece, to balance causal attention.
  return seq_ % (2 * cp) == 0 ? none : cp_seq;
}

Rejection LayoutRules::check_pp(int pp) const {
  if (pp == 1) return none;
  if (!rules_->pipeline_parallel) return pp_unsupported;
  if (shares_inputs_) return pp_shared_inputs;
  if (pp > layers_) return pp_layers;
  if (pp > max_stages_) return pp_empty_stage;
  return job_->model.tied_embeddings && !rules_->pipelines_tied_embeddings ? pp_tied_embeddings
                                                                           : none;
}

Rejection LayoutRules::check_degrees(const Layout& layout) const {
  // A scan needs the whole sequence, so cp deals it heads. A rank's groups are dealt or copied.
  if (divisors_.scan_heads % (layout.tp * layout.cp) != 0) return cp_scan_heads;
  const int groups = divisors_.scan_groups / layout.tp;
  if (groups % layout.cp != 0 && layout.cp % groups != 0) return cp_scan_groups;
  return layout.cp > 1 && layout.tp > 1 && !rules_->cp_with_tensor ? cp_with_tensor : none;
}

Rejection LayoutRules::check_experts(const Layout& layout) const {
  if (divisors_.experts == 0) return layout.ep == 1 && layout.etp == 1 ? none : ep_experts;
  if (layout.ep > 1 && !rules_->expert_parallel) return ep_unsupported;
  if (divisors_.experts % layout.ep != 0) return ep_experts;
  // Without a degree of their own, experts are split by ep, or else by tp like any other MLP.
  const bool has_own_degree = rules_->expert_parallel && rules_->expert_tensor_parallel;
  if (!has_own_degree && layout.etp != (layout.ep > 1 ? 1 : layout.tp)) return etp_unsupported;
  if (divisors_.expert_ffn % layout.etp != 0) return etp_ffn;
  return layout.dp * layout.cp * layout.tp % (layout.ep * layout.etp) == 0 ? none : ep_grid;
}

int LayoutRules::sequence_parallel_unit(const Layout& layout) const {
  const int pieces = layout.cp > 1 && rules_->sequence_parallel_cuts_cp_pieces ? 2 : 1;
  return pieces * layout.cp * layout.tp;
}

Rejection LayoutRules::check_cp_comm(int tp, int cp, CpComm comm) const {
  if (cp == 1) return none;
  if (comm == CpComm::ring) return rules_->cp_ring ? none : cp_comm_unsupported;
  if (!rules_->cp_all_to_all) return cp_comm_unsupported;
  if (selects_keys_) return cp_selected_keys;
  const int ways = tp * cp;
  const bool dealt = divisors_.kv_heads % ways == 0 ||
                     (rules_->all_to_all_replicates_kv_heads &&
                      ways % divisors_.max_kv_heads == 0 && divisors_.heads % ways == 0);
  return dealt ? none : cp_heads;
}

Rejection LayoutRules::check_options(const Layout& layout) const {
  if (layout.sequence_parallel) {
    if (!rules_->sequence_parallel || layout.tp == 1) return sequence_parallel_unsupported;
    if (seq_ % sequence_parallel_unit(layout) != 0) return sequence_parallel_seq;
  } else if (layout.tp > 1 && divisors_.experts > 0 && rules_->experts_need_sequence_parallel) {
    return sequence_parallel_needed;
  }
  if (const Rejection cp = check_cp_comm(layout.tp, layout.cp, layout.cp_comm); cp != none)
    return cp;
  if (const Rejection recompute = check_recompute(layout); recompute != none) return recompute;
  if (const Rejection experts = check_expert_options(layout); experts != none) return experts;
  const Conflict own = rules_->option_conflict;
  return own != nullptr && !own(traits_, layout).empty() ? option_conflict : none;
}

// PyTorch's schedule runs micro_batches / pp rounds, rounded down, and Megatron's runs rounds of
// pp.
bool LayoutRules::interleaves_evenly(const Layout& layout) const {
  const int count = layout.micro_batches();
  return count % layout.pp == 0 ||
         (rules_->interleaves_any_count && count > layout.pp && count % (count / layout.pp) == 0);
}

Rejection LayoutRules::check_stages(const Layout& layout) const {
  const Count round = Count{layout.dp} * layout.micro_batch;
  if (round > layout.global_batch || layout.global_batch % static_cast<int>(round) != 0) {
    return batch;
  }
  if (layout.interleaves()) {
    if (!rules_->interleaving || layout.pp == 1) return vpp_unsupported;
    if (layout.vpp > layers_ || layout.pp * layout.vpp > layers_ + 2) return vpp_layers;
    if (!interleaves_evenly(layout)) return vpp_micro_batches;
  }
  if (layout.pp == 1) return none;
  if (const auto beyond = rules_->min_micro_batches_beyond_pp;
      beyond && !layout.interleaves() && layout.micro_batches() < layout.pp + *beyond) {
    return pp_micro_batches;
  }
  const int fewest = min_end_chunk_layers(layout.schedule());
  const int middle_chunks = layout.pp * layout.vpp - 2;
  const int middle_layers = layers_ - layout.split.first - layout.split.last;
  const bool sums = middle_chunks == 0 ? middle_layers == 0 : middle_layers >= middle_chunks;
  const int listed = layout.split.listed_chunks();
  if (!sums || (listed > 0 && listed != middle_chunks) ||
      std::min(layout.split.first, layout.split.last) < fewest) {
    return split;
  }
  return cuts_any(layout.split, middle_chunks + 2, joined_layers_) ? split_shared_indexer : none;
}

bool LayoutRules::accepts_shard_group(const Layout& layout) const {
  const int ranks = layout.dp * layout.cp;
  const int group = layout.shard_group;
  if (rules_->always_shards_over_cp && group % layout.cp != 0) return false;
  if (layout.zero == 0) return group == 1;
  if (group == ranks) return true;
  // Each replica of the shards holds every expert.
  return layout.zero >= rules_->lowest_zero_with_hybrid && ranks % group == 0 &&
         group * layout.tp % (layout.ep * layout.etp) == 0;
}

Rejection LayoutRules::check_zero(const Layout& layout) const {
  const int zero = layout.zero;
  if (((rules_->zero_stages >> zero) & 1) == 0) return zero_unsupported;
  if (layout.pp > 1 && zero > rules_->highest_zero_with_pipeline) return zero_with_pipeline;
  if (!accepts_shard_group(layout)) return shard_group;
  if (const Rejection state = check_state_options(layout); state != none) return state;
  return rules_->conflict != nullptr && !rules_->conflict(traits_, layout).empty() ? conflict
                                                                                   : none;
}

Rejection LayoutRules::check(const Layout& layout) const {
  for (const Rejection degree : {check_tp(layout.tp), check_cp(layout.cp), check_pp(layout.pp)}) {
    if (degree != none) return degree;
  }
  for (const auto next :
       {&LayoutRules::check_degrees, &LayoutRules::check_experts, &LayoutRules::check_options,
        &LayoutRules::check_stages, &LayoutRules::check_overlap, &LayoutRules::check_zero}) {
    if (const Rejection rejection = (this->*next)(layout); rejection != none) return rejection;
  }
  return none;
}

}  // namespace shardshift
