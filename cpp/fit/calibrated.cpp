#include "fit/calibrated.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "fit/errors.hpp"

namespace shardshift::fit {
namespace {

using transformer::fitted_constants;
using transformer::Slowdowns;

Slowdowns slowdowns_from(std::span<const double> logs) {
  Slowdowns slowdowns;
  for (std::size_t term = 0; term < calibrated_terms.size(); ++term) {
    slowdowns.*calibrated_terms[term].factor = std::exp(logs[0] + logs[term + 1]);
  }
  return slowdowns;
}

std::vector<double> slopes_of(const TermShares& shares) {
  std::vector<double> slopes{1};
  slopes.insert(slopes.end(), shares.begin(), shares.end());
  return slopes;
}

// The prior of the shared log factor has heavy tails. Most clusters are within 10% of the model,
// and a miss that small is as likely to be one term's. A large one has a common cause.
double shared_spread(const std::vector<const MeasuredRun*>& runs,
                     const transformer::Constants& constants) {
  constexpr double typical_miss = 0.1;
  std::vector<double> misses;
  misses.reserve(runs.size());
  for (const MeasuredRun* run : runs) {
    misses.push_back(std::log(predict(*run, constants).step_time / run->step_time));
  }
  const double miss = spread_of(std::move(misses)).median;
  return runs.empty() ? 1 : std::clamp(miss * miss / typical_miss, typical_miss, 1.0);
}

}  // namespace

struct KeptFits {
  struct Fit {
    Accelerator accelerator;
    std::vector<Seconds> step_times;  // of the runs that it was fitted on
    Experience experience;
    Slowdowns slowdowns;
    Matrix precision;
  };
  std::vector<Fit> fits;
};

// A measured peak above its prediction shows that this job needs that much more, in any layout.
// One below it relaxes nothing, since the rank that reported it may not be the fullest.
double calibrated_memory_margin(const Job& job, const Calibration& calibration) {
  constexpr double spare = 0.02;
  constexpr double max_margin = 0.35;
  double margin = memory_margin(job);
  for (const MeasuredRun& run : calibration.runs) {
    if (margin > 0 && run.weighed() && run.job.model == job.model) {
      const double share = predict(run).memory(run.memory_kind) / run.peak_memory;
      margin = std::max(margin, std::min(1 - share + spare, max_margin));
    }
  }
  return margin;
}

void keep_fits(Calibration& calibration) { calibration.kept_fits = std::make_shared<KeptFits>(); }

double share_of(double Slowdowns::* factor, const MeasuredRun& run,
                const transformer::Constants& constants, const Slowdowns& slowdowns) {
  constexpr double nudge = 1e-4;
  Slowdowns slower = slowdowns;
  slower.*factor *= 1 + nudge;
  return (predict(run, constants, slower).step_time / predict(run, constants, slowdowns).step_time -
          1) /
         nudge;
}

bool same_speeds(const Accelerator& a, const Accelerator& b) {
  // A figure may have been through JSON, in other units.
  const auto same = [&](auto Accelerator::* rate) {
    return std::abs((a.*rate).value - (b.*rate).value) <= 1e-9 * (a.*rate).value;
  };
  return a.name == b.name && same(&Accelerator::bf16_peak) && same(&Accelerator::fp8_peak) &&
         same(&Accelerator::best_matmul) && same(&Accelerator::memory_bandwidth) &&
         same(&Accelerator::in_node_bandwidth) && same(&Accelerator::peer_bandwidth);
}

Calibrated::Calibrated(const Calibration& calibration, const Accelerator& accelerator,
                       const transformer::Constants& constants)
    : constants_(&constants) {
  for (const MeasuredRun& run : calibration.runs) {
    if (same_speeds(run.job.cluster.accelerator, accelerator)) {
      runs_.push_back(&run);
    }
  }
  const bool keeps = calibration.kept_fits && !runs_.empty() && &constants == &fitted_constants();
  if (!keeps) {
    fit();
    return;
  }
  std::vector<Seconds> times(runs_.size());
  std::ranges::transform(runs_, times.begin(), &MeasuredRun::step_time);
  for (const KeptFits::Fit& kept : calibration.kept_fits->fits) {
    if (kept.step_times == times && same_speeds(kept.accelerator, accelerator)) {
      experience_ = kept.experience;
      slowdowns_ = kept.slowdowns;
      precision_ = kept.precision;
      return;
    }
  }
  fit();
  calibration.kept_fits->fits.push_back(
      {accelerator, std::move(times), experience_, slowdowns_, precision_});
}

void Calibrated::fit() {
  for (const MeasuredRun* run : runs_) {
    experience_.add(*run);
  }
  constexpr double max_shared_log = 4.6;  // a hundred times
  constexpr double max_own_log = 2.3;
  Problem problem{
      .priors = {{0, shared_spread(runs_, *constants_), -max_shared_log, max_shared_log}},
      .weights = std::vector<double>(runs_.size(), 1),
      .scale = run_spread};
  for (const CalibratedTerm& term : calibrated_terms) {
    problem.priors.push_back({0, term.spread, -max_own_log, max_own_log});
  }
  problem.set = [&](std::span<const double> logs) { slowdowns_ = slowdowns_from(logs); };
  problem.residual = [&](std::size_t row) {
    const MeasuredRun& run = *runs_[row];
    return std::log(predict(run, *constants_, slowdowns_).step_time / run.step_time);
  };
  problem.depends = [](std::size_t, std::size_t) { return true; };
  Solution solution = solve(problem);
  slowdowns_ = slowdowns_from(solution.unknowns);
  precision_ = std::move(solution.precision);
}

TermShares Calibrated::shares_of(const MeasuredRun& run) const {
  TermShares shares{};
  std::ranges::transform(calibrated_terms, shares.begin(), [&](const CalibratedTerm& term) {
    return share_of(term.factor, run, *constants_, slowdowns_);
  });
  return shares;
}

double Calibrated::covariance(const TermShares& a, const TermShares& b) const {
  const std::vector<double> slopes = slopes_of(a);
  const std::vector<double> moved = solve_linear(precision_, slopes_of(b));
  return std::inner_product(slopes.begin(), slopes.end(), moved.begin(), 0.0);
}

void Calibrated::observe(const TermShares& shares) {
  const std::vector<double> slopes = slopes_of(shares);
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    for (std::size_t j = 0; j < slopes.size(); ++j) {
      precision_[i][j] += slopes[i] * slopes[j] / (run_spread * run_spread);
    }
  }
}

const Calibrated& CalibratedPredictor::on(const Accelerator& accelerator) {
  for (const auto& [known, calibrated] : fitted_) {
    if (same_speeds(known, accelerator)) {
      return calibrated;
    }
  }
  if (std::ranges::none_of(calibration_->runs, [&](const MeasuredRun& run) {
        return same_speeds(run.job.cluster.accelerator, accelerator);
      })) {
    return unadjusted_;
  }
  return fitted_.emplace_back(accelerator, Calibrated(*calibration_, accelerator)).second;
}

Prediction CalibratedPredictor::predict(const MeasuredRun& run) {
  return fit::predict(run, fitted_constants(), on(run.job.cluster.accelerator).slowdowns());
}

}  // namespace shardshift::fit
