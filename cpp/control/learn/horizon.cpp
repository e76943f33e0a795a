#include "control/learn/horizon.hpp"

#include <algorithm>
#include <utility>

#include "base/units.hpp"

namespace shardshift {

Seconds end_stay(ControllerState& state, const Workload& next) {
  // A stay of which no step was reported counts as this long, unless lengths only alternate.
  constexpr Seconds untimed_stay{600};
  Seconds stay = std::exchange(state.time_on_workload, {});
  if (stay.value == 0 && next.seq != state.earlier_seq) {
    stay = untimed_stay;
  }
  state.earlier_seq = state.held ? state.held->workload.seq : 0;
  if (std::ssize(state.stays) >= ControllerState::max_stays) {
    state.stays.erase(state.stays.begin());
  }
  state.stays.push_back(stay);
  return stay;
}

Seconds guessed_horizon(const ControllerState& state) {
  if (!state.stays.empty()) {
    return std::max(state.time_on_workload, std::ranges::min(state.stays));
  }
  // A user who asks about a job that is already running expects it to last.
  return std::max(state.time_on_workload, Seconds{state.is_users_own ? seconds_per_day : 0});
}

std::optional<std::size_t> phase_with(const Scenario& scenario, std::size_t from, int seq) {
  const std::size_t count = scenario.phases.size();
  for (std::size_t step = 0; step < count; ++step) {
    if (const std::size_t phase = (from + step) % count;
        scenario.phases[phase].workload.seq == seq) {
      return phase;
    }
  }
  return std::nullopt;
}

bool follow_phases(ControllerState& state, const Scenario& scenario, const Workload& next) {
  const std::vector<Phase>& phases = scenario.phases;
  const auto now = static_cast<std::size_t>(state.phase);
  const bool is_spent = state.phase_done >= phases[now].amount;
  const bool next_matches = now + 1 < phases.size() && phases[now + 1].workload == next;
  const std::optional<std::size_t> phase =
      next_matches && (is_spent || phases[now].workload != next)
          ? now + 1
          : phase_with(scenario, now, next.seq);
  if (phase && *phase != now) {
    state.phase = static_cast<int>(*phase);
    state.phase_done = 0;
  }
  // A phase that overruns its plan says nothing of when it will end.
  return phase && state.phase_done < phases[*phase].amount;
}

}  // namespace shardshift
