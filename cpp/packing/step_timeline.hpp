#pragma once

#include <vector>

#include "packing/step_timer.hpp"

namespace shardshift::packing {

// A micro-batch on its ranks. Under a pipeline, its times are the mean stage's.
struct TimedLoad : Load {
  Seconds start;
  Seconds work;  // what its documents would take if no rank had to share one
  Seconds padding;
  Seconds traffic;  // what sharing adds

  [[nodiscard]] Seconds busy() const { return work + padding + traffic; }
};

// What each rank does when, in one drawn step. The rest of `passes` is idle.
struct StepTimeline {
  int ranks = 1;
  std::vector<TimedLoad> loads;  // as in its Placement
  Seconds passes;
  Seconds update;

  [[nodiscard]] Seconds total() const { return passes + update; }
};

std::vector<StepTimeline> timelines_of(StepTimer& timer, const Layout& layout, const TimedRun& run);

// Of the ranks' time. They sum to 1.
struct TimeShares {
  double work = 0;
  double padding = 0;
  double traffic = 0;
  double idle = 0;
  double update = 0;
};

TimeShares shares_of(const std::vector<StepTimeline>& timelines);

}  // namespace shardshift::packing
