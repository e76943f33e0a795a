#pragma once

#include <vector>

#include "domain/axis_limits.hpp"
#include "domain/batch.hpp"
#include "frameworks/rules.hpp"

// The outermost choice of a search: dp, tp, pp and cp.
namespace shardshift {

struct Degrees {
  int dp = 1;
  int tp = 1;
  int pp = 1;
  int cp = 1;

  // With these degrees, the rest of `gpus` idle, and every other field at its default.
  [[nodiscard]] Layout layout(int gpus) const {
    Layout layout;
    layout.dp = layout.global_batch = dp;
    layout.tp = tp;
    layout.pp = pp;
    layout.cp = cp;
    layout.idle_gpus = gpus - layout.used_gpus();
    return layout;
  }
};

// Every way to write `gpus` as dp · tp · pp · cp within the limits, valid or not.
std::vector<Degrees> factorisations(int gpus, const AxisLimits& limits, bool with_cp);

// Degrees that leave whole nodes idle. For each tp, pp and cp these are the largest dp that has a
// batch, and any dp that fills a half, a quarter, … of the cluster, which a slow network can
// favour.
std::vector<Degrees> idling_degrees(const Job& job, int gpus, const AxisLimits& limits,
                                    const LayoutRules& rules, const BatchRange& batches);

}  // namespace shardshift
