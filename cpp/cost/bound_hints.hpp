#pragma once

#include <limits>
#include <span>

#include "domain/layout/layout.hpp"

namespace shardshift {

// What every split that a search offers under one pipeline schedule has. Only layers that do not
// lead are counted. The default holds for any split.
struct ScheduleOffer {
  int min_vpp = 1;
  int max_vpp = 1;  // below `min_vpp` where the schedule is not on offer
  // Some stage has this many layers, and with enough micro-batches keeps so many layers'
  // activations.
  double layers = 0;
  double held_layers = 0;

  [[nodiscard]] bool is_offered() const { return max_vpp >= min_vpp; }
};

struct RecomputeChoice {
  Recompute recompute = Recompute::none;
  int modules = 0;
  bool ep_overlap = false;  // may go with it

  [[nodiscard]] static RecomputeChoice of(const Layout& layout) {
    return {layout.recompute,
            layout.recompute == Recompute::selective ? layout.recompute_modules : 0,
            layout.ep_overlap && layout.ep > 1};
  }
  bool operator==(const RecomputeChoice&) const = default;
};

// What a search knows that lets a bound be lower.
struct BoundHints {
  // The exchanges that may be chosen. A wide all-to-all is far faster than a ring, and seldom is.
  bool ring = true;
  bool all_to_all = true;
  bool every_dispatcher = true;  // else only the all-to-all
  // The choices on offer, where they are known: the cheapest first, and the smallest first.
  std::span<const RecomputeChoice> recomputes;
  std::span<const int> micro_batches;
  ScheduleOffer plain;
  ScheduleOffer interleaved{.min_vpp = 2, .max_vpp = std::numeric_limits<int>::max()};
  int max_zero = 3;
  int min_gpus = 1;               // a layout that uses fewer is of no interest
  double floor_tokens_per_s = 0;  // a bound is worth more work only to bring it below this

  [[nodiscard]] bool allows(CpComm comm) const { return comm == CpComm::ring ? ring : all_to_all; }
};

// In sequences. It holds none where `min` is above `max`.
struct MicroBatchRange {
  int min = 1;
  int max = std::numeric_limits<int>::max();
};

}  // namespace shardshift
