#include "search/degrees.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "domain/divisors.hpp"

namespace shardshift {
namespace {

// The listed values of an axis, or else those up to `most` that are `offered`.
template <typename Offered>
std::vector<int> values_of(const std::vector<int>& listed, int most, Offered offered) {
  std::vector<int> values = listed;
  for (int value = 1; listed.empty() && value <= most; ++value) {
    if (offered(value)) {
      values.push_back(value);
    }
  }
  return values;
}

struct IdleSearch {
  int gpus;
  int node;
  const AxisLimits* limits;
  const BatchRange* batches;
  std::vector<Degrees> found;

  void add(Degrees degrees, int replica_gpus) {
    const Count idle = gpus - Count{degrees.dp} * replica_gpus;
    if (idle > 0 && idle % node == 0 && limits->allows(Axis::idle_gpus, static_cast<int>(idle))) {
      found.push_back(degrees);
    }
  }

  [[nodiscard]] bool has_batch(int dp) const {
    const std::vector<int>& listed = (*limits)[Axis::global_batch];
    return listed.empty()
               ? batches->nearest(dp) > 0
               : std::ranges::any_of(listed, [dp](int batch) { return batch % dp == 0; });
  }

  // That leaves at least one node idle; 0 where there is none.
  [[nodiscard]] int largest_dp(int replica_gpus) const {
    const int common = std::gcd(replica_gpus, node);
    if (gpus % common != 0) {
      return 0;
    }
    int dp = (gpus - node) / replica_gpus;
    if ((*limits)[Axis::global_batch].empty()) {
      dp = std::min(dp, batches->most());
    }
    while (dp > 0 && (gpus - dp * replica_gpus) % node != 0) {
      --dp;
    }
    while (dp > 0 && !has_batch(dp)) {
      dp -= node / common;
    }
    return std::max(dp, 0);
  }

  void add_each_dp(int tp, int pp, int cp) {
    const int replica_gpus = tp * pp * cp;
    const auto add_dp = [&](int dp) {
      add({.dp = dp, .tp = tp, .pp = pp, .cp = cp}, replica_gpus);
    };
    const auto add_filling = [&](int used) {
      if (used > 0 && used % replica_gpus == 0) {
        add_dp(used / replica_gpus);
      }
    };
    if (!(*limits)[Axis::dp].empty()) {
      std::ranges::for_each((*limits)[Axis::dp], add_dp);
    } else if (!(*limits)[Axis::idle_gpus].empty()) {
      for (const int idle : (*limits)[Axis::idle_gpus]) {
        add_filling(gpus - idle);
      }
    } else if (const int largest = largest_dp(replica_gpus); largest > 0) {
      add_dp(largest);
      for (int nodes = gpus / node / 2; nodes > 0; nodes /= 2) {
        if (nodes * node < largest * replica_gpus) {
          add_filling(nodes * node);
        }
      }
    }
  }
};

}  // namespace

std::vector<Degrees> factorisations(int gpus, const AxisLimits& limits, bool with_cp) {
  std::vector<Degrees> all;
  if (!limits.allows(Axis::idle_gpus, 0)) {
    return all;
  }
  const std::vector<int> factors = divisors(gpus);
  const auto each_factor = [&](Axis axis, int number, auto then) {
    for (const int factor : factors) {
      if (factor <= number && number % factor == 0 && limits.allows(axis, factor)) {
        then(factor, number / factor);
      }
    }
  };
  each_factor(Axis::tp, gpus, [&](int tp, int after_tp) {
    each_factor(Axis::cp, with_cp ? after_tp : 1, [&](int cp, int /*rest*/) {
      each_factor(Axis::pp, after_tp / cp, [&](int pp, int dp) {
        if (limits.allows(Axis::dp, dp)) {
          all.push_back({.dp = dp, .tp = tp, .pp = pp, .cp = cp});
        }
      });
    });
  });
  return all;
}

std::vector<Degrees> idling_degrees(const Job& job, int gpus, const AxisLimits& limits,
                                    const LayoutRules& rules, const BatchRange& batches) {
  IdleSearch search{gpus, job.cluster.gpus_per_node, &limits, &batches, {}};
  const int most_used = gpus - search.node;
  const int heads = job.model.groups.front().attention.heads;
  const std::vector<int> tps = values_of(limits[Axis::tp], std::min(heads, most_used), [&](int tp) {
    return heads % tp == 0 && rules.check_tp(tp) == Rejection::none;
  });
  const std::vector<int> pps =
      values_of(limits[Axis::pp], std::min(job.model.layers(), most_used),
                [&](int pp) { return rules.check_pp(pp) == Rejection::none; });
  const std::vector<int> cps = values_of(limits[Axis::cp], most_used, [&](int cp) {
    return std::has_single_bit(static_cast<unsigned>(cp)) && rules.check_cp(cp) == Rejection::none;
  });
  for (const int tp : tps) {
    for (const int cp : cps) {
      for (const int pp : pps) {
        if (Count{tp} * cp * pp <= most_used) {
          search.add_each_dp(tp, pp, cp);
        }
      }
    }
  }
  return std::move(search.found);
}

}  // namespace shardshift
