#pragma once

#include <memory>
#include <vector>

#include "cost/cost_model.hpp"
#include "domain/layout/axis_limits.hpp"

namespace shardshift {

// The interleavings and splits on offer. They depend on the job and not on the workload, so a
// sharding that is offered at one length is offered at every other.
class StageOptions {
 public:
  // `model` must have a job. It and the limits must outlive this.
  StageOptions(const CostModel& model, const AxisLimits& limits);

  [[nodiscard]] const PipelineOffer& for_pipeline(int pp) const;

 private:
  [[nodiscard]] std::vector<StageSplit> default_splits(int pp, int vpp) const;
  [[nodiscard]] std::vector<StageSplit> splits_of(int pp, int vpp) const;

  const CostModel* model_;
  const AxisLimits* limits_;
  std::vector<int> joined_;
  // At some lengths from short to long, from when a pipeline first needs them.
  mutable std::vector<std::vector<double>> layer_costs_;
  std::unique_ptr<PipelineOffers> limited_offers_;  // null where the model's serve
};

}  // namespace shardshift
