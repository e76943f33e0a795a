#pragma once

#include <map>
#include <span>

#include "cost/transformer/step/micro_batch_cost.hpp"
#include "domain/layout/layout.hpp"

namespace shardshift::packing {

// Asks the cost model for a micro-batch of any tokens and attention, on a group of any size. It
// reads a layout down to Depth::micro_batch, and must not outlive the setup.
class LoadTimer {
 public:
  LoadTimer(const transformer::Setup& setup, int seq, const Layout& layout);

  // Transformer Engine overlaps tp's exchanges through buffers of one size, so it cannot once the
  // micro-batches' sizes vary.
  void vary_shapes() { shapes_vary_ = true; }

  // `attention` is as in LoadClass.
  transformer::MicroBatchTime time(int ranks, double tokens, std::span<const double> attention);
  // As a rank of that group sees it.
  transformer::MicroBatch batch(int ranks, double tokens);

  [[nodiscard]] const transformer::ModelShard& shard() const { return shard_; }

 private:
  const transformer::Setup* setup_;
  int seq_;
  Layout layout_;
  bool shapes_vary_ = false;
  transformer::ModelShard shard_;
  transformer::ByKind<double> whole_key_work_{};
  std::map<int, transformer::MicroBatch> sequences_;  // one, on each size of group
};

// A CUDA graph replays one shape, and attention without a flash kernel computes every score. Either
// way a micro-batch is padded to its whole size.
inline bool pads_micro_batches(const Training& training) {
  return training.cuda_graphs != CudaGraphs::none || !training.flash_attention;
}

}  // namespace shardshift::packing
