#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/progress.hpp"
#include "cost/cost_model.hpp"
#include "domain/layout/axis_limits.hpp"
#include "search/ranking.hpp"

namespace shardshift {

struct SearchOptions {
  std::size_t top = 0;      // 0: every layout that fits
  bool exhaustive = false;  // score every layout, and prune none
  Progress progress;
};

struct SearchResult {
  std::vector<Scored> layouts;  // those that fit, best first
  Count evaluated = 0;
};

// A layout that could use more of the servers is listed only where it beats every one that does.
SearchResult search(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                    const SearchOptions& options = {});

// It starts from what the model's earlier searches found on other clusters and workloads.
std::optional<Scored> best_layout(const CostModel& model, const Workload& workload,
                                  const AxisLimits& limits);

// The same where that is as fast as `min_tokens_per_s`, and else empty. It takes far less time.
std::optional<Scored> best_layout_reaching(const CostModel& model, const Workload& workload,
                                           const AxisLimits& limits, double min_tokens_per_s);

// For each sharding that reaches `min_tokens_per_s`, its best tuning, best first. Shardings with
// idle GPUs are included.
std::vector<Scored> best_of_each_sharding(const CostModel& model, const Workload& workload,
                                          const AxisLimits& limits, double min_tokens_per_s);

// The best tuning of one sharding under another workload. GPUs that it does not use idle. Empty
// where it does not fit, is rejected, or needs more GPUs than there are.
std::optional<Scored> retune(const CostModel& model, const Workload& workload,
                             const AxisLimits& limits, const Layout& sharding);

// The layout that needs the least memory, whether or not it fits.
std::optional<Scored> min_memory_layout(const CostModel& model, const Workload& workload,
                                        const AxisLimits& limits);

[[deprecated("use min_memory_layout")]] inline std::optional<Scored> leanest_layout(
    const CostModel& model, const Workload& workload, const AxisLimits& limits) {
  return min_memory_layout(model, workload, limits);
}

}  // namespace shardshift
