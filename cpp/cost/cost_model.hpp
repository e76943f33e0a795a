#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "cost/bound_hints.hpp"
#include "cost/breakdown.hpp"
#include "cost/pipeline_simulation.hpp"
#include "cost/search_memory.hpp"
#include "cost/variants.hpp"
#include "domain/capabilities.hpp"
#include "domain/job.hpp"
#include "domain/layout/axes.hpp"
#include "domain/layout/rank_grid.hpp"

namespace shardshift {

// Scores the layouts of one workload. It may keep what consecutive layouts share, so it is fastest
// in the order of Depth, but no answer depends on the order.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // Allocates nothing once its tables have grown. A layout that does not fit need not be timed.
  virtual Score score(const Layout& layout) = 0;

  // The same for each of its variants, in order, at the front of `scores`, which only grows.
  virtual void score_all(const Layout& layout, const Variants& variants,
                         std::vector<Score>& scores) {
    scores.resize(std::max(scores.size(), variants.size()));
    for (std::size_t i = 0; i < variants.size(); ++i) {
      scores[i] = score(variants.applied_to(layout, i));
    }
  }

  // No layout that agrees with this one down to `depth`, fits, and has an allowed batch is faster.
  // It may be 0 when none fits. Fields below `depth` hold no meaning.
  virtual double tokens_per_s_bound(const Layout& layout, Depth depth) = 0;

  // The same, of the layouts that the hints allow.
  virtual double hinted_bound(const Layout& layout, Depth depth, const BoundHints& /*hints*/) {
    return tokens_per_s_bound(layout, depth);
  }

  // No layout with this tp passes so many tokens/s for each GPU that it uses.
  virtual double per_gpu_bound(const Layout& /*layout*/) {
    return std::numeric_limits<double>::infinity();
  }

  // The same of those that also have this cp and expert grid, that the hints allow, and that
  // reach their floor.
  virtual double per_gpu_bound_of_grid(const Layout& layout, const BoundHints& /*hints*/) {
    return per_gpu_bound(layout);
  }

  // Of the hinted micro-batches, only these may reach the floor with this layout's expert grid,
  // recomputation and expert overlap.
  virtual MicroBatchRange micro_batches_that_reach_floor(const Layout& /*layout*/,
                                                         const BoundHints& /*hints*/) {
    return {};
  }

  // As `hinted_bound` above Depth::micro_batch, of the layout's dp and each smaller one that has
  // the same `model_parallel_placement`.
  virtual double bound_over_smaller_dp(const Layout& /*layout*/, Depth /*depth*/,
                                       const BoundHints& /*hints*/) {
    return std::numeric_limits<double>::infinity();
  }
};

// The training state, for the cost of moving or saving it.
struct StateSize {
  Bytes weights;    // of the whole model, in the precision that it computes in
  Bytes optimizer;  // of the whole model: master weights and moments
};

class CostModel {
 public:
  virtual ~CostModel() = default;

  // The default serves a model that was written before it could state these.
  [[nodiscard]] virtual Capabilities capabilities() const {
    return job() != nullptr ? Capabilities::all("cost model") : Capabilities{};
  }
  // Only for a model that has the capability `real_job`.
  [[nodiscard]] virtual const Job* job() const { return nullptr; }

  // The scorer refers to this model, and must not outlive it.
  [[nodiscard]] virtual std::unique_ptr<Scorer> scorer(const Workload& workload) const = 0;
  [[nodiscard]] virtual Breakdown explain(const Workload& workload, const Layout& layout) const = 0;

  // Model FLOPs over the peak of all the workload's GPUs; empty for a model that counts no FLOPs.
  [[nodiscard]] virtual std::optional<double> mfu(const Workload& /*workload*/,
                                                  double /*tokens_per_s*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual Bytes capacity() const = 0;
  [[nodiscard]] virtual int gpus_per_node() const = 0;
  // Where it takes the ranks of a job to lie.
  [[nodiscard]] virtual NodePlacement placement(int used_gpus) const {
    return NodePlacement::of(used_gpus, gpus_per_node());
  }
  [[nodiscard]] virtual StateSize state_size() const = 0;
  // The relative time of each layer in order, and last of what follows them: the output layer and
  // MTP. Empty for a model that has no layers.
  [[nodiscard]] virtual std::vector<double> layer_costs(const Workload& /*workload*/) const {
    return {};
  }
  // One micro-batch through each of the pp · vpp chunks. Empty for a model that has no layers.
  [[nodiscard]] virtual std::vector<ChunkTime> chunk_times(const Workload& /*workload*/,
                                                           const Layout& /*layout*/) const {
    return {};
  }
  // From one GPU to one other.
  [[nodiscard]] virtual Link in_node_link() const = 0;
  [[nodiscard]] virtual Link inter_node_link() const = 0;

  // The model in which only safe layouts fit; itself, where it keeps no margin of memory.
  [[nodiscard]] const CostModel& within_margin() const { return smaller_ ? *smaller_ : *this; }
  // `smaller` must differ from this model only in its capacity.
  void keep_margin(std::shared_ptr<const CostModel> smaller) { smaller_ = std::move(smaller); }

  [[nodiscard]] SearchMemory& search_memory() const { return *search_memory_; }

 private:
  std::shared_ptr<const CostModel> smaller_;
  std::shared_ptr<SearchMemory> search_memory_ = std::make_shared<SearchMemory>();
};

}  // namespace shardshift
