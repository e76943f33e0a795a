#pragma once

#include <memory>
#include <optional>

#include "control/plan/schedule.hpp"

namespace shardshift {

// A scenario's run at its own switch cost, with the schedules that are fixed before it begins.
struct Plans {
  enum class BreakEven : bool { skip, find };

  Plans(const CostModel& model, const Scenario& scenario, BreakEven wanted = BreakEven::skip,
        const Progress& progress = {});
  Plans(const Plans&) = delete;
  Plans& operator=(const Plans&) = delete;

  Run run;
  SwitchCost cost;
  Plan robust;
  std::optional<Seconds> break_even;  // as BreakEvenCost describes these two
  bool break_even_is_cliff = false;
  Plan optimal;
  Plan small;

  // The plans whose `robust` and `small` the static strategies report. Where the optimum may
  // regroup its ranks for each document, they are those of the run with fixed groups, and else
  // these.
  Plans& statics() { return fixed_ ? *fixed_ : *this; }
  [[nodiscard]] const Plans& statics() const { return fixed_ ? *fixed_ : *this; }

 private:
  std::optional<Scenario> fixed_scenario_;
  std::unique_ptr<Plans> fixed_;
};

// Where a schedule does most of a phase's work.
struct DominantLayout {
  ConditionId condition = 0;
  ShardingId sharding = no_sharding;
};

// One for each phase. The condition is the phase's largest, so it is the same for every schedule.
std::vector<DominantLayout> dominant_layouts(const Run& run, const Schedule& schedule);

using MainStay [[deprecated("use DominantLayout")]] = DominantLayout;
[[deprecated("use dominant_layouts")]] inline std::vector<DominantLayout> main_stays(
    const Run& run, const Schedule& schedule) {
  return dominant_layouts(run, schedule);
}

// The share of a static plan's time that it spends on a sharding other than the optimum's. Only
// there can the model's error change which is faster.
double differing_share(Run& run, const Plan& held, const Plan& optimal);

}  // namespace shardshift
