#pragma once

#include <array>
#include <span>

#include "cost/cost_model.hpp"
#include "cost/transformer/step/fast/best_case.hpp"
#include "cost/transformer/step/score.hpp"
#include "domain/layout/batch.hpp"

namespace shardshift::transformer {

// A bound and a score may round differently.
inline constexpr double rounding_margin = 1 + 1e-9;

// Upper bounds on the tokens/s of every layout that agrees with one down to its expert grid, or
// further.
//
// Each bound is the step's own terms, given a micro-batch or a schedule that is at least as good as
// any real one. The argument has four steps:
//  1. Memory grows in proportion to the micro-batch. The fullest stage of the splits on offer, with
//     its state sharded over every replica, therefore caps the size.
//  2. A micro-batch's time for each sequence never rises with its size, since every term is a fixed
//     cost plus one in proportion to the tokens. Nor does it fall with more recomputation. So a
//     larger or cheaper micro-batch can stand in for one that is not timed.
//  3. No split beats the best one of the most common kind of layer alone, and no interleaving beats
//     the best vpp over the real numbers.
//  4. The update takes at least the optimizer's time on the smallest shard, and the gradients' and
//     weights' way off the node: once, or for each micro-batch where only ZeRO 2 or 3 can fit.
class Bounds {
 public:
  // They hold for each dp from `min_dp` to the layout's that lies on nodes alike.
  Bounds(const Setup& setup, int seq, const BatchRange& batches, const Layout& layout,
         const ModelShard& shard, int min_dp, int max_zero);

  // Over the recomputations and micro-batches on offer. Below the floor it is not tight.
  // `slowest_pace` is the least that the slowest stage takes for a sequence.
  [[nodiscard]] double given_experts(BestCases& cases, const BestCases::Ranks& ranks,
                                     Seconds slowest_pace, const BoundHints& hints) const;
  [[nodiscard]] MicroBatchRange sizes_that_reach_floor(BestCases& cases,
                                                       const BestCases::Ranks& ranks,
                                                       const RecomputeChoice& choice,
                                                       const BoundHints& hints) const;
  // `timed` gives the micro-batch's PassTime, and is called only if it may fit.
  template <typename Timed>
  [[nodiscard]] double given_micro_batch(int sequences, bool ep_overlap,
                                         const SequenceMemory& memory, const BoundHints& hints,
                                         Timed timed) const {
    double best = 0;
    for (const ScheduleOffer* schedule : {&hints.plain, &hints.interleaved}) {
      if (runs(*schedule, ep_overlap) && has_batch(*schedule, sequences) &&
          sequences <= max_sequences(*schedule, memory, room_on(*schedule))) {
        const PassTime time = timed();
        best = std::max(best, rate_with(*schedule, sequences, time.whole_model, min_slowest(time)));
      }
    }
    return best;
  }
  [[nodiscard]] double given_stages(const Layout& staged, const PipelineTime& pipeline) const;

  // For each GPU in use, with any dp and pp, of the layouts that reach the floor.
  static double per_gpu_given_grid(BestCases& cases, const BestCases::Ranks& ranks,
                                   const BatchRange& batches, const BoundHints& hints);
  // For each GPU in use, whatever the other axes.
  static double per_gpu_given_tp(const Setup& setup, int seq, const BatchRange& batches,
                                 const ModelShard& shard);

 private:
  [[nodiscard]] Bytes on_gpu(const RankParameters& params, ShardShares shares, int zero) const;
  void count_state(int max_zero);
  void count_repeated_exchanges(const RankParameters& params, ShardShares shares);
  void count_update();
  [[nodiscard]] Seconds off_node_time(const Parameters& params, double replicas,
                                      double stride) const;

  [[nodiscard]] bool runs(const ScheduleOffer& schedule, bool ep_overlap) const;
  [[nodiscard]] int round_of(const ScheduleOffer& schedule) const;
  [[nodiscard]] bool has_batch(const ScheduleOffer& schedule, int sequences) const;
  [[nodiscard]] Bytes room_on(const ScheduleOffer& schedule) const;
  [[nodiscard]] double max_sequences(const ScheduleOffer& schedule, const SequenceMemory& memory,
                                     Bytes room) const;

  // The micro-batches that are still in question under one schedule, smallest first.
  struct Sizes {
    const ScheduleOffer& schedule;
    std::span<const int> left;
  };

  [[nodiscard]] Sizes sizes_in_time(BestCases& cases, const BestCases::Ranks& ranks,
                                    const ScheduleOffer& schedule, const BoundHints& hints,
                                    Seconds slowest_pace, Seconds for_passes) const;
  template <typename Reached>
  void each_size_that_reaches(Sizes sizes, BestCases& cases, const BestCases::Ranks& ranks,
                              const RecomputeChoice& choice, const double& floor_tokens_per_s,
                              Reached reached) const;
  [[nodiscard]] double max_sequences_in_time(const ScheduleOffer& schedule, Seconds whole_model,
                                             Seconds slowest, Seconds for_passes) const;
  [[nodiscard]] Seconds time_for_passes(double floor_tokens_per_s) const;
  [[nodiscard]] Seconds min_slowest(const PassTime& time) const {
    return time.min_slowest(layout_.pp, shard_);
  }
  [[nodiscard]] double rate_with(const ScheduleOffer& schedule, int sequences, Seconds whole_model,
                                 Seconds slowest) const;
  [[nodiscard]] double rate(double sequences, double micro_batches, Seconds passes,
                            Seconds hiding) const;

  const Setup& setup_;
  int seq_;
  const BatchRange& batches_;
  const Layout& layout_;
  const ModelShard& shard_;
  int min_dp_;
  double sequences_per_replica_;
  double straggler_share_ = 0;
  Bytes usable_;      // for state and what comes and goes; below 0 where some stage cannot fit
  Bytes body_state_;  // of a layer of the kind that has least, of those that do not lead
  Seconds update_time_;
  Seconds data_time_each_micro_batch_;
  Seconds data_time_;  // before any of it is hidden
};

}  // namespace shardshift::transformer
