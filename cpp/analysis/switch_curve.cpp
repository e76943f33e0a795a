#include "analysis/switch_curve.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "control/plan/break_even.hpp"

namespace shardshift {
namespace {

// The curve runs from well before the cheaper of its two marks to a little past the dearer.
std::pair<Seconds, Seconds> cost_range(Seconds own, Seconds break_even) {
  const Seconds high = 4 * std::max(own, break_even);
  Seconds low = high / 4000;
  for (const Seconds mark : {own, break_even}) {
    low = mark.value > 0 ? std::min(low, mark / 4) : low;
  }
  return {low, high};
}

}  // namespace

SwitchCurve switch_curve(Plans& plans, std::optional<int> points, const Progress& progress) {
  const Outcome& optimum = plans.optimal.outcome;
  const std::optional<double> own_speedup = speedup(optimum, plans.robust.outcome);
  if (!own_speedup) {
    return {};
  }
  const Seconds own = optimum.switches > 0 ? optimum.switching / optimum.switches
                                           : plans.cost.min_switch_stall(Interruption{});
  SwitchCurve curve{.own = SwitchCurvePoint{own, *own_speedup, optimum.switches}};
  const Seconds mark = plans.break_even.value_or(Seconds{});
  const auto [low, high] = cost_range(own, mark.value > 0 ? mark : optimum.time / 100);
  // Where the GPUs vary, each point searches for static-robust again.
  const int count = points.value_or(plans.run.gpus_vary ? 8 : 32);
  for (int point = 0; point < count; ++point) {
    const Seconds each = low * std::pow(high / low, point / (count - 1.0));
    const auto [held, best] = plans_at_fixed_cost(plans.run, each, plans.robust);
    if (const auto ratio = speedup(best.outcome, held.outcome)) {
      curve.points.push_back({each, *ratio, best.outcome.switches});
    }
    progress.count(point + 1, count, "switch costs planned");
  }
  return curve;
}

}  // namespace shardshift
