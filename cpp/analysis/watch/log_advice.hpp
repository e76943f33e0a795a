#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/watch/logged_runs.hpp"
#include "control/learn/advice.hpp"
#include "domain/scenario.hpp"
#include "frameworks/launch.hpp"

namespace shardshift {

// Whether a job should stay or switch from where its log ends.
struct LogAdvice {
  Advice advice;
  MeasuredRun running;  // at the batch that the rest of the run has
  std::optional<double> remaining_steps;

  // What the advice's alternative saves over the rest of the run, its switch counted.
  [[nodiscard]] std::optional<Seconds> saved() const;
};

// Tells a JobController what the log holds. The scenario's calibration must not hold the log's
// runs, which would then count twice. A layout that the framework rejects is bad input.
LogAdvice advice_on(Scenario scenario, const std::vector<PlacedLaunch>& launches);

// What to change in a job's command to go from one layout to another.
struct SwitchFlags {
  const Target* target = nullptr;
  std::vector<std::vector<std::string>> set;  // each flag with its values
  std::vector<std::string> remove;
  Launch changes;  // the environment, files and warnings that are new, and notes on the checkpoint
};

// Empty where no target can state both layouts.
std::optional<SwitchFlags> flags_to_switch(const MeasuredRun& running, const Layout& next,
                                           Count total_steps);

}  // namespace shardshift
