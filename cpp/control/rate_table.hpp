#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "domain/scenario.hpp"
#include "search/search.hpp"

namespace shardshift {

// Shardings and conditions are numbered as they are first met.
using ShardingId = int;
using ConditionId = int;
inline constexpr ShardingId no_sharding = -1;

// What a stretch of a run offers a layout.
struct Condition {
  Workload workload;
  int returning_gpus = 0;  // the GPUs once an outage has ended; 0: there is nothing to wait for

  auto operator<=>(const Condition&) const = default;
};

// How a sharding gets through a condition.
struct Throughput {
  ShardingId sharding = no_sharding;
  double tokens_per_s = 0;  // of padded tokens; in a run given in tokens, averaged over any wait
  bool waits = false;       // for nodes to return

  [[nodiscard]] bool runs() const { return tokens_per_s > 0 && !waits; }
  [[nodiscard]] bool goes_on() const { return tokens_per_s > 0 || waits; }
};

using Pace [[deprecated("use Throughput")]] = Throughput;

// A sharding without the axes that follow the number of GPUs.
inline Layout family_of(Layout sharding) {
  sharding.dp = sharding.shard_group = 1;
  return sharding;
}

// Limits that hold a layout's degrees and its expert grid, and nothing else.
AxisLimits pin_grid(const Layout& layout);

// For a model that idles no GPU itself: the best layout on as many whole replicas as the GPUs hold.
std::optional<Scored> best_on_whole_replicas(const CostModel& model, Workload workload,
                                             const AxisLimits& limits, int replica_gpus);

// The throughput of each sharding under each condition, at its best tuning. It searches only for
// what it is asked, and only once. Only safe layouts run in a condition that has any.
class RateTable {
 public:
  RateTable(const CostModel& model, const Scenario& scenario);

  ConditionId id_of(const Condition& condition);
  // Numbers the conditions as `whole` does, and keeps the margin of memory wherever that does. Its
  // limits must be those of `whole` but for ZeRO.
  void take_conditions(const RateTable& whole);
  ShardingId sharding_id(const Layout& layout);
  [[nodiscard]] int conditions() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] Condition condition(ConditionId id) const { return rows_[id].condition; }
  [[nodiscard]] int shardings() const { return static_cast<int>(first_tunings_.size()); }
  [[nodiscard]] Layout sharding(ShardingId id) const { return sharding_of(first_tunings_[id]); }
  // The whole layout in which the sharding was first met.
  [[nodiscard]] Layout first_tuning(ShardingId id) const { return first_tunings_[id]; }

  // The model whose capacity a layout has to fit there: the safe one, unless nothing is safe.
  [[nodiscard]] const CostModel& model_in(ConditionId id) const { return *rows_[id].model; }

  // Its sharding is `no_sharding` where nothing fits.
  [[nodiscard]] Throughput best(ConditionId id) const { return rows_[id].best; }
  Throughput throughput(ConditionId id, ShardingId sharding);
  [[deprecated("use throughput")]] Throughput pace(ConditionId id, ShardingId sharding) {
    return throughput(id, sharding);
  }
  // The whole layout and its score. Empty where the sharding does not run.
  std::optional<Scored> tuned(ConditionId id, ShardingId sharding);

  // The shardings that reach a rate, best first.
  std::vector<Throughput> at_least(ConditionId id, double tokens_per_s);
  // The shardings that agree with `pins` and run, best first.
  std::vector<Throughput> matching(ConditionId id, const AxisLimits& pins,
                                   double min_tokens_per_s = 0);
  // The same for the user's own layout. From then on the best of them runs wherever it fits, if
  // need be at a tuning that is not safe or not plain.
  std::vector<Throughput> adopt(ConditionId id, const AxisLimits& pins);
  // Those that differ from `sharding` only in what follows the number of GPUs, best first.
  std::vector<Throughput> rescalings(ConditionId id, ShardingId sharding);
  // Those of `shardings` that run and reach a rate, best first.
  std::vector<Throughput> among(ConditionId id, const std::set<ShardingId>& shardings,
                                double min_tokens_per_s = 0);
  // The same with a rate for each, in the order of their numbers.
  std::vector<Throughput> reaching(ConditionId id, const std::map<ShardingId, double>& min_rates);

 private:
  struct Cell {
    Throughput throughput;
    std::optional<Scored> tuned;
  };
  struct Row {
    Condition condition;
    const CostModel* model = nullptr;
    Throughput best;
    std::map<ShardingId, Cell> cells;
    // By degrees and expert grid: `cells` has each of its shardings that reaches this rate.
    std::map<std::array<int, 6>, double> grids_from;
    std::map<Layout, std::vector<Throughput>> families;
    std::vector<Throughput> listed;
    std::optional<double> listed_from;  // `listed` has every sharding that reaches this rate
  };

  ConditionId id_under(const CostModel& model, const Condition& condition);
  const Cell& cell(ConditionId id, ShardingId sharding);
  [[nodiscard]] bool is_found_with_its_grid(ConditionId id, ShardingId sharding) const;
  Throughput waiting_throughput(ConditionId id, ShardingId sharding);
  std::optional<Scored> with_gpus_left_over(ConditionId id, const AxisLimits& pins,
                                            int replica_gpus);
  Throughput keep(ConditionId id, const Scored& scored);
  std::vector<Throughput> search_row(ConditionId id, const AxisLimits& limits, double tokens_per_s);
  std::vector<Throughput> keep_all(ConditionId id, const std::vector<Scored>& layouts);
  std::vector<Throughput> matching_at_all(ConditionId id, const AxisLimits& pins);

  const CostModel* model_;
  const Scenario* scenario_;
  std::optional<Layout> own_family_;
  std::vector<Row> rows_;
  std::map<Condition, ConditionId> condition_ids_;
  std::vector<Layout> first_tunings_;
  std::map<Layout, ShardingId> sharding_ids_;
};

}  // namespace shardshift
