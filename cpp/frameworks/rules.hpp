#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "domain/job.hpp"
#include "domain/layout/layout.hpp"

namespace shardshift {

// Why a framework would not run a layout. `describe` puts it in words.
enum class Rejection : std::uint8_t {
  none,
  tp_heads,
  tp_kv_heads,
  tp_ffn,
  pp_unsupported,
  pp_layers,
  pp_tied_embeddings,
  pp_empty_stage,
  cp_seq,
  cp_with_tensor,
  cp_windows,
  ep_unsupported,
  ep_experts,
  ep_grid,
  etp_unsupported,
  etp_ffn,
  sequence_parallel_unsupported,
  sequence_parallel_needed,
  sequence_parallel_seq,
  cp_comm_unsupported,
  cp_heads,
  recompute_unsupported,
  batch,
  pp_micro_batches,
  vpp_unsupported,
  vpp_layers,
  vpp_micro_batches,
  split,
  zero_unsupported,
  zero_with_pipeline,
  shard_group,
  conflict,
  tp_block,
  tp_scan_groups,
  cp_block,
  cp_scan_heads,
  cp_scan_groups,
  cp_selected_keys,
  pp_shared_inputs,
  split_shared_indexer,
  dispatcher_unsupported,
  ep_overlap_unsupported,
  ep_overlap_recompute,
  ep_overlap_schedule,
  recompute_modules_unsupported,
  recompute_modules_absent,
  muon_zero,
  offload_zero,
  option_conflict,
};

// Blocks that cp must know to split, since they are no call of a softmax attention kernel.
inline constexpr std::string_view blocks_beyond_softmax =
    "mamba2 gated_delta_net kimi_delta_attention short_convolution sparse_attention "
    "compressed_attention indexer";
// Those that transformers' tp plans leave whole, or gather before their core.
inline constexpr std::string_view blocks_whole_in_transformers =
    "mamba2 gated_delta_net kimi_delta_attention short_convolution compressed_attention";

// What frameworks' own rules ask of a job, found once.
struct JobTraits {
  explicit JobTraits(const Job& job);

  const Training* training;
  bool experts = false;
  bool expert_biases = false;
  bool windows = false;  // or chunks, in attention that a softmax kernel runs
  bool sinks = false;
  bool chunks = false;
  bool mamba = false;
  int delta_key_heads = 0;  // of a gated delta net
};

// The clause for a rule that a layout breaks, with "{}" for the framework, or nothing.
using Conflict = std::string_view (*)(const JobTraits& job, const Layout& layout);

// What a framework accepts.
struct FrameworkRules {
  std::string_view label;
  bool replicates_kv_heads = false;  // tp may be a multiple of the KV heads
  bool pipeline_parallel = true;
  bool interleaving = true;
  bool interleaves_any_count = false;  // of micro-batches that its rounds share evenly
  // The fewest micro-batches in a step, less the stages.
  std::optional<int> min_micro_batches_beyond_pp;
  bool pipelines_tied_embeddings = true;
  // For a framework that cuts the stages itself: the most with which it can start.
  int (*max_stages)(const ModelShape& model) = nullptr;
  bool cp_ring = true;
  bool cp_all_to_all = true;
  bool cp_with_tensor = true;
  bool cp_with_windows = true;
  bool all_to_all_replicates_kv_heads = false;
  bool expert_parallel = true;
  bool expert_tensor_parallel = true;  // etp may be above 1 beside ep
  bool sequence_parallel = true;
  bool sequence_parallel_cuts_cp_pieces = false;  // tp divides each of a cp rank's two pieces
  bool experts_need_sequence_parallel = false;
  bool selective_recompute = true;
  std::uint8_t zero_stages = 0b1111;  // bit z: ZeRO z
  int highest_zero_with_pipeline = 1;
  int lowest_zero_with_hybrid = 3;
  bool always_shards_over_cp = false;  // the cp ranks are part of every shard group
  Conflict conflict = nullptr;         // on the degrees, the expert grid and ZeRO
  Conflict option_conflict = nullptr;  // on the degrees, the expert grid and the options
  // Names from the block table, with spaces between.
  std::string_view blocks_without_tp;
  std::string_view blocks_without_cp;
  bool deduplicating_dispatchers = false;  // DeepEP and HybridEP
  bool expert_overlap = false;
  bool recompute_modules = false;
  std::uint8_t muon_zero_stages = 0b1111;  // it needs each matrix whole, or gathers it
  int lowest_zero_with_offload = 1;        // of the optimizer
};

// A bit for each Dispatcher that runs on the cluster.
int dispatchers_on(const Cluster& cluster);
// A bit for each module that the model has to recompute.
int recompute_modules_of(const ModelShape& model);

const FrameworkRules& rules_of(Framework framework);

// False where the framework's own cut of the stages fails, whatever the memory.
bool can_start(const Job& job, const Layout& layout);

// Megatron goes by the compute capability's major number, which is 9 on AMD's GPUs too.
bool is_before_blackwell(const Accelerator& accelerator);

// A framework's rules for one job and length. A search asks each check as it settles the fields
// named beside it, so each is quick, allocates nothing, and reads no later field.
class LayoutRules {
 public:
  LayoutRules(const Job& job, int seq);

