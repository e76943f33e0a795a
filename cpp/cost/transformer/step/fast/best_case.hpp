#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include "cost/bound_hints.hpp"
#include "cost/transformer/step/fast/memo.hpp"
#include "cost/transformer/step/micro_batch_cost.hpp"

namespace shardshift::transformer {

// With so many times the sequences.
inline MicroBatch scaled(MicroBatch batch, double factor) {
  batch.tokens *= factor;
  batch.residual_tokens *= factor;
  batch.routed_tokens *= factor;
  return batch;
}

// What a bound reads of one micro-batch's time.
struct PassTime {
  Seconds whole_model;
  Seconds output;
  Seconds common_layer;  // of the kind that the model has most of

  static PassTime of(const MicroBatchTime& time, const ModelShard& shard) {
    return {time.whole_model, time.output, time.layer[shard.common_kind]};
  }

  // No split has a faster slowest stage.
  [[nodiscard]] Seconds min_slowest(int pp, const ModelShard& shard) const {
    const double layers = shard.kinds[shard.common_kind].count;
    return std::max(whole_model / pp, best_split_time(layers, common_layer, output, pp));
  }
};

// What a bound reads of a micro-batch's memory, for each of its sequences.
struct SequenceMemory {
  Bytes body_layer;  // kept by the kind that keeps least, of those that do not lead
  Bytes all_layers;
  Bytes working;
  Bytes logits;

  static SequenceMemory of(const MicroBatch& one, const ModelShard& shard, const Setup& setup);
};

// A micro-batch with the better of the dispatchers and of cp's exchanges. Its cost is the same for
// every dp, and for every pp above 1, so a search meets each many times.
class BestCases {
 public:
  // The ranks that run a micro-batch through one layer.
  struct Ranks {
    const ModelShard* shard = nullptr;
    MicroBatch one;  // of one sequence
    bool ring = true;
    bool all_to_all = false;
    RecomputeChoice cheapest;
    PassTime per_sequence;  // no micro-batch on offer takes less
    // A bound asks for several at once, so they lie together, and stay in the CPU's cache.
    mutable std::vector<std::pair<Count, SequenceMemory>> memories;
    mutable std::vector<std::pair<Count, PassTime>> times;
  };

  BestCases(const Setup& setup, int seq) : setup_(&setup), seq_(seq) {}

  // From tp, cp, ep and etp. It stays where it is until the next call.
  const Ranks& ranks(const Layout& layout, NodePlacement job, const ModelShard& shard,
                     const BoundHints& hints, int max_sequences);
  SequenceMemory memory(const Ranks& ranks, const RecomputeChoice& choice);
  PassTime time(const Ranks& ranks, const RecomputeChoice& choice, int sequences);

  [[nodiscard]] std::size_t bytes() const { return ranks_.bytes() + listed_bytes_; }

 private:
  template <typename Value, typename Make>
  Value listed(std::vector<std::pair<Count, Value>>& list, Count key, Make make);
  [[nodiscard]] PassTime timed(const Ranks& ranks, const RecomputeChoice& choice,
                               int sequences) const;

  const Setup* setup_;
  int seq_;
  std::size_t listed_bytes_ = 0;
  Memo<std::tuple<int, int, int, int, int, int, int, int, int, int>, Ranks, 8192> ranks_;
};

}  // namespace shardshift::transformer
