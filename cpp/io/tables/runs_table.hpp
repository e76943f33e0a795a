#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/measured_run.hpp"
#include "io/field.hpp"
#include "io/tables/run_columns.hpp"

namespace shardshift {

struct RunsTable {
  std::vector<MeasuredRun> runs;
  std::vector<std::string> warnings;
  bool names_models = true;  // in some column
};

struct RunsOptions {
  // Lends a row whatever it leaves out of its model, cluster and training.
  const Job* lender = nullptr;
  // The text of each file that a `config` cell names, under its path.
  const Field* configs = nullptr;
  bool needs_times = false;
  // Why a run is bad input, or empty if it is not.
  std::function<std::string(const MeasuredRun&)> objection;
};

// A row without an id takes its number, from 1. docs/reference/calibration.md lists the columns.
RunsTable read_runs_table(std::string_view csv, RunColumns wanted, int max_rows,
                          const RunsOptions& options = {});

}  // namespace shardshift
