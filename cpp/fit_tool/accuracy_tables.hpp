#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "fit/fit.hpp"
#include "fit/measured_accuracy.hpp"
#include "fit/sweep_calibration.hpp"
#include "fit_tool/text.hpp"

namespace shardshift::fit {

inline std::string kind_label(JobKind kind) {
  return std::string(job_kind_labels[std::to_underlying(kind)]);
}

inline std::string headline_table(const MeasuredAccuracy& accuracy, const Tolerances& tolerances) {
  std::string table =
      table_head({"kind of job", "median error", "nine in ten within", "runs", "sources"});
  for (const JobKind kind : job_kinds) {
    if (const KindErrors errors = kind_errors(accuracy.timed, kind, tolerances); errors.runs > 0) {
      table += table_row({kind_label(kind), percent(errors.held_out), percent(errors.held_out_p90),
                          grouped(errors.runs), grouped(errors.sources)});
    }
  }
  return table;
}

inline std::string kinds_table(const MeasuredAccuracy& accuracy, const Tolerances& tolerances) {
  std::string table =
      table_head({"kind of job", "sources", "runs", "median, source left out",
                  "90th percentile, source left out", "inside their band", "median, fitted"});
  for (const JobKind kind : job_kinds) {
    if (const KindErrors errors = kind_errors(accuracy.timed, kind, tolerances); errors.runs > 0) {
      table += table_row({kind_label(kind), grouped(errors.sources), grouped(errors.runs),
                          percent(errors.held_out), percent(errors.held_out_p90),
                          percent(errors.inside_band), percent(errors.fitted)});
    }
  }
  return table;
}

inline std::string errors_table(const MeasuredAccuracy& accuracy) {
  const auto row = [&](std::string_view name, std::string_view source) {
    const TimeErrors errors = time_errors(accuracy.timed, source);
    return table_row({std::string(name), grouped(errors.fitted.count),
                      percent(errors.held_out.median), percent(errors.held_out.p90),
                      percent(errors.fitted.median), percent(errors.fitted.p90)});
  };
  std::string table = table_head({"source", "runs", "median, left out", "90th percentile, left out",
                                  "median, fitted", "90th percentile, fitted"});
  for (const Source& source : sources()) {
    table += row(source.name, source.name);
  }
  return table + row("**all runs**", "");
}

inline std::string tolerances_table(const Tolerances& tolerances) {
  std::string table =
      table_head({"kind of job", "error band", "with a quarter of the step on the network",
                  "with `own_stack`", "unfamiliar", "tie band"});
  for (const JobKind kind : job_kinds) {
    const double band = tolerances.error_bands[std::to_underlying(kind)];
    table += table_row({kind_label(kind), percent(band),
                        percent(band * (1 + tolerances.network_widening / 4)),
                        percent(std::hypot(band, tolerances.own_stack_error)),
                        percent(std::hypot(band, tolerances.unfamiliar_error)),
                        percent(tolerances.tie_bands[std::to_underlying(kind)])});
  }
  return table;
}

inline std::string other_figures_table(const MeasuredAccuracy& accuracy,
                                       const Tolerances& tolerances) {
  const auto row = [](const char* figure, int count, const char* noun, double value) {
    return table_row({figure, counted(count, noun), percent(value)});
  };
  const auto share = [](int part, int whole) { return static_cast<double>(part) / whole; };
  const auto& [allocated, reserved] = accuracy.memory;
  const Picks picks = accuracy.picks(tolerances);
  const Picks bare = accuracy.picks({});
  return table_head({"figure", "of", "value"}) +
         row("allocated memory, median error", allocated.count, "run", allocated.median) +
         row("reserved memory, median error", reserved.count, "run", reserved.median) +
         row("runs that ran, said to fit", accuracy.ran, "run",
             share(accuracy.ran_said_to_fit, accuracy.ran)) +
         row("runs that failed, said not to fit", accuracy.failed, "run",
             share(accuracy.failed_said_not_to_fit, accuracy.failed)) +
         table_row({"the memory margin", "a GPU's memory", percent(tolerances.memory_margin)}) +
         table_row({"the memory margin with `own_stack`", "a GPU's memory",
                    percent(tolerances.own_stack_memory_margin)}) +
         row("picks that ran out of memory", picks.sweeps, "sweep",
             share(picks.out_of_memory, picks.sweeps)) +
         row("the same, with no margin", bare.sweeps, "sweep",
             share(bare.out_of_memory, bare.sweeps)) +
         row("throughput lost by the picks that ran, mean", picks.sweeps - picks.out_of_memory,
             "sweep", picks.mean_loss);
}

inline std::string device_memory_table(const MeasuredAccuracy& accuracy) {
  const auto signed_percent = [](double share) {
    return (share < 0 ? "−" : "+") + percent(std::abs(share));
  };
  std::string table = table_head({"source", "runs", "median", "least", "most"});
  for (const Source& source : sources()) {
    std::vector<double> errors = accuracy.device_memory_errors(source.name);
    std::ranges::sort(errors);
    if (!errors.empty()) {
      const double median = (errors[(errors.size() - 1) / 2] + errors[errors.size() / 2]) / 2;
      table += table_row({std::string(source.name), std::to_string(errors.size()),
                          signed_percent(median), signed_percent(errors.front()),
                          signed_percent(errors.back())});
    }
  }
  return table;
}

inline std::string calibration_table(const MeasuredAccuracy& accuracy,
                                     const transformer::Constants& constants,
                                     const FitsByOrigin& held_out) {
  std::string table = table_head(
      {"kind of job", "sweeps", "constants", "before", "one common factor", "calibrated"});
  for (const JobKind kind : job_kinds) {
    for (const bool leaves_out : {false, true}) {
      const OneRunErrors errors = one_run_errors(
          accuracy.timed, kind, [&](std::string_view source) -> const transformer::Constants& {
            return leaves_out ? held_out.at(origin_of(source)) : constants;
          });
      if (errors.sweeps > 0) {
        table += table_row({kind_label(kind), grouped(errors.sweeps),
                            leaves_out ? "source left out" : "fitted", percent(errors.uncalibrated),
                            percent(errors.one_factor), percent(errors.calibrated)});
      }
    }
  }
  return table;
}

inline std::string worst_table(const MeasuredAccuracy& accuracy) {
  constexpr std::size_t shown = 5;
  std::string table = table_head(
      {"run", "model", "layout", "measured, s", "predicted with the source left out, s"});
  for (const TimedRun& timed : accuracy.worst(shown)) {
    const MeasuredRun& run = *timed.run;
    table += table_row({run.id, run.job.model.name, tuning_label(run.layout),
                        rounded(run.step_time.value), rounded(timed.held_out.value)});
  }
  return table;
}

inline std::string sources_table() {
  std::string table = table_head({"source", "measured by", "what it holds", "caveat"});
  for (const Source& source : sources()) {
    const std::string name = source.part_of.empty()
                                 ? std::string(source.name)
                                 : fill("{} (part of {})", {source.name, source.part_of});
    table += table_row({name, std::string(source.credit), std::string(source.description),
                        std::string(source.caveat)});
  }
  return table;
}

}  // namespace shardshift::fit
