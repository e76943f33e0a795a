#pragma once

#include <limits>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "cost/bound_hints.hpp"
#include "cost/scored.hpp"
#include "domain/job.hpp"
#include "domain/layout/axis_limits.hpp"

// What the searches of one model leave for each other. It saves time and changes no throughput, and
// searches on several threads may share it.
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
// made once.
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

// The fastest layout of each workload that has been searched.
class BestLayouts {
 public:
  struct OnCluster {
    int gpus = 0;
    std::optional<Scored> best;  // empty where nothing fits
  };
  // Under the same limits.
  struct Neighbours {
    std::optional<OnCluster> at_or_below;  // the same workload on the nearest number of GPUs
    std::optional<OnCluster> above;
    std::optional<Layout> latest;  // of any workload
  };

  Neighbours around(const Workload& workload, const AxisLimits& limits);
  void add(const Workload& workload, const AxisLimits& limits, const std::optional<Scored>& best);

 private:
  struct UnderLimits {
    AxisLimits limits;
    std::map<Workload, std::map<int, std::optional<Scored>>> by_workload;  // and then by GPUs
    std::optional<Layout> latest;
  };

  std::mutex mutex_;
  std::vector<UnderLimits> by_limits_;
  int kept_ = 0;
};

// What no GPU passes on each expert grid of one tp and cp, with any dp and pp.
struct GridRates {
  struct Grid {
    double tokens_per_s_per_gpu = 0;
    int ep = 1;
    int etp = 1;

    auto operator<=>(const Grid&) const = default;
  };

  std::vector<Grid> fastest_first;
  // They hold of the layouts that reach this.
  double floor_tokens_per_s = std::numeric_limits<double>::infinity();
};

// Hands those of one search on to the next of the same workload, on any number of GPUs.
class KeptGridRates {
 public:
  using ByTpAndCp = std::map<std::pair<int, int>, GridRates>;

  ByTpAndCp take(const Workload& workload, const AxisLimits& limits);
  void give_back(const Workload& workload, const AxisLimits& limits, ByTpAndCp rates);

 private:
  struct Kept {
    Workload workload;  // on no GPUs
    AxisLimits limits;
    ByTpAndCp rates;
  };

  std::mutex mutex_;
  std::list<Kept> latest_first_;
};

struct SearchMemory {
  PipelineOffers pipelines;  // where no limit names any
  BestLayouts best_layouts;
  KeptGridRates grid_rates;
};

}  // namespace shardshift
