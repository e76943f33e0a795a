#pragma once

#include <string>
#include <vector>

#include "analysis/launches.hpp"
#include "frameworks/launch.hpp"

// Planned launches, as one framework takes them.
namespace shardshift {

// A launch that the target cannot express, or cannot load from the one before.
struct Refusal {
  PlannedLaunch launch;
  std::string reason;
};

std::vector<Refusal> refusals(const Target& target, const Job& job,
                              const std::vector<PlannedLaunch>& planned);

// The limits, less what the target cannot state.
AxisLimits expressible_part(const Target& target, AxisLimits limits);

// As `planned_launches`. A plan that stops where nothing fits pays no heed to checkpoints, so here
// the launches that do fit are planned again by themselves.
std::vector<PlannedLaunch> resumable_launches(const Target& target, const CostModel& model,
                                              const Scenario& scenario,
                                              const Progress& progress = {});

// The launches that fit, each with its patch.
struct WrittenRun {
  std::vector<Leg> legs;
  std::vector<Launch> patches;
  bool completes = true;  // every launch fits, and can load the checkpoint of the one before
};

WrittenRun written_run(const Target& target, const Job& job, const CostModel& model,
                       const std::vector<PlannedLaunch>& planned);

}  // namespace shardshift
