#include "search/idle_degrees.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <numeric>
#include <ranges>

#include "base/divisors.hpp"
#include "domain/layout/rank_grid.hpp"

namespace shardshift {
namespace {

// The listed values of an axis, or else those of `candidates()` that are `offered`.
template <typename Candidates, typename Offered>
std::vector<int> values_of(const std::vector<int>& listed, Candidates candidates, Offered offered) {
  if (!listed.empty()) {
    return listed;
  }
  std::vector<int> values;
  std::ranges::copy_if(candidates(), std::back_inserter(values), offered);
  return values;
}

bool is_power_of_two(int number) { return std::has_single_bit(static_cast<unsigned>(number)); }

}  // namespace

IdleDegrees::IdleDegrees(const Job& job, int gpus, const AxisLimits& limits,
                         const LayoutRules& rules, const BatchRange& batches)
    : job_(&job),
      gpus_(gpus),
      full_gpus_(launchable_gpus(gpus, job.cluster.gpus_per_node)),
      server_(server_gpus(job.cluster.gpus_per_node)),
      limits_(&limits),
      rules_(&rules),
      batches_(&batches) {}

template <typename Then>
bool IdleDegrees::any_replica(bool any_cp, Then then) const {
  const AxisLimits& limits = *limits_;
  const std::vector<int> tps = values_of(
      limits[Axis::tp], [&] { return divisors(max_tp(job_->model)); },
      [&](int tp) { return rules_->check_tp(tp) == Rejection::none; });
  const std::vector<int> pps = values_of(
      limits[Axis::pp], [&] { return std::views::iota(1, job_->model.layers() + 1); },
      [&](int pp) { return rules_->check_pp(pp) == Rejection::none; });
  const std::vector<int> cps = values_of(
      limits[Axis::cp], [&] { return divisors(rules_->seq()); },
      [&](int cp) {
        return (any_cp || is_power_of_two(cp)) && rules_->check_cp(cp) == Rejection::none;
      });
  for (const int tp : tps) {
    for (const int cp : cps) {
      for (const int pp : pps) {
        if (Count{tp} * cp * pp <= gpus_ && then(Degrees{.tp = tp, .pp = pp, .cp = cp})) {
          return true;
        }
      }
    }
  }
  return false;
}

bool IdleDegrees::needs_part_of_a_server() const {
  const AxisLimits& limits = *limits_;
  if (limits[Axis::dp].empty() && limits[Axis::tp].empty() && limits[Axis::pp].empty() &&
      limits[Axis::cp].empty()) {
    return false;
  }
  return !any_replica(true, [&](const Degrees& degrees) {
    const int replica = degrees.replica_gpus();
    return limits[Axis::dp].empty() ? largest_dp(replica, gpus_) > 0
                                    : std::ranges::any_of(limits[Axis::dp], [&](int dp) {
                                        return is_launchable(Count{dp} * replica);
                                      });
  });
}

bool IdleDegrees::offers_every_dp() const {
  return std::ranges::any_of(std::array{Axis::dp, Axis::idle_gpus, Axis::global_batch},
                             [&](Axis axis) { return !(*limits_)[axis].empty(); }) ||
         needs_part_of_a_server();
}

std::vector<Degrees> IdleDegrees::offered() const {
  std::vector<Degrees> found;
  const bool every_dp = offers_every_dp();
  const bool any_size = every_dp && needs_part_of_a_server();
  any_replica(every_dp, [&](Degrees degrees) {
    if (every_dp) {
      add_every_dp(degrees, any_size, found);
    } else if (degrees.dp = largest_dp(degrees.replica_gpus(), full_gpus_ - 1); degrees.dp > 0) {
      add_offered(degrees, found);
    }
    return false;
  });
  return found;
}

std::vector<Degrees> IdleDegrees::heads(
    const std::function<int(int tp, int cp)>& fewest_gpus) const {
  std::vector<Degrees> found;
  Degrees asked{.tp = 0};
  int min_gpus = 0;
  any_replica(true, [&](Degrees degrees) {
    if (degrees.tp != asked.tp || degrees.cp != asked.cp) {
      asked = degrees;
      min_gpus = fewest_gpus(degrees.tp, degrees.cp);
    }
    degrees.dp =
        min_gpus < full_gpus_ ? largest_dp(degrees.replica_gpus(), full_gpus_ - 1, 1, min_gpus) : 0;
    if (degrees.dp > 0) {
      found.push_back(degrees);
    }
    return false;
  });
  return found;
}

void IdleDegrees::add_offered(const Degrees& head, std::vector<Degrees>& found) const {
  if (!is_power_of_two(head.cp) && (*limits_)[Axis::cp].empty()) {
    return;
  }
  found.push_back(head);
  for (int servers = full_gpus_ / server_ / 2; servers > 0; servers /= 2) {
    if (servers * server_ < head.dp * head.replica_gpus()) {
      add(head, Count{servers} * server_, found);
    }
  }
}

int IdleDegrees::dp_below(const Degrees& degrees, int dp_unit) const {
  return largest_dp(degrees.replica_gpus(), (degrees.dp - 1) * degrees.replica_gpus(), dp_unit);
}

bool IdleDegrees::is_launchable(Count used_gpus) const {
  return used_gpus <= gpus_ && (used_gpus <= server_ || used_gpus % server_ == 0);
}

bool IdleDegrees::has_batch(int dp) const {
  const std::vector<int>& listed = (*limits_)[Axis::global_batch];
  return listed.empty() ? batches_->nearest(dp) > 0
                        : std::ranges::any_of(listed, [dp](int batch) { return batch % dp == 0; });
}

int IdleDegrees::largest_dp(int replica_gpus, int max_gpus, int dp_unit, int min_gpus) const {
  int max_dp = max_gpus / replica_gpus;
  if ((*limits_)[Axis::global_batch].empty()) {
    max_dp = std::min(max_dp, batches_->most());
  }
  const auto largest_up_to = [&](int most, int step) {
    int dp = most - most % step;
    while (dp * replica_gpus >= min_gpus && !has_batch(dp)) {
      dp -= step;
    }
    return dp * replica_gpus >= min_gpus ? dp : 0;
  };
  if (max_dp * replica_gpus < min_gpus) {
    return 0;
  }
  const int on_whole_servers =
      largest_up_to(max_dp, std::lcm(dp_unit, server_ / std::gcd(replica_gpus, server_)));
  return on_whole_servers > 0 ? on_whole_servers
                              : largest_up_to(std::min(max_dp, server_ / replica_gpus), dp_unit);
}

// Where some dp makes the degrees use that many GPUs.
void IdleDegrees::add(Degrees degrees, Count used_gpus, std::vector<Degrees>& found) const {
  if (used_gpus > 0 && used_gpus <= gpus_ && used_gpus != full_gpus_ &&
      used_gpus % degrees.replica_gpus() == 0 &&
      limits_->allows(Axis::idle_gpus, static_cast<int>(gpus_ - used_gpus))) {
    degrees.dp = static_cast<int>(used_gpus / degrees.replica_gpus());
    if (limits_->allows(Axis::dp, degrees.dp)) {
      found.push_back(degrees);
    }
  }
}

void IdleDegrees::add_every_dp(Degrees degrees, bool any_size, std::vector<Degrees>& found) const {
  const AxisLimits& limits = *limits_;
  if (!limits[Axis::idle_gpus].empty()) {
    for (const int idle : limits[Axis::idle_gpus]) {
      add(degrees, gpus_ - idle, found);
    }
  } else if (!limits[Axis::dp].empty()) {
    for (const int dp : limits[Axis::dp]) {
      if (const Count used = Count{dp} * degrees.replica_gpus(); any_size || is_launchable(used)) {
        add(degrees, used, found);
      }
    }
  } else if (any_size) {
    add(degrees, gpus_, found);
  } else {
    for (degrees.dp = largest_dp(degrees.replica_gpus(), full_gpus_ - 1); degrees.dp > 0;
         degrees.dp = dp_below(degrees)) {
      found.push_back(degrees);
    }
  }
}

}  // namespace shardshift
