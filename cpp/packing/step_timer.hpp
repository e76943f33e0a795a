#pragma once

#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "packing/timed_draws.hpp"

namespace shardshift::packing {

// One drawn step in one layout.
struct TimedStep {
  Packing packing = Packing::packed;  // whose placement it runs
  bool lockstep = false;
  Seconds passes;  // its micro-batches, with the pipeline's bubble
  Seconds update;  // the exchanges of data parallelism that show, and the optimizer

  [[nodiscard]] Seconds total() const { return passes + update; }
};

// A layout on all the draws.
struct TimedRun {
  Packing packing = Packing::packed;  // never `best`
  std::vector<TimedStep> steps;
  int max_rounds = 0;
  Seconds optimizer;  // a part of each update

  [[nodiscard]] Seconds mean_step() const;
};

// Puts a step together from its micro-batches, with the cost model's own pipeline and update. It
// keeps the times of the last micro-batches, which the layouts that follow in a search share.
class StepTimer {
 public:
  StepTimer(const transformer::Setup& setup, const Workload& workload,
            std::shared_ptr<Corpus> corpus);

  // Empty where Megatron's scheduler cannot run the layout. Memory is not checked.
  std::optional<TimedRun> run(const Layout& layout, Packing packing);

  // No placement of the draws on this layout has a shorter mean step.
  [[nodiscard]] Seconds min_step(const Layout& layout, Seconds optimizer) const;

  // What regrouping adds to the mean step of ranks that each work alone, even where every document
  // has the fewest ranks that hold it and nobody waits.
  Seconds min_sharing_time(const Layout& layout);

  TimedDraws& timed(const Layout& layout, Packing packing);

  [[nodiscard]] bool regroups() const { return regroups_; }
  [[nodiscard]] const transformer::Setup& setup() const { return *setup_; }
  [[nodiscard]] int seq() const { return workload_.seq; }
  [[nodiscard]] Corpus& corpus() const { return *corpus_; }
  [[nodiscard]] const Draws& draws() const { return corpus_->draws; }

 private:
  struct Kept {
    Layout layout;
    std::optional<TimedDraws> timed;
  };

  TimedRun run_of(const Layout& layout, Packing packing, TimedDraws& timed) const;

  const transformer::Setup* setup_;
  Workload workload_;
  std::shared_ptr<Corpus> corpus_;
  bool regroups_;
  std::optional<std::pair<Layout, Seconds>> last_sharing_;
  std::array<std::array<Kept, 2>, packing_names.size()> kept_;  // plain, and interleaved
};

}  // namespace shardshift::packing
