#pragma once

#include "control/learn/advice.hpp"
#include "control/learn/controller_state.hpp"

// Sorts measurements into those that count, and warm-up, checkpoint and evaluation steps.
namespace shardshift {

// After each launch.
inline constexpr double warm_up_steps = 3;

struct TimedSteps {
  Trial trial;
  double steps = 1;
  double log_time = 0;
};

// What is believed of a trial that has no reading.
struct ExpectedTime {
  double log_time = 0;
  double doubt = 0;  // one standard deviation
};

struct Filtered {
  StepsTaken taken = StepsTaken::counted;
  bool changes_belief = false;  // `believed` is new
};

// Null where the trial has none.
const Reading* reading_of(const StepRecord& record, const Trial& trial);

Filtered filter_steps(StepRecord& record, const TimedSteps& timed, ExpectedTime expected);

}  // namespace shardshift
