#pragma once

#include <memory>

#include "cost/cost_model.hpp"
#include "cost/transformer/setup.hpp"

namespace shardshift {

namespace transformer {
class WorkloadCostsPool;
}

// One training step of a real model, in closed form: see docs/reference/transformer-model.md.
class TransformerModel final : public CostModel {
 public:
  explicit TransformerModel(
      Job job, const transformer::Constants& constants = transformer::fitted_constants(),
      const transformer::Slowdowns& slowdowns = {});

  [[nodiscard]] Capabilities capabilities() const override {
    return capabilities_of(CostModelKind::transformer);
  }
  [[nodiscard]] const Job* job() const override { return &setup_.job; }
  [[nodiscard]] std::unique_ptr<Scorer> scorer(const Workload& workload) const override;
  [[nodiscard]] Breakdown explain(const Workload& workload, const Layout& layout) const override;

  [[nodiscard]] std::optional<double> mfu(const Workload& workload,
                                          double tokens_per_s) const override;
  [[nodiscard]] Bytes capacity() const override { return setup_.job.cluster.accelerator.memory; }
  [[nodiscard]] int gpus_per_node() const override { return setup_.fabric.node_gpus; }
  [[nodiscard]] StateSize state_size() const override;
  [[nodiscard]] std::vector<double> layer_costs(const Workload& workload) const override;
  [[nodiscard]] std::vector<ChunkTime> chunk_times(const Workload& workload,
                                                   const Layout& layout) const override;
  [[nodiscard]] Link in_node_link() const override;
  [[nodiscard]] Link inter_node_link() const override { return setup_.fabric.inter_node; }

  [[nodiscard]] const transformer::Setup& setup() const { return setup_; }

 private:
  transformer::Setup setup_;
  std::shared_ptr<transformer::WorkloadCostsPool> kept_costs_;
};

}  // namespace shardshift
