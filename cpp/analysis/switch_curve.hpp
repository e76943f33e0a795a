#pragma once

#include <optional>
#include <vector>

#include "base/progress.hpp"
#include "control/plan/plans.hpp"

namespace shardshift {

struct SwitchCurvePoint {
  Seconds cost;        // of one switch
  double speedup = 1;  // of the optimal schedule over static-robust
  int switches = 0;
};

// The speedup against a fixed cost for each switch. Empty where no static layout completes.
struct SwitchCurve {
  std::vector<SwitchCurvePoint> points;  // evenly spaced on a log scale
  std::optional<SwitchCurvePoint> own;   // the scenario's mean cost
};

// The plans should have their break-even, which the curve then spans.
SwitchCurve switch_curve(Plans& plans, std::optional<int> points = std::nullopt,
                         const Progress& progress = {});

}  // namespace shardshift
