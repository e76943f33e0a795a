#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cost/cost_model.hpp"
#include "search/idle_degrees.hpp"
#include "search/stage_options.hpp"

namespace shardshift {

class LayoutVisitor {
 public:
  virtual ~LayoutVisitor() = default;

  // False skips every layout that agrees with this one down to `depth`.
  virtual bool enter(const Layout& /*layout*/, Depth /*depth*/) { return true; }
  // Of a layout that is settled but for its micro-batch and stages: the sizes to enter. The
  // rules may yet reject it.
  virtual MicroBatchRange micro_batches_for(const Layout& /*layout*/) { return {}; }
  virtual void visit(const Layout& layout) = 0;
  // Enters and visits each of them. A visitor that scores them together is faster.
  virtual void visit_all(const Layout& layout, const Variants& variants);
  virtual void reject(const Layout& /*layout*/, Rejection /*rejection*/, Depth /*depth*/) {}
  // False lets a walk leave out calls of `reject`, which outnumber the layouts.
  [[nodiscard]] virtual bool hears_rejections() const { return true; }
};

// The layouts that are on offer for one workload and that the framework accepts.
class LayoutSpace {
 public:
  // It refers to the model and the limits, and must not outlive them.
  LayoutSpace(const CostModel& model, const Workload& workload, const AxisLimits& limits);

  [[nodiscard]] const AxisLimits& limits() const { return *limits_; }
  // The GPUs past the last whole server, which a layout leaves out unless the limits call for them.
  [[nodiscard]] int spare_gpus() const { return gpus_ - full_gpus_; }
  // Whether a layout leaves out more than those.
  [[nodiscard]] bool idles(const Layout& layout) const { return layout.idle_gpus > spare_gpus(); }

  // The degrees that use all but the spare GPUs, and the others that are on offer.
  [[nodiscard]] std::vector<Degrees> full_degrees() const;
  [[nodiscard]] std::vector<Degrees> idle_degrees() const;
  // Empty for a model that uses every GPU. It must not outlive this.
  [[nodiscard]] std::optional<IdleDegrees> idle() const;
  [[nodiscard]] Rejection check(const Degrees& degrees) const;
  [[nodiscard]] std::string describe(Rejection rejection, const Layout& layout) const;

  // A scorer's bounds hold for the batches on offer, and not for stated ones.
  [[nodiscard]] bool is_bounded() const;
  // What every layout of these degrees shares.
  [[nodiscard]] Layout outline(const Degrees& degrees) const;
  // The outline on each expert grid that is on offer for these degrees with some dp.
  [[nodiscard]] std::vector<Layout> expert_grids(const Degrees& degrees) const;
  // What is on offer with the tp, pp and cp of an outline. It must not outlive this.
  [[nodiscard]] BoundHints hints_for(const Layout& layout, double floor_tokens_per_s) const;
  // The scorer's bound, for the choices that are on offer below `depth`.
  [[nodiscard]] double tokens_per_s_bound(Scorer& scorer, const Layout& layout, Depth depth,
                                          double floor_tokens_per_s = 0) const;

  // Visits the layouts of one choice of degrees, in the order of Depth.
  void walk(const Degrees& degrees, LayoutVisitor& visitor);
  // The same on one expert grid, which is not entered. The rules must accept it and its degrees.
  void walk_grid(const Layout& grid, LayoutVisitor& visitor);

 private:
  // An axis that is a flag, a choice or a subset, and the values to try.
  struct Option {
    const AxisRow* row;
    std::vector<int> values;
  };

  // A micro-batch, and the global batch that goes with it.
  struct Batching {
    int micro_batch;
    int plain_batch;
    int interleaved_batch;  // 0 where none makes whole rounds
    bool divides;
    // Its part of `stage_choices_`, from when a walk first reaches it.
    int first_choice = -1;
    int choices = 0;
  };

  [[nodiscard]] std::span<const int> values(Axis axis, std::span<const int> offered) const;
  void list_recomputes();
  bool start_walk(const Layout& layout, LayoutVisitor& visitor);
  bool accepts(Rejection rejection, Depth depth);
  void list_zero_options();
  void list_batchings();
  void list_stage_choices(Batching& batching);
  void list_zero_choices();
  [[nodiscard]] Rejection check_stages(const StageOption& option, const Batching& batching);
  template <typename Then>
  void each_expert_grid(Layout& layout, Then then) const;
  void walk_experts();
  void walk_options(std::span<const Option> unsettled);
  void walk_micro_batches(MicroBatchRange sizes);
  void tell_rejected_variants(const Batching& batching);

  Capabilities capabilities_;
  const Job* job_;
  const AxisLimits* limits_;
  int gpus_;
  int full_gpus_;
  BatchRange batches_;
  std::optional<LayoutRules> rules_;
  std::vector<int> expert_divisors_;
  std::vector<Option> options_;
  std::optional<StageOptions> stage_options_;
  std::vector<RecomputeChoice> recomputes_;  // cheapest first
  std::vector<int> micro_batches_;           // smallest first

  // The state of a walk.
  Layout layout_;
  const PipelineOffer* pipeline_ = nullptr;
  LayoutVisitor* visitor_ = nullptr;
  bool tells_rejections_ = true;
  std::vector<Batching> batchings_;
  std::vector<StageChoice> stage_choices_;
  std::vector<StageChoice> overlapping_choices_;  // those of one batching that allow ep_overlap
  std::vector<ZeroChoice> zero_options_;
  std::vector<ZeroChoice> zero_choices_;  // the options that the expert grid in hand allows
};

}  // namespace shardshift
