#include "cost/transformer/bounds.hpp"

#include "domain/batch.hpp"

namespace shardshift::transformer {

double Bounds::rate(double sequences, Seconds least_time) const {
  constexpr double rounding_margin = 1 + 1e-9;
  return sequences * workload_.seq / least_time.value * rounding_margin;
}

double Bounds::given_stages(const PipelineTime& pipeline) const {
  return rate(layout_.global_batch, pipeline.total + setup_.host.step);
}

double Bounds::given_kernels(const MicroBatch&, const MicroBatchTime& time) const {
  return rate(static_cast<double>(layout_.dp) * layout_.micro_batch,
              time.whole_model / layout_.pp * (1 + grid_.straggler_share));
}

double Bounds::given_degrees(bool) const {
  const double gpus = layout_.used_gpus();
  const ModelShape& model = setup_.job.model;
  const double params =
      static_cast<double>(active_params(model)) - 2.0 * model.vocab * model.hidden;
  return gpus * std::max(setup_.matmul_rate, setup_.half_rate).value / (5 * std::max(params, 1.0));
}

}  // namespace shardshift::transformer
