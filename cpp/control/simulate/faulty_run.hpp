#pragma once

#include "base/progress.hpp"
#include "control/controller/policies.hpp"
#include "control/learn/advice.hpp"

// Runs on a cluster that is not as predicted. `truth` is planned under the cost model that is.
namespace shardshift {

// They have neither a plan nor a rule in the table, since the functions below run them.
inline constexpr Policy open_loop_policy{"open_loop", "Open loop",
                                         "follows a plan that trusts the predictor"};
inline constexpr Policy learning_policy{"learning", "Learning",
                                        "learns from the steps of the layout that it runs"};

// The schedule that `trusting` planned, layout for layout, at the true rates.
Outcome run_open_loop(Plans& truth, Plans& trusting, bool keeps_stretches = false);

struct LearningOutcome {
  Outcome outcome;
  std::optional<Finding> finding;  // its last
  Seconds found_at;                // when it first named that kind of time
};

// A JobController that starts from the scenario's own cost model, is told no phases, and measures
// only the layout that it runs, with the scenario's noise.
LearningOutcome run_learning(Plans& truth, bool keeps_stretches = false,
                             const Progress& progress = {});

}  // namespace shardshift
