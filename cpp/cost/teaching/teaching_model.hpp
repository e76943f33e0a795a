#pragma once

#include "cost/cost_model.hpp"
#include "domain/teaching_constants.hpp"

namespace shardshift {

// What a fault multiplies each kind of time by. The two links are the tensor all-reduce's.
struct TeachingSlowdowns {
  double compute = 1;
  double bubble = 1;
  double in_node = 1;
  double inter_node = 1;
  double gradient = 1;
};

// Four terms that a reader can check with a pencil. Each replica takes one sequence a step.
class TeachingModel final : public CostModel {
 public:
  TeachingModel(const TeachingConstants& constants, int gpus_per_node,
                const TeachingSlowdowns& slowdowns = {});

  [[nodiscard]] Capabilities capabilities() const override {
    return capabilities_of(CostModelKind::teaching);
  }
  [[nodiscard]] std::unique_ptr<Scorer> scorer(const Workload& workload) const override;
  [[nodiscard]] Breakdown explain(const Workload& workload, const Layout& layout) const override;

  [[nodiscard]] Bytes capacity() const override { return constants_.capacity; }
  [[nodiscard]] int gpus_per_node() const override { return gpus_per_node_; }
  [[nodiscard]] NodePlacement placement(int used_gpus) const override {
    return {.gpus = used_gpus, .per_node = gpus_per_node_};
  }
  [[nodiscard]] StateSize state_size() const override;
  [[nodiscard]] Link in_node_link() const override { return {{}, constants_.in_node_bandwidth}; }
  [[nodiscard]] Link inter_node_link() const override {
    return {{}, constants_.inter_node_bandwidth};
  }

 private:
  TeachingConstants constants_;
  int gpus_per_node_;
  double bubble_slowdown_;  // over that of compute; the other slowdowns are in the constants
};

}  // namespace shardshift
