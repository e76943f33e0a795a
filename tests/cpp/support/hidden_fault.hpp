#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "base/random.hpp"
#include "control/learn/time_terms.hpp"
#include "control/simulate/faulty_run.hpp"

namespace shardshift::testing {

// How much longer than the optimum that knows the truth each takes. Infinite where it stops.
struct FaultTrial {
  std::string_view kind;
  double factor = 1;
  double learning = 0;
  double open_loop = 0;
  int switches = 0;
};

// The seed takes each kind of time in turn, and draws a factor from 2 to 20, evenly in its
// logarithm.
inline FaultTrial run_with_hidden_fault(Scenario scenario, int seed, bool has_fault) {
  scenario.control.controller.seed = seed;
  const TimeTerms terms(scenario);
  const TimeKind& kind = terms.kinds()[seed % terms.kinds().size()];
  const double factor =
      has_fault ? 2 * std::pow(10, Random(seed, RandomStream::failures).uniform()) : 1;
  const auto trusted = terms.model();
  const auto faulty = terms.model({kind.terms, factor});
  Plans truth(*faulty, scenario);
  Plans trusting(*trusted, scenario);
  const auto behind = [&](const Outcome& outcome) {
    return speedup(truth.optimal.outcome, outcome)
               .value_or(std::numeric_limits<double>::infinity()) -
           1;
  };
  const Outcome learnt = run_learning(truth).outcome;
  return {kind.name, factor, behind(learnt), behind(run_open_loop(truth, trusting)),
          learnt.switches};
}

}  // namespace shardshift::testing
