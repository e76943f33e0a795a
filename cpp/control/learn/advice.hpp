#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/units.hpp"
#include "domain/job.hpp"
#include "domain/layout/axis_limits.hpp"

// What a job tells its controller, and what it is told.
namespace shardshift {

// Steps that have just run, in the layout last answered.
struct MeasuredSteps {
  std::optional<int> seq;  // left out: the length last answered
  Count steps = 1;
  Seconds step_time;  // their mean
};

struct Observation {
  Workload workload;  // that runs next
  std::optional<MeasuredSteps> measured;
  bool out_of_memory = false;
  // What the job runs, whole or in part, where that is not the layout last answered.
  std::optional<AxisLimits> running;
  std::optional<double> remaining_steps;  // of `workload`, where the job knows
};

enum class Action : std::uint8_t { stay, switch_layout, none };
inline constexpr std::array<std::string_view, 3> action_names{"stay", "switch", "none"};

enum class AdviceReason : std::uint8_t {
  // To switch.
  start,
  cannot_run,  // the layout does not fit the workload, or its GPUs are gone
  out_of_memory,
  pays,
  trial,     // the other layout may well be no faster, but finding out is worth the cost
  prepares,  // it pays in a phase to come
  // To stay.
  fastest,
  within_doubt,
  costs_too_much,
  unmeasured,  // the layout has only just started
  // For neither.
  nothing_fits,
  cannot_resume,  // no layout that fits can load the job's checkpoints
};
inline constexpr std::array<std::string_view, 12> advice_reason_names{
    "start",   "cannot_run",   "out_of_memory",  "pays",       "trial",        "prepares",
    "fastest", "within_doubt", "costs_too_much", "unmeasured", "nothing_fits", "cannot_resume"};

// What became of a measurement. An outlier is held back, and counts once it has lasted.
enum class StepsTaken : std::uint8_t { counted, warm_up, outlier, lasting_change };
inline constexpr std::array<std::string_view, 4> steps_taken_names{"counted", "warm_up", "outlier",
                                                                   "lasting_change"};

// The kind of time that most likely explains why steps are off their prediction.
struct Finding {
  std::string_view name;
  std::string_view label;
  double factor = 1;  // of its time
  double probability = 0;
};

// The layout that a switch goes to, or the best that was passed over.
struct Alternative {
  Layout layout;
  double speedup = 1;  // over the layout that has been running
  Seconds cost;        // of the switch
  Seconds step_time;
  Seconds running_step_time;
  double running_slowdown = 1;
  bool only_retunes = false;  // it has the same sharding
};

struct Advice {
  Action action = Action::none;
  AdviceReason reason = AdviceReason::nothing_fits;
  std::optional<Layout> layout;  // empty under `none`
  Seconds step_time;             // as it is now believed
  double tokens_per_s = 0;
  double slowdown = 1;  // of that step time, over the prediction before any measurement
  std::optional<Alternative> alternative;
  Seconds horizon;  // over which a switch has to pay
  bool horizon_is_known = false;
  bool has_run_out_of_memory = false;
  std::optional<StepsTaken> taken;
  std::optional<Finding> finding;
};

}  // namespace shardshift
