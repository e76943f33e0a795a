#include "cost/search_memory.hpp"

#include <algorithm>
#include <iterator>

namespace shardshift {
namespace {

Workload on_no_gpus(Workload workload) {
  workload.gpus = 0;
  return workload;
}

}  // namespace

BestLayouts::Neighbours BestLayouts::around(const Workload& workload, const AxisLimits& limits) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(by_limits_, limits, &UnderLimits::limits);
  if (known == by_limits_.end()) {
    return {};
  }
  Neighbours near{.latest = known->latest};
  if (const auto sizes = known->by_workload.find(on_no_gpus(workload));
      sizes != known->by_workload.end()) {
    const auto above = sizes->second.upper_bound(workload.gpus);
    if (above != sizes->second.begin()) {
      near.at_or_below = OnCluster{std::prev(above)->first, std::prev(above)->second};
    }
    if (above != sizes->second.end()) {
      near.above = OnCluster{above->first, above->second};
    }
  }
  return near;
}

void BestLayouts::add(const Workload& workload, const AxisLimits& limits,
                      const std::optional<Scored>& best) {
  constexpr int max_kept = 4096;  // a controller may meet new workloads for ever
  const std::scoped_lock lock(mutex_);
  if (++kept_ > max_kept) {
    by_limits_.clear();
    kept_ = 1;
  }
  auto known = std::ranges::find(by_limits_, limits, &UnderLimits::limits);
  if (known == by_limits_.end()) {
    known = by_limits_.insert(known, {.limits = limits});
  }
  known->by_workload[on_no_gpus(workload)][workload.gpus] = best;
  if (best) {
    known->latest = best->layout;
  }
}

}  // namespace shardshift
