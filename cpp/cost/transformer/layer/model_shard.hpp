#pragma once

#include <vector>

#include "cost/transformer/setup.hpp"
#include "domain/job.hpp"

namespace shardshift::transformer {

// A kind of layer on one tensor-parallel rank, with what the job and the workload add to its shape.
struct Layer : LayerShard {
  double count = 0;       // in the model
  double body_share = 0;  // of the layers that do not lead
  Adaptable adapted;      // the modules with a LoRA adapter
  Parameters dense_set;
  Parameters expert_set;  // whole, as in `routed`

  // Of its softmax attention.
  double heads = 0;
  double head_work = 0;          // Σ over heads of their effective width
  double key_work = 0;           // the same, each times the keys that a query sees
  double unmasked_key_work = 0;  // the same, where documents are not masked from each other

  [[nodiscard]] bool has_experts() const { return routed.count > 0; }
  // On a rank that holds `expert_part` of the experts.
  [[nodiscard]] Parameters held(double expert_part) const {
    return dense_set + expert_part * expert_set;
  }
};

// The embedding or the output layer on one rank.
struct VocabularyShard {
  double rows = 0;
  Parameters params;
};

struct ModelShard {
  int tp = 1;

  std::vector<Layer> kinds;     // as in ModelShape::groups
  std::size_t common_kind = 0;  // the one with the most layers
  VocabularyShard vocabulary;
  Parameters mtp_projection;  // of one MTP module
  RankParameters all_layers;  // with the experts whole
  // However the layers are split, the stage with the most to update has 1 / pp of these.
  RankParameters sure;
};

ModelShard shard_model(const Setup& setup, const Workload& workload, int tp);

// The keys that a query sees, on average over a causal sequence.
double mean_keys(const SoftmaxHeads& heads, const Workload& workload);

// Forward and backward, without recomputation. Causal attention counts only the keys that it sees.
Flops model_flops_per_token(const ModelShape& model, const Workload& workload,
                            const ParameterClasses& classes = {});

}  // namespace shardshift::transformer
