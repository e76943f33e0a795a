#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cost/cost_model.hpp"
#include "search/degrees.hpp"
#include "search/stage_options.hpp"

namespace shardshift {

class LayoutVisitor {
 public:
  virtual ~LayoutVisitor() = default;

  // False skips every layout that agrees with this one down to `depth`.
  virtual bool enter(const Layout& /*layout*/, Depth /*depth*/) { return true; }
  virtual void visit(const Layout& layout) = 0;
  virtual void reject(const Layout& /*layout*/, Rejection /*rejection*/, Depth /*depth*/) {}
};

// The layouts that are on offer for one workload and that the framework accepts.
class LayoutSpace {
 public:
  // It refers to the model and the limits, and must not outlive them.
  LayoutSpace(const CostModel& model, const Workload& workload, const AxisLimits& limits);

  [[nodiscard]] std::vector<Degrees> full_degrees() const;
  [[nodiscard]] std::vector<Degrees> idle_degrees() const;
  [[nodiscard]] Rejection check(const Degrees& degrees) const;
  [[nodiscard]] std::string describe(Rejection rejection, const Layout& layout) const;

  // A scorer's bounds hold for the batches and splits on offer, and not for stated ones.
  [[nodiscard]] bool is_bounded() const;
  // What every layout of these degrees shares.
  [[nodiscard]] Layout outline(const Degrees& degrees) const;

  // Visits the layouts of one choice of degrees, in the order of Depth.
  void walk(const Degrees& degrees, LayoutVisitor& visitor);

 private:
  struct ZeroOption {
    int zero;
    int shard_group;
  };

  [[nodiscard]] std::span<const int> values(Axis axis, std::span<const int> offered) const;
  bool accepts(Rejection rejection, Depth depth);
  void list_zero_options();
  void walk_experts();
  void walk_kernels();
  void walk_micro_batches();
  void walk_stages(int plain_batch, int interleaved_batch);
  void walk_zero();

  const Job* job_;
  const AxisLimits* limits_;
  int gpus_;
  BatchRange batches_;
  std::optional<LayoutRules> rules_;
  std::vector<int> expert_divisors_;
  std::vector<std::vector<StageOption>> stage_options_by_pp_;  // filled as each pp is reached

  // The state of a walk.
  Layout layout_;
  LayoutVisitor* visitor_ = nullptr;
  std::vector<ZeroOption> zero_options_;
  std::vector<int> etp_options_;
};

}  // namespace shardshift
