#include "control/learn/worlds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace shardshift {
namespace {

constexpr double root_2 = std::numbers::sqrt2;
constexpr std::array fault_ladder{0.5,         1 / root_2, root_2,      2.0,        2 * root_2,
                                  4.0,         4 * root_2, 8.0,         8 * root_2, 16.0,
                                  16 * root_2, 32.0,       32 * root_2, 64.0};
constexpr int rungs = fault_ladder.size();
constexpr int first_slow_rung = 2;
constexpr double share_nudge = 0.05;

}  // namespace

Worlds::Worlds(const TimeTerms& terms) : terms_(&terms), timers_(1 + terms.kinds().size() * rungs) {
  for (std::size_t term = 0; term < terms.spreads().size(); ++term) {
    nudged_.push_back(terms.timer({.terms = 1U << term, .factor = 1 + share_nudge}));
  }
}

int Worlds::kind_in(WorldId world) { return world == sound_world ? -1 : (world - 1) / rungs; }

double Worlds::factor_in(WorldId world) {
  return world == sound_world ? 1 : fault_ladder[(world - 1) % rungs];
}

SlowTerms Worlds::slow_terms(WorldId world) const {
  return {.terms = world == sound_world ? 0 : terms_->kinds()[kind_in(world)].terms,
          .factor = factor_in(world)};
}

Worlds::Profile& Worlds::profile(const Trial& trial) {
  const auto [entry, is_new] = profiles_.try_emplace(trial);
  Profile& made = entry->second;
  if (is_new) {
    made.trial = trial;
    made.log_times.assign(timers_.size(), std::numeric_limits<double>::quiet_NaN());
    const double sound = std::exp(log_time(made, sound_world));
    for (std::size_t term = 0; term < nudged_.size(); ++term) {
      const Seconds time = terms_->score(*nudged_[term], trial.workload, trial.layout).step_time;
      made.shares[term] = (time.value / sound - 1) / share_nudge;
    }
  }
  return made;
}

double Worlds::log_time(Profile& profile, WorldId world) {
  double& known = profile.log_times[world];
  if (std::isnan(known)) {
    std::unique_ptr<CostModel>& timer = timers_[world];
    if (!timer) {
      timer = terms_->timer(slow_terms(world));
    }
    known = std::log(
        terms_->score(*timer, profile.trial.workload, profile.trial.layout).step_time.value);
  }
  return known;
}

// The slope between the rungs on either side. The sound world is the rung of a factor of 1.
double Worlds::own_share(Profile& profile, WorldId world) {
  if (world == sound_world) {
    return 0;
  }
  const int rung = (world - 1) % rungs;
  const WorldId below = rung == first_slow_rung ? sound_world : world - (rung > 0 ? 1 : 0);
  const WorldId above =
      rung == first_slow_rung - 1 ? sound_world : world + (rung + 1 < rungs ? 1 : 0);
  const int apart = below == world || above == world ? 1 : 2;
  return (log_time(profile, above) - log_time(profile, below)) / (apart * log_rung);
}

void Worlds::trim() {
  constexpr std::size_t max_profiles = 1024;
  if (profiles_.size() > max_profiles) {
    profiles_.clear();
  }
}

}  // namespace shardshift