  [[nodiscard]] int seq() const { return seq_; }
  [[nodiscard]] bool has_dispatcher(Dispatcher dispatcher) const {
    return ((dispatchers_ >> std::to_underlying(dispatcher)) & 1) != 0;
  }
  [[nodiscard]] Rejection check_tp(int tp) const;
  [[nodiscard]] Rejection check_cp(int cp) const;
  [[nodiscard]] Rejection check_pp(int pp) const;
  [[nodiscard]] Rejection check_degrees(const Layout& layout) const;  // dp, tp, pp, cp together
  [[nodiscard]] Rejection check_experts(const Layout& layout) const;  // ep, etp
  // Parts of `check_options` that read only the axes that they name.
  [[nodiscard]] Rejection check_cp_comm(int tp, int cp, CpComm comm) const;
  [[nodiscard]] Rejection check_recompute(const Layout& layout) const;       // and its modules
  [[nodiscard]] Rejection check_expert_options(const Layout& layout) const;  // beside recompute
  // The axes that are flags or choices, such as sequence_parallel, cp_comm and recompute.
  [[nodiscard]] Rejection check_options(const Layout& layout) const;
  [[nodiscard, deprecated("use check_options")]] Rejection check_kernels(
      const Layout& layout) const {
    return check_options(layout);
  }
  // vpp, split, micro_batch, global_batch. It reads no option, and neither ep nor etp.
  [[nodiscard]] Rejection check_stages(const Layout& layout) const;
  // ep_overlap, beside the stages.
  [[nodiscard]] Rejection check_overlap(const Layout& layout) const;
  // zero, shard_group. It reads no option, and no field of the stages.
  [[nodiscard]] Rejection check_zero(const Layout& layout) const;

  // The first check that fails.
  [[nodiscard]] Rejection check(const Layout& layout) const;
  // A clause with the figures, and a way out where there is one: "tp 3 does not divide 32 heads".
  [[nodiscard]] std::string describe(Rejection rejection, const Layout& layout) const;

 private:
  [[nodiscard]] Rejection check_state_options(const Layout& layout) const;
  [[nodiscard]] bool interleaves_evenly(const Layout& layout) const;
  [[nodiscard]] bool accepts_shard_group(const Layout& layout) const;
  // What sequence parallelism needs the length to be a multiple of.
  [[nodiscard]] int sequence_parallel_unit(const Layout& layout) const;

  const Job* job_;
  const FrameworkRules* rules_;
  int seq_;
  int layers_;
  JobTraits traits_;
  int dispatchers_;
  int recompute_modules_;
  bool has_windows_ = false;
  bool selects_keys_ = false;
  bool shares_inputs_ = false;  // layers read what the pipeline does not send
  Divisors divisors_;
  const Block* without_tp_;
  const Block* without_cp_;
  std::vector<int> joined_layers_;
  int max_stages_ = 0;
};

}  // namespace shardshift
