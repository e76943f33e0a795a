#pragma once

#include <span>
#include <utility>
#include <vector>

#include "fit/measured_accuracy.hpp"

// Release 1.0.0's "fit/accuracy.hpp".
namespace shardshift::fit {

struct Accuracy : MeasuredAccuracy {
  // Over the timed runs alone, with no memory margin. `picks` counts those that ran out too.
  int sweeps = 0;
  double mean_pick_loss = 0;  // of throughput, from taking a sweep's predicted best
  Spread pair_errors;         // of all sweeps' `pair_errors_of`
};

inline Accuracy accuracy_of(std::span<const MeasuredRun> runs,
                            const transformer::Constants& constants,
                            std::span<const Seconds> held_out) {
  MeasuredAccuracy measured = measure_accuracy(runs, constants, held_out);
  MeasuredAccuracy timed_only{.all = measured.all};
  std::erase_if(timed_only.all, [](const PredictedRun& one) { return !one.run->timed(); });
  const Picks picks = timed_only.picks({.memory_margin = 0, .own_stack_memory_margin = 0});
  std::vector<double> errors;
  for (const std::vector<TimedRun>& sweep : sweeps_of(measured.timed)) {
    const std::vector<double> own = pair_errors_of(sweep);
    errors.insert(errors.end(), own.begin(), own.end());
  }
  return {std::move(measured), picks.sweeps, picks.mean_loss, spread_of(std::move(errors))};
}

}  // namespace shardshift::fit
