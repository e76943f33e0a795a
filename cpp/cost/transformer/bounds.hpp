#pragma once

#include "cost/transformer/step.hpp"

namespace shardshift::transformer {

// Upper bounds on the tokens/s of every layout that agrees with one down to some depth.
class Bounds {
 public:
  Bounds(const Setup& setup, const Workload& workload, const Layout& layout,
         const ModelShard& shard, const Grid& grid)
      : setup_(setup), workload_(workload), layout_(layout), shard_(shard), grid_(grid) {}

  [[nodiscard]] double given_degrees(bool experts_too) const;
  [[nodiscard]] double given_kernels(const MicroBatch& batch, const MicroBatchTime& time) const;
  [[nodiscard]] double given_stages(const PipelineTime& pipeline) const;

 private:
  [[nodiscard]] double rate(double sequences, Seconds least_time) const;

  const Setup& setup_;
  const Workload& workload_;
  const Layout& layout_;
  const ModelShard& shard_;
  const Grid& grid_;
};

}  // namespace shardshift::transformer
