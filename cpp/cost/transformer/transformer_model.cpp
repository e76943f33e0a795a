#include "cost/transformer/transformer_model.hpp"

#include <utility>

#include "cost/transformer/step/chunk_times.hpp"
#include "cost/transformer/step/explain/explain.hpp"
#include "cost/transformer/step/fast/step_scorer.hpp"

namespace shardshift {

using namespace transformer;

TransformerModel::TransformerModel(Job job, const Constants& constants, const Slowdowns& slowdowns)
    : setup_(std::move(job), constants, slowdowns),
      kept_costs_(std::make_shared<WorkloadCostsPool>()) {}

std::unique_ptr<Scorer> TransformerModel::scorer(const Workload& workload) const {
  return std::make_unique<StepScorer>(setup_, workload, kept_costs_);
}

Breakdown TransformerModel::explain(const Workload& workload, const Layout& layout) const {
  const Step step = whole_step(setup_, workload, layout);
  const double tokens = static_cast<double>(layout.global_batch) * workload.seq;
  return {.score = step.score,
          .mfu = mfu(workload, tokens / step.score.step_time.value),
          .time = time_terms(step, setup_),
          .memory = memory_terms(step, setup_),
          .overhead = overhead_terms(step, setup_),
          .host = host_terms(step, setup_),
          .host_capacity = setup_.host_memory,
          .collectives = collectives_of(step, setup_),
          .micro_batches = static_cast<int>(step.parts.schedule.micro_batches)};
}

std::optional<double> TransformerModel::mfu(const Workload& workload, double tokens_per_s) const {
  const Flops possible = setup_.job.cluster.accelerator.bf16_peak * Seconds{1} * workload.gpus;
  return model_flops_per_token(setup_.job.model, workload, setup_.classes) * tokens_per_s /
         possible;
}

StateSize TransformerModel::state_size() const {
  const ParameterClasses& classes = setup_.classes;
  const auto trained = static_cast<double>(trainable_params(setup_.job));
  const Parameters params =
      classes.layers.trained
          ? classes.layers.of(trained)
          : classes.layers.of(static_cast<double>(total_params(setup_.job.model))) +
                classes.adapters.of(trained);
  return {.weights = params.weights(), .optimizer = params.optimizer_state};
}

std::vector<ChunkTime> TransformerModel::chunk_times(const Workload& workload,
                                                     const Layout& layout) const {
  return transformer::chunk_times(setup_, workload, layout);
}

// One GPU's times with no parallelism, where the host would hide what the layers cost.
std::vector<double> TransformerModel::layer_costs(const Workload& workload) const {
  Setup setup = setup_;
  setup.host = {};
  setup.dispatchers.front().launch = {};
  const Layout alone;
  const MicroBatch batch = micro_batch_of(alone, workload.seq, grid_of(alone, setup), setup);
  ModelShard shard = shard_model(setup, workload, 1);
  for (Layer& layer : shard.kinds) {
    layer.expert_set = {};  // ep spreads the cost of holding them
  }
  const MicroBatchTime time = micro_batch_time(shard, batch, 1, setup);
  std::vector<double> costs;
  costs.reserve(setup.layer_order.size() + 1);
  for (const int kind : setup.layer_order) {
    costs.push_back(time.layer[kind].value);
  }
  costs.push_back(time.output.value);
  return costs;
}

Link TransformerModel::in_node_link() const {
  return {.latency = setup_.fabric.in_node.latency, .bandwidth = setup_.fabric.peer};
}

}  // namespace shardshift
