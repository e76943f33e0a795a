#include "fit/fit.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fit/measured_accuracy.hpp"
#include "fit/parameters.hpp"
#include "fit/prediction.hpp"

namespace shardshift::fit {
namespace {

using transformer::Constants;

using Residual = double (*)(const MeasuredRun&, const Prediction&);

struct Observation {
  const MeasuredRun* run;
  double worth;  // against the priors
  Residual residual;
};

double time_residual(const MeasuredRun& run, const Prediction& predicted) {
  return std::log(predicted.step_time / run.step_time);
}

double memory_residual(const MeasuredRun& run, const Prediction& predicted) {
  return std::log(predicted.memory(run.memory_kind) / run.peak_memory);
}

// A run that ran must fit, and one that failed should not. A failure far from the limit had some
// other cause, so it stops counting.
double verdict_residual(const MeasuredRun& run, const Prediction& predicted) {
  constexpr double margin = 0.01;
  constexpr double other_cause = 0.15;
  const double excess = std::log(predicted.required / run.job.cluster.accelerator.memory);
  return run.ran() ? std::max(excess + margin, 0.0)
                   : std::clamp(excess - margin, -other_cause, 0.0);
}

double source_weight(const MeasuredRun& run) {
  const auto source = std::ranges::find(sources(), run.source, &Source::name);
  return source == sources().end() ? 1 : source->weight;
}

std::vector<Observation> observations(std::span<const MeasuredRun> runs, Evidence evidence,
                                      const Constants& start) {
  constexpr double near_limit = 0.3;
  std::vector<Observation> all;
  for (const MeasuredRun& run : runs) {
    if (evidence == Evidence::time) {
      if (run.timed() && source_weight(run) > 0) {
        // What a team's own software loses would be put down to the hardware.
        const double worth = run.job.training.own_stack ? 0.1 : 0.5;
        all.push_back({&run, worth * source_weight(run), time_residual});
      }
      continue;
    }
    if (run.weighed()) {
      all.push_back({&run, 1, memory_residual});
    }
    const double fullness = predict(run, start).required / run.job.cluster.accelerator.memory;
    if (std::abs(fullness - 1) < near_limit) {
      all.push_back({&run, 0.25, verdict_residual});
    }
  }
  return all;
}

// Runs of one model on one stack err together, so n of them count as √n. A source's runs share a
// cluster too, so however many it has, no source outweighs a few others.
std::vector<double> weights_of(const std::vector<Observation>& all) {
  constexpr double max_source_runs = 12;
  std::vector<double> weights;
  std::map<std::pair<std::string_view, Residual>, double> source_runs;
  for (const Observation& one : all) {
    const Job& job = one.run->job;
    const auto alike = std::ranges::count_if(all, [&](const Observation& other) {
      const Job& its = other.run->job;
      return other.residual == one.residual && its.training.framework == job.training.framework &&
             same_model(its.model, job.model) &&
             its.cluster.accelerator.name == job.cluster.accelerator.name;
    });
    weights.push_back(1 / std::sqrt(static_cast<double>(alike)));
    source_runs[{one.run->source, one.residual}] += weights.back();
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double runs = source_runs[{all[i].run->source, all[i].residual}];
    const bool is_time = all[i].residual == time_residual;
    weights[i] *= all[i].worth * (is_time ? max_source_runs / (max_source_runs + runs) : 1);
  }
  return weights;
}

double three_digits(double value) {
  if (value < 1e-6) {
    return 0;
  }
  double scale = 1;
  while (value * scale < 100) {
    scale *= 10;
  }
  return std::round(value * scale) / scale;
}

bool is_of_software(const Parameter& parameter) {
  return parameter.owner == Owner::kernels || parameter.owner == Owner::framework;
}

// Fits from the values in `constants`. A run on a team's own stack is predicted with its nearest
// framework's constants as they are at the start, so it moves only those of the hardware.
void fit_to(Evidence evidence, std::span<const MeasuredRun> runs, Constants& constants) {
  const std::vector<Observation> rows = observations(runs, evidence, constants);
  Problem problem{.weights = weights_of(rows), .scale = evidence == Evidence::time ? 0.03 : 0.01};
  Constants for_own_stacks = constants;
  std::vector<const Parameter*> free;
  for (const Parameter& parameter : parameters()) {
    if (parameter.evidence == evidence && parameter.is_fitted()) {
      free.push_back(&parameter);
      problem.priors.push_back(parameter.prior);
      problem.start.push_back(parameter.in(constants));
    }
  }
  problem.set = [&](std::span<const double> unknowns) {
    for (std::size_t i = 0; i < free.size(); ++i) {
      free[i]->in(constants) = unknowns[i];
    }
    for_own_stacks.shared = constants.shared;
    for_own_stacks.chips = constants.chips;
  };
  problem.residual = [&](std::size_t row) {
    const MeasuredRun& run = *rows[row].run;
    return rows[row].residual(
        run, predict(run, run.job.training.own_stack ? for_own_stacks : constants));
  };
  problem.depends = [&](std::size_t row, std::size_t i) {
    const Job& job = rows[row].run->job;
    return free[i]->applies_to(job) && !(job.training.own_stack && is_of_software(*free[i]));
  };
  std::vector<double> unknowns = solve(problem).unknowns;
  std::ranges::transform(unknowns, unknowns.begin(), three_digits);
  problem.set(unknowns);
}

template <typename Drops>
std::vector<MeasuredRun> without(std::span<const MeasuredRun> runs, Drops drops) {
  std::vector<MeasuredRun> kept;
  std::ranges::remove_copy_if(runs, std::back_inserter(kept), drops);
  return kept;
}

// The frameworks' constants are settled on the runs that used them, before the others join.
void fit_times(std::span<const MeasuredRun> runs, Constants& constants) {
  const auto is_own = [](const MeasuredRun& run) { return run.job.training.own_stack; };
  fit_to(Evidence::time, without(runs, is_own), constants);
  fit_to(Evidence::time, runs, constants);
}

}  // namespace

Constants fit_constants(std::span<const MeasuredRun> runs) {
  Constants constants = prior_constants();
  fit_to(Evidence::memory, runs, constants);
  fit_times(runs, constants);
  return constants;
}

Constants fit_without(std::string_view source, std::span<const MeasuredRun> runs, Constants start) {
  fit_times(
      without(runs, [source](const MeasuredRun& run) { return origin_of(run.source) == source; }),
      start);
  return start;
}

bool same_model(const ModelShape& a, const ModelShape& b) {
  return a.hidden == b.hidden && a.vocab == b.vocab && a.groups.back().mlp == b.groups.back().mlp;
}

std::vector<Seconds> held_out_times(std::span<const MeasuredRun> runs, const FitsByOrigin& fits) {
  std::vector<Seconds> times;
  for (const MeasuredRun& run : runs) {
    if (run.timed()) {
      times.push_back(predict(run, fits.at(origin_of(run.source))).step_time);
    }
  }
  return times;
}

std::vector<Seconds> held_out_times(std::span<const MeasuredRun> runs) {
  const Constants whole = fit_constants(runs);
  FitsByOrigin fits;
  for (const MeasuredRun& run : runs) {
    if (const std::string_view origin = origin_of(run.source); !fits.contains(origin)) {
      fits[origin] = fit_without(origin, runs, whole);
    }
  }
  return held_out_times(runs, fits);
}

}  // namespace shardshift::fit
