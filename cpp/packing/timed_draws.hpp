#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "packing/load_timer.hpp"
#include "packing/placed_draws.hpp"

namespace shardshift::packing {

// When a step's last micro-batch ends, where each of its loads takes one of `times` through the
// whole model. In lockstep, every rank waits for the slowest after each wave. `starts`, unless
// empty, gets when each load starts.
Seconds run_loads(const PlacedStep& step, const Ranks& ranks, std::span<const Seconds> times,
                  int pp, bool lockstep, std::span<Seconds> starts = {});

// The micro-batches of placed draws, timed in a layout down to Depth::micro_batch.
class TimedDraws {
 public:
  TimedDraws(const transformer::Setup& setup, int seq, const Layout& layout,
             std::shared_ptr<const PlacedDraws> placed);
  // Every sequence is whole, so no placement is needed.
  static TimedDraws padded(const transformer::Setup& setup, int seq, const Layout& layout,
                           const Draws& draws);

  [[nodiscard]] int rounds(int draw) const { return rounds_[draw]; }
  [[nodiscard]] int max_rounds() const { return std::ranges::max(rounds_); }
  // Of a rank in a round, over all draws. A rank with no document counts as no time.
  [[nodiscard]] const transformer::MicroBatchTime& mean() const { return mean_; }
  [[nodiscard]] const transformer::MicroBatch& mean_batch() const { return mean_batch_; }
  [[nodiscard]] const transformer::ModelShard& shard() const { return timer_.shard(); }
  [[nodiscard]] const PlacedDraws* placed() const { return placed_.get(); }

  // What uneven loads cost: the draw takes as long as if each micro-batch took this many times
  // `mean`.
  double slowdown(int draw, bool lockstep);

  // Of each of a step's loads, through the whole model.
  [[nodiscard]] std::vector<Seconds> times_of(const PlacedStep& step) const;

 private:
  TimedDraws(const transformer::Setup& setup, int seq, const Layout& layout)
      : timer_(setup, seq, layout), pp_(layout.pp) {}

  LoadTimer timer_;
  int pp_;
  std::shared_ptr<const PlacedDraws> placed_;
  std::vector<int> rounds_;
  std::vector<Seconds> class_times_;
  transformer::MicroBatchTime mean_;
  transformer::MicroBatch mean_batch_;
  std::array<std::vector<double>, 2> slowdowns_;  // free, and in lockstep
};

}  // namespace shardshift::packing
