#include "fit/calibration_fit.hpp"

#include <algorithm>
#include <cmath>

#include "fit/measured_accuracy.hpp"
#include "fit/next_runs.hpp"

namespace shardshift::fit {
namespace {

std::vector<TermFit> term_fits(const Calibrated& calibrated) {
  constexpr double exercised_share = 0.05;
  constexpr double spread_between_clusters = 0.1;
  TermShares max_shares{};
  for (const MeasuredRun* run : calibrated.runs()) {
    std::ranges::transform(max_shares, calibrated.shares_of(*run), max_shares.begin(),
                           std::ranges::max);
  }
  std::vector<TermFit> terms;
  for (std::size_t index = 0; index < max_shares.size(); ++index) {
    const CalibratedTerm& term = calibrated_terms[index];
    const bool exercised = max_shares[index] >= exercised_share;
    const double before = std::hypot(term.spread, spread_between_clusters);
    const double after = std::sqrt(calibrated.covariance(only(index), only(index)));
    terms.push_back({.term = &term,
                     .factor = calibrated.slowdowns().*term.factor,
                     .uncertainty_before = before,
                     .uncertainty_after = exercised ? std::min(before, after) : before,
                     .exercised = exercised});
  }
  return terms;
}

}  // namespace

CalibrationFit fit_calibration(const Calibration& calibration, const Accelerator& accelerator) {
  CalibratedPredictor predictor(calibration);
  CalibrationFit fit;
  std::vector<double> errors_before;
  std::vector<double> errors_after;
  for (const MeasuredRun& run : calibration.runs) {
    const RunFit times{predict(run).step_time, predictor.predict(run).step_time};
    fit.runs.push_back(times);
    errors_before.push_back(times.before / run.step_time - 1);
    errors_after.push_back(times.after / run.step_time - 1);
    fit.worst_ratio =
        std::max({fit.worst_ratio, times.before / run.step_time, run.step_time / times.before});
  }
  if (!fit.runs.empty()) {
    fit.error_before = spread_of(errors_before).median;
    fit.error_after = spread_of(errors_after).median;
  }
  const Calibrated& calibrated = predictor.on(accelerator);
  fit.terms = term_fits(calibrated);
  fit.has_other_accelerators = calibrated.runs().size() < calibration.runs.size();
  return fit;
}

Plausibility plausibility_of(const MeasuredRun& run) {
  // No published run that ran is predicted to need this much of its GPU's memory.
  constexpr double max_fullness = 1.5;
  const double fullness = predict(run).required / run.job.cluster.accelerator.memory;
  if (fullness > max_fullness) {
    return Plausibility::cannot_have_fitted;
  }
  return fullness > 1 ? Plausibility::over_memory : Plausibility::fits;
}

}  // namespace shardshift::fit
