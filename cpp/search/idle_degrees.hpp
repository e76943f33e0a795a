#pragma once

#include <functional>
#include <vector>

#include "domain/layout/batch.hpp"
#include "frameworks/rules.hpp"
#include "search/degrees.hpp"

namespace shardshift {

// Degrees that use fewer than the cluster's launchable GPUs. They fill whole servers or fit in one,
// whatever the cluster's size, so a larger cluster has every layout of a smaller one.
//
// A family is those that differ only in dp, and its head has the largest dp that has a batch. It
// refers to what it is given, and must not outlive it.
class IdleDegrees {
 public:
  IdleDegrees(const Job& job, int gpus, const AxisLimits& limits, const LayoutRules& rules,
              const BatchRange& batches);

  [[nodiscard]] int node_gpus() const { return job_->cluster.gpus_per_node; }

  // Whether the limits leave so few values of dp that each is on offer.
  [[nodiscard]] bool offers_every_dp() const;
  [[nodiscard]] std::vector<Degrees> offered() const;

  // Whether the limits allow only degrees that end part-way through a server. Those are then
  // offered: with a listed dp, or where they use every GPU.
  [[nodiscard]] bool needs_part_of_a_server() const;

  // These are for when not every dp is on offer.
  // `fewest_gpus` gives, for a tp and cp, the size below which no head is wanted.
  [[nodiscard]] std::vector<Degrees> heads(const std::function<int(int tp, int cp)>& fewest_gpus =
                                               [](int, int) { return 1; }) const;
  // Adds a family's head, and any dp that fills a half, a quarter, … of the cluster, which a slow
  // network can favour. A cp that is no power of two adds none.
  void add_offered(const Degrees& head, std::vector<Degrees>& found) const;
  // The family's next smaller dp; 0 where there is none.
  [[nodiscard]] int dp_below(const Degrees& degrees, int dp_unit = 1) const;
  // Of the multiples of `dp_unit` that have a batch and use from `min_gpus` to `max_gpus`; 0 where
  // none does.
  [[nodiscard]] int largest_dp(int replica_gpus, int max_gpus, int dp_unit = 1,
                               int min_gpus = 1) const;

 private:
  // Calls `then` with each tp, pp and cp, at dp 1, until it returns true. Tells whether it did.
  template <typename Then>
  bool any_replica(bool any_cp, Then then) const;
  [[nodiscard]] bool is_launchable(Count used_gpus) const;
  [[nodiscard]] bool has_batch(int dp) const;
  void add(Degrees degrees, Count used_gpus, std::vector<Degrees>& found) const;
  void add_every_dp(Degrees degrees, bool any_size, std::vector<Degrees>& found) const;

  const Job* job_;
  int gpus_;
  int full_gpus_;  // the launchable ones
  int server_;
  const AxisLimits* limits_;
  const LayoutRules* rules_;
  const BatchRange* batches_;
};

}  // namespace shardshift
