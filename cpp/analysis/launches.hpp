#pragma once

#include <optional>
#include <vector>

#include "base/progress.hpp"
#include "domain/scenario.hpp"
#include "search/search.hpp"

namespace shardshift {

struct PlannedLaunch {
  int phase = 0;
  Workload workload;
  std::optional<Scored> scored;  // empty where nothing fits
  Count steps = 0;
  double amount = 0;  // in the scenario's phase_unit

  // Sets the layout, and the steps in which it does `amount`.
  void run_with(const Scored& layout, PhaseUnit unit);
};

// The adaptive schedule as launches: one for each phase, or for each stage of a batch ramp.
std::vector<PlannedLaunch> planned_launches(const CostModel& model, const Scenario& scenario,
                                            const Progress& progress = {});

}  // namespace shardshift
