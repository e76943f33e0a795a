#pragma once

#include <optional>
#include <vector>

#include "base/units.hpp"
#include "domain/job.hpp"
#include "domain/layout/layout.hpp"

// All that a JobController remembers. Each list has a limit, and whatever else it keeps is a cache
// that follows from this and the scenario. A "line" is one report of steps from the job, as a line
// of `shardshift control` is.
namespace shardshift {

// One layout at one workload.
struct Trial {
  Layout layout;
  Workload workload;

  auto operator<=>(const Trial&) const = default;
  // Workloads differ more often, and are quicker to compare.
  bool operator==(const Trial& other) const {
    return workload == other.workload && layout == other.layout;
  }
};

// The measurements of a trial.
struct Reading {
  Trial trial;
  double log_time = 0;  // of a step: their mean, which forgets the oldest
  double lines = 0;     // how many there were
};

// A measurement that was far from what was expected.
struct Outlier {
  Trial trial;
  double log_time = 0;
  double steps = 0;
  bool is_slow = false;
};

struct StepRecord {
  static constexpr int max_readings = 24;
  static constexpr int max_outliers = 16;

  std::vector<Reading> readings;  // the latest last
  std::vector<Outlier> outliers;  // since the last measurement that counted
  double noise = 0.03;            // the standard deviation of a measurement's log time
  double warm_up_steps = 0;       // still to be ignored
  // The readings and the noise as the belief last took them. It is not fitted again for each line.
  std::vector<Reading> believed;
  double believed_noise = 0.03;
  int unbelieved = 0;  // new readings since then
  int patience = 1;    // how many of them call for a fit
};

// A candidate that the controller compares with the running layout.
struct WatchedSharding {
  Layout sharding;
  double tokens_per_s = 0;
  Seconds accumulated_gain;
};

struct ControllerState {
  static constexpr int max_stays = 4;

  std::optional<Trial> held;  // the layout last answered, and the workload that it was for
  bool is_stopped = false;    // the last answer was `none`
  bool is_users_own = false;  // its sharding is one that the user stated
  bool is_measured = false;   // since it was launched
  bool has_checkpoints = false;
  std::optional<Bytes> failed_at;  // the least predicted memory at which a layout ran out

  Seconds time_on_workload;    // or since a lasting change
  std::vector<Seconds> stays;  // how long the latest workloads lasted
  int earlier_seq = 0;         // of the workload before
  int phase = 0;               // where it has been told the phases
  double phase_done = 0;       // in the scenario's unit

  double tokens_per_s = 0;  // of `held`, as last estimated
  std::vector<WatchedSharding> watched;
  StepRecord steps;
};

}  // namespace shardshift
