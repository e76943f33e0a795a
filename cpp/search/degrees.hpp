#pragma once

#include <vector>

#include "domain/layout/axis_limits.hpp"
#include "domain/layout/layout.hpp"

// The outermost choice of a search: dp, tp, pp and cp.
namespace shardshift {

struct Degrees {
  int dp = 1;
  int tp = 1;
  int pp = 1;
  int cp = 1;

  static Degrees of(const Layout& layout) {
    return {.dp = layout.dp, .tp = layout.tp, .pp = layout.pp, .cp = layout.cp};
  }

  auto operator<=>(const Degrees&) const = default;

  [[nodiscard]] int replica_gpus() const { return tp * pp * cp; }
  [[nodiscard]] int used_gpus() const { return dp * replica_gpus(); }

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

}  // namespace shardshift
