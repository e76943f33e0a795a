#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "domain/cluster.hpp"
#include "domain/model/model_shape.hpp"
#include "domain/training.hpp"

namespace shardshift {

// What stays the same through a run.
struct Job {
  ModelShape model;
  Cluster cluster;
  Training training;
};

// A module of multi-token prediction (MTP; DeepSeek-V3, arXiv 2412.19437) joins the residual stream
// to the next token's embedding in one matrix, runs a layer, and shares the output layer. Its layer
// is like the last with softmax attention, and then the last with an MLP if that one has none.
std::vector<int> mtp_groups(const ModelShape& model);
inline Count mtp_projection_params(const ModelShape& model) {
  return Count{2} * model.hidden * model.hidden;
}

// What the last stage's output layer and MTP modules cost, in layers.
double output_layers(const Job& job);

// A layer's modules that have a LoRA adapter.
Adaptable adapted_modules(const LayerShard& layer, const Training& training);
Count trainable_params(const Job& job);

struct Documents;

// How documents of mixed length become micro-batches. `dynamic` is Megatron's scheduler on its dev
// branch, and `hybrid` that of its release. `best` is the faster of `balanced` and `dynamic`.
enum class Packing : std::uint8_t { padded, packed, balanced, dynamic, hybrid, best };
inline constexpr std::array<std::string_view, 6> packing_names{"padded",  "packed", "balanced",
                                                               "dynamic", "hybrid", "best"};

// Whether the ranks that share a document may change from one micro-batch to the next.
constexpr bool may_regroup(Packing packing) { return packing > Packing::balanced; }

// What moves through a run.
struct Workload {
  int seq = 0;
  int gpus = 0;
  Count batch_tokens = 0;
  int document_length = 0;  // packed documents are masked from each other; 0: one to a sequence
  Packing packing = Packing::best;
  // Of mixed length, which a `Phase` owns. With them `seq` is the longest sequence, and the batch
  // counts real tokens.
  const Documents* documents = nullptr;

  auto operator<=>(const Workload&) const = default;
};

}  // namespace shardshift
