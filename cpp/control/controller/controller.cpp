#include "control/controller/controller.hpp"

#include <algorithm>
#include <utility>

namespace shardshift {

Controller::Controller(OnlineRule rule, const ControllerSettings& settings, Estimator& estimator,
                       std::vector<Candidate> candidates)
    : rule_(rule),
      settings_(&settings),
      estimator_(&estimator),
      candidates_(std::move(candidates)) {}

// Moves each leader to the place after the current sharding, so that the stalest candidate is last.
void Controller::meet(std::span<const ShardingId> leaders) {
  std::ptrdiff_t place = candidates_.empty() ? 0 : 1;
  for (const ShardingId leader : leaders) {
    auto known = std::ranges::find(candidates_, leader, &Candidate::sharding);
    if (known == candidates_.end()) {
      known = candidates_.insert(known, {.sharding = leader});
    }
    if (known - candidates_.begin() >= place) {
      std::rotate(candidates_.begin() + place++, known, known + 1);
    }
  }
  candidates_.resize(std::min(candidates_.size(), max_candidates));
}

void Controller::look() {
  for (Candidate& candidate : candidates_) {
    candidate.earlier_estimate = candidate.estimate;
  }
  estimator_->estimate(candidates_);
}

bool Controller::choose_afresh(const Horizon& horizon) {
  look();
  const auto best = std::ranges::max_element(candidates_, {}, [&](const Candidate& candidate) {
    // Its rate over the horizon, with what it loses in later phases counted as time taken.
    const Seconds lost_ahead = Seconds{} - candidate.prospect.gain_ahead;
    return lost_ahead.value > 0 && horizon.length.value > 0
               ? candidate.estimate / (1 + lost_ahead / horizon.length)
               : candidate.estimate;
  });
  if (best == candidates_.end() || best->estimate <= 0) {
    return false;
  }
  adopt(*best);
  return true;
}

bool Controller::decide(const Moment& moment) {
  look();
  const Interruption& interruption = moment.interruption;
  struct {
    const Interruption& interruption;
    Seconds holding;
  } const now{interruption, estimator_->stall(interruption, current(), current())};
  const std::function<Seconds(const Candidate&)> switch_cost = [this,
                                                                &now](const Candidate& candidate) {
    return estimator_->stall(now.interruption, current(), candidate.sharding) - now.holding;
  };
  const Candidate* chosen =
      rule_({.threshold = settings_->threshold,
             .dwell = settings_->dwell * moment.dwell_scale,
             .ran = moment.ran,
             .current = candidates_.front(),
             .candidates = std::span(candidates_).subspan(1),
             .switch_cost = switch_cost,
             .min_switch_cost = estimator_->min_switch_stall(interruption) - now.holding,
             .horizon = moment.horizon});
  if (chosen != nullptr) {
    adopt(*chosen);
  }
  return chosen != nullptr;
}

void Controller::adopt(const Candidate& chosen) {
  std::swap(candidates_.front(), candidates_[&chosen - candidates_.data()]);
  for (Candidate& candidate : candidates_) {
    candidate.accumulated_gain = candidate.time_above_threshold = {};
  }
}

}  // namespace shardshift
