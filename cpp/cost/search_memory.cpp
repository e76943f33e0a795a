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

KeptGridRates::ByTpAndCp KeptGridRates::take(const Workload& workload, const AxisLimits& limits) {
  const std::scoped_lock lock(mutex_);
  const auto kept = std::ranges::find_if(latest_first_, [&](const Kept& each) {
    return each.workload == on_no_gpus(workload) && each.limits == limits;
  });
  if (kept == latest_first_.end()) {
    return {};
  }
  ByTpAndCp rates = std::move(kept->rates);
  latest_first_.erase(kept);
  return rates;
}

void KeptGridRates::give_back(const Workload& workload, const AxisLimits& limits, ByTpAndCp rates) {
  constexpr std::size_t max_kept = 128;
  const std::scoped_lock lock(mutex_);
  latest_first_.push_front({on_no_gpus(workload), limits, std::move(rates)});
  if (latest_first_.size() > max_kept) {
    latest_first_.pop_back();
  }
}

}  // namespace shardshift
