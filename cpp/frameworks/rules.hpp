#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "domain/job.hpp"
#include "domain/layout.hpp"

namespace shardshift {

// Why a framework would not run a layout. `describe` puts it in words.
enum class Rejection : std::uint8_t {
  none,
  tp_unsupported, tp_heads, tp_kv_heads, tp_ffn,
  pp_unsupported, pp_layers, pp_tied_embeddings,
  cp_unsupported, cp_seq,
  ep_unsupported, ep_experts, ep_grid, etp_unsupported, etp_ffn,
  sequence_parallel_unsupported, sequence_parallel_needed, sequence_parallel_seq,
  cp_comm_unsupported, cp_heads, recompute_unsupported, batch,
  vpp_unsupported, vpp_layers, vpp_micro_batches, split,
  zero_unsupported, zero_with_pipeline, shard_group,
};

// What a framework accepts.
struct FrameworkRules {
  std::string_view label;
  bool tensor_parallel = true;
  bool replicates_kv_heads = false; // tp may be a multiple of the KV heads
  bool pipeline_parallel = true;
  bool interleaving = true;
  bool pipelines_tied_embeddings = true;
  bool cp_ring = true;
  bool cp_all_to_all = true;
  bool expert_parallel = true;
  bool sequence_parallel = true;
  bool selective_recompute = true;
  std::uint8_t zero_stages = 0b1111; // bit z: ZeRO z
  int highest_zero_with_pipeline = 1;
  int lowest_zero_with_hybrid = 3;
};

const FrameworkRules& rules_of(Framework framework);

// A framework's rules for one job and length. A search asks each check as it settles the fields
// named beside it, so each is quick, allocates nothing, and reads no later field.
class LayoutRules {
public:
  LayoutRules(const Job& job, int seq);

  [[nodiscard]] Rejection check_tp(int tp) const;
  [[nodiscard]] Rejection check_cp(int cp) const;
  [[nodiscard]] Rejection check_pp(int pp) const;
  [[nodiscard]] Rejection check_degrees(const Layout& layout) const; // dp, tp, pp, cp together
  [[nodiscard]] Rejection check_experts(const Layout& layout) const; // ep, etp
  // sequence_parallel, cp_comm, recompute
  [[nodiscard]] Rejection check_kernels(const Layout& layout) const;
  // vpp, split, micro_batch, global_batch
  [[nodiscard]] Rejection check_stages(const Layout& layout) const;
  [[nodiscard]] Rejection check_zero(const Layout& layout) const; // zero, shard_group

  // The first check that fails.
  [[nodiscard]] Rejection check(const Layout& layout) const;
  // A clause with the figures, and a way out where there is one: "tp 3 does not divide 32 heads".
  [[nodiscard]] std::string describe(Rejection rejection, const Layout& layout) const;

private:
  const Job* job_;
  const FrameworkRules* rules_;
  int seq_;
  int layers_;
};

} // namespace shardshift
