#include "cost/transformer/step/fast/step_scorer.hpp"

#include <cmath>
#include <utility>

namespace shardshift::transformer {
namespace {

// Each way in which a job of at least `min_gpus` may lie on nodes, as NodePlacement::of has it.
template <typename Then>
void each_placement(int min_gpus, int node_gpus, Then then) {
  if (min_gpus <= node_gpus) {
    then(NodePlacement{.gpus = node_gpus, .per_node = node_gpus});
  }
  const int emptiest = node_gpus > max_server_gpus ? (3 * node_gpus + 3) / 4 : node_gpus;
  for (int per_node = emptiest; per_node <= node_gpus; ++per_node) {
    then(NodePlacement{.gpus = std::max(min_gpus, 2 * per_node), .per_node = per_node});
  }
}

}  // namespace

StepScorer::StepScorer(const Setup& setup, const Workload& workload,
                       std::shared_ptr<WorkloadCostsPool> pool)
    : setup_(&setup),
      workload_(workload),
      batches_(workload, setup.job.training.batch_tolerance),
      settled_{.tp = 0},
      pool_(std::move(pool)),
      costs_(pool_->take(setup, workload)) {}

WorkloadCosts::Shard& StepScorer::shard_of(int tp) {
  if (latest_shard_ == nullptr || latest_shard_->model.tp != tp) {
    auto& shards = costs_->shards;
    const auto known = shards.find(tp);
    latest_shard_ =
        &(known != shards.end() ? known
                                : shards.emplace(tp, shard_model(*setup_, workload_, tp)).first)
             ->second;
  }
  return *latest_shard_;
}

inline void StepScorer::settle_experts(const Layout& layout) {
  if (layout.dp != settled_.dp || layout.tp != settled_.tp || layout.pp != settled_.pp ||
      layout.cp != settled_.cp || layout.ep != settled_.ep || layout.etp != settled_.etp)
      [[unlikely]] {
    forget_for(layout);
  }
}

[[gnu::noinline]] void StepScorer::forget_for(const Layout& layout) {
  const bool same_shard = layout.tp == settled_.tp;
  if (!same_shard) {
    shard_ = &shard_of(layout.tp).model;
  }
  if (!same_shard || layout.cp != settled_.cp) {
    micro_batches_.forget();
  }
  if (!same_shard || layout.pp != settled_.pp ||
      layout.ep * layout.etp != settled_.ep * settled_.etp) {
    partitions_.forget();
  }
  shardings_.forget();
  sharded_partitions_.forget();
  params_memories_.clear();
  settled_bounds_.reset();
  grid_ = grid_of(layout, *setup_);
  settled_ = layout;
}

[[gnu::always_inline]] inline StepScorer::MicroBatchCost& StepScorer::settle_micro_batch(
    const Layout& layout) {
  settle_experts(layout);
  const int nodes = grid_.stages_cross_nodes ? 2 * grid_.job.per_node + (layout.pp > 1 ? 1 : 0) : 0;
  return micro_batches_.get(
      {layout.micro_batch, nodes, options_key(layout), layout.ep, layout.etp}, [&] {
        return MicroBatchCost{.batch = micro_batch_of(layout, workload_.seq, grid_, *setup_)};
      });
}

[[gnu::always_inline]] inline const StepScorer::Partition& StepScorer::partition_of(
    const StageSplit& split, const Pipeline& pipeline) {
  const auto hash = static_cast<unsigned>((pipeline.vpp * 1021 + split.first) * 1021 + split.last);
  return partitions_.get(hash, {pipeline.vpp, split}, [&] {
    const std::vector<Stage>& stages =
        critical_stages_.get(hash * 1021 + pipeline.pp, {pipeline.pp, pipeline.vpp, split},
                             [&] { return critical_stages(split, pipeline, *setup_); });
    return Partition{
        .number = ++partitions_made_,
        .stages = stages,
        .params = partition_parameters(stages, *shard_, expert_part(settled_), *setup_),
        .waited_layers = lap_wait_layers(split, pipeline, setup_->output_layers)};
  });
}

const ZeroSharding& StepScorer::sharding_under(ZeroChoice choice) {
  return shardings_.get({choice.zero, choice.shard_group},
                        [&] { return zero_sharding(choice.applied_to(settled_), grid_, *setup_); });
}

inline StepScorer::ShardedPartition& StepScorer::sharded_partition_of(const Partition& partition,
                                                                      ZeroChoice choice) {
  return sharded_partitions_.get({partition.number, choice.zero, choice.shard_group}, [&] {
    const ZeroSharding& sharding = sharding_under(choice);
    ShardedPartition sharded{.first_memory = params_memories_.size(), .zero = sharding.zero};
    for (int stage = 0; std::cmp_less(stage, partition.stages.size()); ++stage) {
      params_memories_.push_back(params_memory(partition.params, stage, sharding, *setup_));
    }
    return sharded;
  });
}

[[gnu::always_inline]] inline const MicroBatchTime& StepScorer::timed(MicroBatchCost& cost) const {
  if (cost.timed_pp == 0) {
    cost.time = micro_batch_time(*shard_, cost.batch, settled_.pp, *setup_);
  } else if (cost.timed_pp != settled_.pp) {
    cost.time.min_slowest = min_slowest_stage(cost.time, *shard_, settled_.pp);
  }
  cost.timed_pp = settled_.pp;
  return cost.time;
}

[[gnu::always_inline]] inline PipelineTime StepScorer::time_stages(const Partition& partition,
                                                                   const Pipeline& pipeline,
                                                                   MicroBatchCost& cost) const {
  const MicroBatchTime& time = timed(cost);
  return time_pipeline(slowest_stage_time(partition.stages, partition.waited_layers, time),
                       pipeline, grid_, *shard_, cost.batch, time, *setup_);
}

inline Seconds StepScorer::time_update(ShardedPartition& sharded, const Partition& partition,
                                       ZeroChoice choice, const Pipeline& pipeline,
                                       const MicroBatchTime& time) {
  const ZeroStage& zero = *sharded.zero;
  const bool repeats = zero.gathers_each_micro_batch || zero.reduces_each_micro_batch;
  const double exchanging = repeats ? pipeline.micro_batches : 1;
  if (exchanging != sharded.exchanging_micro_batches) [[unlikely]] {
    const int heaviest = partition.params.heaviest;
    sharded.update = update_of(sharding_under(choice), partition.params.stages[heaviest].params,
                               partition.stages[heaviest].layers, pipeline, grid_, *setup_);
    sharded.exchanging_micro_batches = exchanging;
  }
  hide_behind(sharded.update, time, pipeline, zero, *setup_);
  return sharded.update.total();
}

Score StepScorer::score(const Layout& layout) {
  const std::array stages{StageChoice::of(layout)};
  const std::array zero{ZeroChoice::of(layout)};
  score_all(layout, {stages, zero}, one_score_);
  return one_score_.front();
}

void StepScorer::score_all(const Layout& layout, const Variants& variants,
                           std::vector<Score>& scores) {
  if (scores.size() < variants.size()) [[unlikely]] {
    scores.resize(variants.size());
  }
  MicroBatchCost& cost = settle_micro_batch(layout);
  if (!cost.memory) [[unlikely]] {
    cost.memory = micro_batch_memory(*shard_, cost.batch, *setup_);
  }
  Score* score = scores.data();
  for (const StageChoice& stages : variants.stages) {
    const Pipeline pipeline = pipeline_of(layout, stages.vpp, stages.global_batch);
    const Partition& partition = partition_of(stages.split, pipeline);
    const auto stage_count = static_cast<int>(partition.stages.size());
    if (held_.size() < partition.stages.size()) [[unlikely]] {
      held_.resize(partition.stages.size());
    }
    StageActivations* held = held_.data();
    for (int i = 0; i < stage_count; ++i) {
      const Stage& stage = partition.stages[i];
      held[i] = stage_activations(stage, micro_batches_in_flight(stage, stages.split, pipeline),
                                  *cost.memory);
    }
    std::optional<Seconds> passes;
    for (const ZeroChoice& zero : variants.zero) {
      ShardedPartition& sharded = sharded_partition_of(partition, zero);
      const ParamsMemory* params = &params_memories_[sharded.first_memory];
      const auto allocated = [&](int i) { return stage_memory(held[i], params[i]); };
      set_memory(*score, stage_count, allocated, grid_, *setup_);
      Seconds step_time;
      if (score->fits) {
        passes = passes ? *passes : time_stages(partition, pipeline, cost).total;
        step_time = *passes + time_update(sharded, partition, zero, pipeline, cost.time);
      }
      set_time(*score++, static_cast<double>(stages.global_batch) * workload_.seq, step_time);
    }
  }
}

double StepScorer::per_gpu_bound(const Layout& layout) {
  WorkloadCosts::Shard& shard = shard_of(layout.tp);
  if (!shard.per_gpu_bound) {
    shard.per_gpu_bound = Bounds::per_gpu_given_tp(*setup_, workload_.seq, batches_, shard.model);
  }
  return *shard.per_gpu_bound;
}

inline const BestCases::Ranks& StepScorer::best_ranks(const Layout& layout, NodePlacement job,
                                                      const BoundHints& hints) {
  return costs_->best_cases.ranks(layout, job, shard_of(layout.tp).model, hints,
                                  std::clamp(batches_.most(), 1, hints.micro_batches.back()));
}

// It is the best over the ways in which a job may lie on nodes.
double StepScorer::per_gpu_bound_of_grid(const Layout& layout, const BoundHints& hints) {
  if (hints.micro_batches.empty()) {
    return per_gpu_bound(layout);
  }
  Layout one_stage = layout;
  one_stage.pp = 1;
  double bound = 0;
  each_placement(std::max(layout.tp * layout.cp, layout.ep * layout.etp), setup_->fabric.node_gpus,
                 [&](NodePlacement job) {
                   bound = std::max(bound, Bounds::per_gpu_given_grid(
                                               costs_->best_cases,
                                               best_ranks(one_stage, job, hints), batches_, hints));
                 });
  return bound;
}

double StepScorer::bound_of_grid(const Layout& layout, const BoundHints& hints,
                                 bool over_smaller_dp) {
  const BestCases::Ranks& ranks =
      best_ranks(layout, NodePlacement::of(layout.used_gpus(), setup_->fabric.node_gpus), hints);
  const Seconds slowest_pace = ranks.per_sequence.min_slowest(layout.pp, *ranks.shard);
  const double per_replica = rounding_margin * workload_.seq / slowest_pace.value;
  if (layout.dp * per_replica < hints.floor_tokens_per_s) {
    return layout.dp * per_replica;
  }
  // Any dp below this has too few GPUs to reach the floor.
  const auto fewest_replicas = [&] {
    const double for_floor = hints.floor_tokens_per_s / per_replica;
    return std::ceil(std::max(for_floor, 1.0 * hints.min_gpus / layout.replica_gpus()));
  };
  const int min_dp =
      over_smaller_dp ? std::clamp(static_cast<int>(fewest_replicas()), 1, layout.dp) : layout.dp;
  return Bounds(*setup_, workload_.seq, batches_, layout, *ranks.shard, min_dp, hints.max_zero)
      .given_experts(costs_->best_cases, ranks, slowest_pace, hints);
}

double StepScorer::bound_over_smaller_dp(const Layout& layout, Depth depth,
                                         const BoundHints& hints) {
  return depth == Depth::degrees || hints.micro_batches.empty()
             ? layout.used_gpus() * per_gpu_bound(layout)
             : bound_of_grid(layout, hints, true);
}

const Bounds& StepScorer::settled_bounds(const Layout& layout) {
  settle_experts(layout);
  if (!settled_bounds_) {
    settled_bounds_.emplace(*setup_, workload_.seq, batches_, settled_, *shard_, settled_.dp,
                            zero_stages - 1);
  }
  return *settled_bounds_;
}

MicroBatchRange StepScorer::micro_batches_that_reach_floor(const Layout& layout,
                                                           const BoundHints& hints) {
  const Bounds& bounds = settled_bounds(layout);
  return bounds.sizes_that_reach_floor(costs_->best_cases, best_ranks(layout, grid_.job, hints),
                                       RecomputeChoice::of(layout), hints);
}

double StepScorer::hinted_bound(const Layout& layout, Depth depth, const BoundHints& hints) {
  if (depth < Depth::micro_batch) {
    return depth == Depth::degrees || hints.micro_batches.empty()
               ? layout.used_gpus() * per_gpu_bound(layout)
               : bound_of_grid(layout, hints, false);
  }
  const Bounds& bounds = settled_bounds(layout);
  MicroBatchCost& cost = settle_micro_batch(layout);
  if (depth == Depth::stages) {
    const Pipeline pipeline = pipeline_of(layout);
    return bounds.given_stages(layout,
                               time_stages(partition_of(layout.split, pipeline), pipeline, cost));
  }
  if (!cost.sequence_memory) {
    cost.sequence_memory =
        SequenceMemory::of(scaled(cost.batch, 1.0 / layout.micro_batch), *shard_, *setup_);
  }
  return bounds.given_micro_batch(layout.micro_batch, cost.batch.ep_overlap, *cost.sequence_memory,
                                  hints, [&] { return PassTime::of(timed(cost), *shard_); });
}

double StepScorer::tokens_per_s_bound(const Layout& layout, Depth depth) {
  return hinted_bound(layout, depth, {});
}

}  // namespace shardshift::transformer
