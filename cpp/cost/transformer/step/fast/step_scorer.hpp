#pragma once

#include <array>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "cost/cost_model.hpp"
#include "cost/transformer/step/fast/bounds.hpp"
#include "cost/transformer/step/fast/memo.hpp"
#include "cost/transformer/step/fast/workload_costs.hpp"
#include "cost/transformer/step/whole_step.hpp"
#include "domain/layout/batch.hpp"

namespace shardshift::transformer {

// Gives the score of `whole_step`, to the last bit. It keeps each part of a step for as long as the
// layouts that follow can use it, and times a layout only once it fits.
class StepScorer final : public Scorer {
 public:
  StepScorer(const Setup& setup, const Workload& workload,
             std::shared_ptr<WorkloadCostsPool> pool = std::make_shared<WorkloadCostsPool>());
  StepScorer(const StepScorer&) = delete;
  StepScorer& operator=(const StepScorer&) = delete;
  ~StepScorer() override { pool_->give_back(std::move(costs_)); }

  Score score(const Layout& layout) override;
  void score_all(const Layout& layout, const Variants& variants,
                 std::vector<Score>& scores) override;
  double tokens_per_s_bound(const Layout& layout, Depth depth) override;
  double hinted_bound(const Layout& layout, Depth depth, const BoundHints& hints) override;
  double per_gpu_bound(const Layout& layout) override;
  double per_gpu_bound_of_grid(const Layout& layout, const BoundHints& hints) override;
  MicroBatchRange micro_batches_that_reach_floor(const Layout& layout,
                                                 const BoundHints& hints) override;
  double bound_over_smaller_dp(const Layout& layout, Depth depth, const BoundHints& hints) override;

  [[nodiscard]] Step step(const Layout& layout) const {
    return whole_step(*setup_, workload_, layout);
  }

 private:
  // A micro-batch costs the same for every dp, and for every pp above 1.
  struct MicroBatchCost {
    MicroBatch batch;
    std::optional<MicroBatchMemory> memory;
    std::optional<SequenceMemory> sequence_memory;
    MicroBatchTime time;
    int timed_pp = 0;  // 0 until it is timed
  };

  // The layers, cut into stages, and the parameters that each holds on this expert grid.
  struct Partition {
    int number = 0;
    std::vector<Stage> stages;
    PartitionParameters params;
    double waited_layers = 0;
  };

  // A partition under one ZeRO sharding. Its state is the same for every micro-batch, as are the
  // exchanges that happen once a step.
  struct ShardedPartition {
    std::size_t first_memory = 0;  // in `params_memories_`, where each stage has one
    const ZeroStage* zero = nullptr;
    double exchanging_micro_batches = 0;  // that `update` is for; 0 until it is timed
    Update update;
  };

  WorkloadCosts::Shard& shard_of(int tp);
  const BestCases::Ranks& best_ranks(const Layout& layout, NodePlacement job,
                                     const BoundHints& hints);
  double bound_of_grid(const Layout& layout, const BoundHints& hints, bool over_smaller_dp);
  const Bounds& settled_bounds(const Layout& layout);

  // Each brings the parts of its depth up to date, and those before it.
  void settle_experts(const Layout& layout);
  MicroBatchCost& settle_micro_batch(const Layout& layout);

  void forget_for(const Layout& layout);
  const Partition& partition_of(const StageSplit& split, const Pipeline& pipeline);
  const ZeroSharding& sharding_under(ZeroChoice choice);
  ShardedPartition& sharded_partition_of(const Partition& partition, ZeroChoice choice);

  const MicroBatchTime& timed(MicroBatchCost& cost) const;
  PipelineTime time_stages(const Partition& partition, const Pipeline& pipeline,
                           MicroBatchCost& cost) const;
  Seconds time_update(ShardedPartition& sharded, const Partition& partition, ZeroChoice choice,
                      const Pipeline& pipeline, const MicroBatchTime& time);

  const Setup* setup_;
  Workload workload_;
  BatchRange batches_;

  Layout settled_;  // down to Depth::experts
  WorkloadCosts::Shard* latest_shard_ = nullptr;
  const ModelShard* shard_ = nullptr;
  Grid grid_;
  std::optional<Bounds> settled_bounds_;
  std::vector<Score> one_score_;
  std::vector<StageActivations> held_;  // by each critical stage, for its micro-batches
  std::shared_ptr<WorkloadCostsPool> pool_;
  std::unique_ptr<WorkloadCosts> costs_;

  // Tuples compare inline, where arrays would call memcmp in WASM.
  Memo<std::tuple<int, int, int, int, int>, MicroBatchCost, 8192> micro_batches_;
  Memo<std::tuple<int, int, StageSplit>, std::vector<Stage>, 4096> critical_stages_;
  Memo<std::tuple<int, StageSplit>, Partition, 128> partitions_;
  int partitions_made_ = 0;
  Memo<std::tuple<int, int>, ZeroSharding, 32> shardings_;
  Memo<std::tuple<int, int, int>, ShardedPartition, 512> sharded_partitions_;
  std::vector<ParamsMemory> params_memories_;
};

}  // namespace shardshift::transformer
