#include "fit/tolerances.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace shardshift::fit {
namespace {

using ValuesByKind = std::array<GroupedValues, job_kinds.size()>;

constexpr double nine_in_ten = 0.9;

double in_thousandths(double share) { return std::ceil(share * 1000) / 1000; }

// A kind with too few sources to speak for itself is taken to be no better known than the kind
// that it builds on.
ByKind quantiles_by_kind(const ValuesByKind& values, double share) {
  constexpr int min_sources = 5;
  constexpr std::array builds_on{JobKind::dense, JobKind::dense, JobKind::experts, JobKind::dense};
  ByKind quantiles{};
  for (std::size_t kind = 0; kind < values.size(); ++kind) {
    const double least =
        values[kind].groups() < min_sources ? quantiles[std::to_underlying(builds_on[kind])] : 0;
    quantiles[kind] = in_thousandths(std::max(values[kind].quantile(share), least));
  }
  return quantiles;
}

// How many of its bands the run's error is.
double error_in_bands(const TimedRun& timed, const Tolerances& tolerances) {
  return std::abs(timed.held_out_error()) / tolerances.error_band(timed.run->job, timed.exposure);
}

Tolerances bands_with(double network_widening, const MeasuredAccuracy& accuracy) {
  Tolerances tolerances{.network_widening = network_widening};
  tolerances.error_bands.fill(1);
  ValuesByKind errors;
  for (const TimedRun& timed : accuracy.timed) {
    errors[std::to_underlying(job_kind(timed.run->job))].add(origin_of(timed.run->source),
                                                             error_in_bands(timed, tolerances));
  }
  tolerances.error_bands = quantiles_by_kind(errors, nine_in_ten);
  return tolerances;
}

// The pinball loss, which is least for bands that are each the run's own quantile.
double loss_of(const Tolerances& tolerances, const MeasuredAccuracy& accuracy) {
  GroupedValues losses;
  for (const TimedRun& timed : accuracy.timed) {
    const double excess =
        std::abs(timed.held_out_error()) - tolerances.error_band(timed.run->job, timed.exposure);
    losses.add(origin_of(timed.run->source), excess * (excess > 0 ? nine_in_ten : nine_in_ten - 1));
  }
  return losses.mean();
}

// Networks differ more between clusters than GPUs do, so a step that leans on one is less sure.
Tolerances best_bands(const MeasuredAccuracy& accuracy) {
  constexpr int max_quarters = 24;
  std::vector<Tolerances> tried;
  for (int quarters = 0; quarters <= max_quarters; ++quarters) {
    tried.push_back(bands_with(quarters / 4.0, accuracy));
  }
  return std::ranges::min(tried, {}, [&](const Tolerances& one) { return loss_of(one, accuracy); });
}

// Such runs come from few sources, so the widened band must hold more than nine in ten of them.
double added_error(bool (*is_such)(const TimedRun&), const Tolerances& bands,
                   const MeasuredAccuracy& accuracy) {
  constexpr double share_inside = 0.95;
  GroupedValues errors;
  for (const TimedRun& timed : accuracy.timed) {
    if (is_such(timed)) {
      const double band = bands.error_band(timed.run->job, timed.exposure);
      const double error = timed.held_out_error();
      errors.add(origin_of(timed.run->source),
                 std::sqrt(std::max(error * error - band * band, 0.0)));
    }
  }
  return in_thousandths(errors.quantile(share_inside));
}

ByKind tie_bands(const MeasuredAccuracy& accuracy) {
  ValuesByKind errors;
  for (const std::vector<TimedRun>& sweep : sweeps_of(accuracy.timed)) {
    const MeasuredRun& run = *sweep.front().run;
    for (const double error : pair_errors_of(sweep)) {
      errors[std::to_underlying(job_kind(run.job))].add(origin_of(run.source), error);
    }
  }
  return quantiles_by_kind(errors, 0.5);
}

// What nine runs in ten allocated beyond our figure, as a share of their GPU's memory. Reserved
// memory is no guide, since the allocator gives up its cache before it fails.
double margin_for_residuals(const MeasuredAccuracy& accuracy) {
  GroupedValues excess;
  for (const auto& [run, predicted] : accuracy.all) {
    if (run->weighed() && run->memory_kind == MemoryKind::allocated) {
      excess.add(origin_of(run->source),
                 (run->peak_memory - predicted.allocated) / run->job.cluster.accelerator.memory);
    }
  }
  return excess.quantile(nine_in_ten);
}

// The margin that best parts the runs that failed from those that ran, of those said to fit.
double margin_for_failures(const MeasuredAccuracy& accuracy, bool own_stack) {
  constexpr int failure_cost = 3;  // in layouts that are passed over and would have run
  constexpr int max_percent = 25;  // a failure further from the limit had some other cause
  std::array<int, max_percent> gains{};
  for (const auto& [run, predicted] : accuracy.all) {
    const double free_percent =
        100 * (1 - predicted.required / run->job.cluster.accelerator.memory);
    if (predicted.fits && free_percent < max_percent && run->job.training.own_stack == own_stack) {
      gains[static_cast<std::size_t>(free_percent)] += run->ran() ? -1 : failure_cost;
    }
  }
  std::partial_sum(gains.begin(), gains.end(), gains.begin());
  const auto best = std::ranges::max_element(gains);
  return *best > 0 ? static_cast<double>(best - gains.begin() + 1) / 100 : 0;
}

}  // namespace

Tolerances tolerances_of(const MeasuredAccuracy& accuracy) {
  const Tolerances bands = best_bands(accuracy);
  Tolerances found = bands;
  found.own_stack_error = added_error(
      [](const TimedRun& timed) { return timed.run->job.training.own_stack; }, bands, accuracy);
  found.unfamiliar_error =
      added_error([](const TimedRun& timed) { return !timed.exposure.familiar; }, bands, accuracy);
  found.tie_bands = tie_bands(accuracy);
  found.memory_margin = std::max(std::ceil(100 * margin_for_residuals(accuracy)) / 100,
                                 margin_for_failures(accuracy, false));
  found.own_stack_memory_margin =
      std::max(found.memory_margin, margin_for_failures(accuracy, true));
  return found;
}

}  // namespace shardshift::fit
