#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "cost/bound_hints.hpp"

namespace shardshift {

struct StageOption {
  int vpp = 1;
  StageSplit split;
};

// The interleavings and splits that a search offers for one number of stages.
struct PipelineOffer {
  std::vector<StageOption> options;
  ScheduleOffer plain;
  ScheduleOffer interleaved;
};

// Balancing stages costs as much as a search, and does not depend on the workload, so each offer is
// made once. Searches on several threads may share it.
class PipelineOffers {
 public:
  template <typename Make>
  const PipelineOffer& get(int pp, Make make) {
    const std::scoped_lock lock(mutex_);
    const auto known = by_pp_.find(pp);
    return (known != by_pp_.end() ? known : by_pp_.emplace(pp, make()).first)->second;
  }

 private:
  std::mutex mutex_;
  std::map<int, PipelineOffer> by_pp_;
};

}  // namespace shardshift
