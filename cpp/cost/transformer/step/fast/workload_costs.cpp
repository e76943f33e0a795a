#include "cost/transformer/step/fast/workload_costs.hpp"

#include <algorithm>
#include <utility>

namespace shardshift::transformer {

std::unique_ptr<WorkloadCosts> WorkloadCostsPool::take(const Setup& setup, Workload workload) {
  workload.gpus = 0;
  const std::scoped_lock lock(mutex_);
  const auto kept = std::ranges::find_if(latest_first_, [&](const auto& costs) {
    return costs->workload == workload && costs->setup == &setup;  // a model may have been copied
  });
  if (kept == latest_first_.end()) {
    if (std::ranges::contains(dropped_, workload)) {
      max_bytes_ = std::size_t{192} << 20;
    }
    return std::make_unique<WorkloadCosts>(
        WorkloadCosts{.setup = &setup, .workload = workload, .best_cases = {setup, workload.seq}});
  }
  std::unique_ptr<WorkloadCosts> costs = std::move(*kept);
  latest_first_.erase(kept);
  bytes_ -= costs->best_cases.bytes();
  return costs;
}

void WorkloadCostsPool::give_back(std::unique_ptr<WorkloadCosts> costs) {
  constexpr std::size_t max_workloads = 128;
  const std::scoped_lock lock(mutex_);
  bytes_ += costs->best_cases.bytes();
  latest_first_.push_front(std::move(costs));
  while (bytes_ > max_bytes_ || latest_first_.size() > max_workloads) {
    bytes_ -= latest_first_.back()->best_cases.bytes();
    dropped_.push_front(latest_first_.back()->workload);
    dropped_.resize(std::min(dropped_.size(), max_workloads));
    latest_first_.pop_back();
  }
}

}  // namespace shardshift::transformer
