#pragma once

#include <span>

#include "control/learn/advice.hpp"
#include "control/learn/learned_estimator.hpp"

// Each sets an advice's `reason` and `alternative`, once the controller has decided. The job's
// layout must be able to run.
namespace shardshift {

void explain_stay(LearnedEstimator& estimator, std::span<const Candidate> passed_over,
                  const Moment& moment, Advice& advice);

void explain_switch(LearnedEstimator& estimator, const Candidate& chosen, const Moment& moment,
                    Advice& advice);

}  // namespace shardshift
