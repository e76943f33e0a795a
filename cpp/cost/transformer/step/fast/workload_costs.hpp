#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "cost/transformer/step/fast/best_case.hpp"

namespace shardshift::transformer {

// What a scorer works out that holds on any number of GPUs, and under any limits.
struct WorkloadCosts {
  struct Shard {
    ModelShard model;
    std::optional<double> per_gpu_bound;  // on tokens/s
  };

  const Setup* setup = nullptr;
  Workload workload;            // on no GPUs
  std::map<int, Shard> shards;  // by tp
  BestCases best_cases;
};

// Hands those of one scorer on to the next of the same workload. A plan makes thousands of scorers.
// Each has its costs to itself, so they may run on several threads.
class WorkloadCostsPool {
 public:
  std::unique_ptr<WorkloadCosts> take(const Setup& setup, Workload workload);
  void give_back(std::unique_ptr<WorkloadCosts> costs);

 private:
  std::mutex mutex_;
  std::list<std::unique_ptr<WorkloadCosts>> latest_first_;
  std::size_t bytes_ = 0;
  // A map never comes back to a workload and a plan does, so room is made only once one is missed.
  std::size_t max_bytes_ = std::size_t{16} << 20;
  std::list<Workload> dropped_;  // the latest first
};

}  // namespace shardshift::transformer
