#pragma once

#include <optional>
#include <vector>

#include "analysis/size_curve.hpp"
#include "base/progress.hpp"

// How many GPUs a run needs, and how its time falls as the cluster grows.
namespace shardshift {

struct SizingOptions {
  std::vector<Accelerator> accelerators;  // empty: the scenario's own
  std::optional<Seconds> deadline;
  // Empty: eight times the scenario's, and more while that is needed and helps.
  std::optional<int> max_gpus;
};

// The answers for one accelerator.
struct SizingCurve {
  Accelerator accelerator;
  bool is_own = false;            // the scenario's
  std::vector<SizePoint> points;  // rising
  int max_gpus = 0;               // that were tried
  std::optional<SizePoint> fewest_that_fit;
  std::optional<int> fewest_safe_gpus;  // on which every phase has a safe layout
  std::optional<SizePoint> fewest_in_time;
  bool calibrated = false;  // to the user's runs on this accelerator
  // Beside a curve that is not calibrated: one of its points, as it would be without those runs.
  std::optional<SizePoint> uncalibrated;
};

struct Sizing {
  double tokens = 0;
  std::vector<SizingCurve> curves;
};

// A timed run counts as the tokens that it trains on the scenario's own cluster.
Sizing size_cluster(const Scenario& scenario, const SizingOptions& options,
                    const Progress& progress = {});

}  // namespace shardshift
