#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "domain/run_log.hpp"

// What a log says of a job, once each of its launches has a job and a layout.
namespace shardshift {

// How the id of a run from a log starts.
inline constexpr std::string_view logged_run_prefix = "log, steps ";

struct PlacedLaunch {
  LoggedLaunch logged;
  WorkUnit unit = WorkUnit::step;
  MeasuredRun run;  // at its latest batch, with no time

  // The run at a logged batch, which may be 0, with the step's time that a logged time stands for.
  [[nodiscard]] MeasuredRun timed(int global_batch, double time) const;
  [[nodiscard]] MeasuredRun timed(const SteadyStretch& stretch) const;
};

// A measured run has no documents of mixed length. It takes packed ones of the one length that
// gives attention as much work: the length of the mean token's document.
Workload with_one_document_length(Workload workload);

// The latest steady stretch of each layout and workload, for at most 8 of them, the latest last.
std::vector<MeasuredRun> calibration_runs(const std::vector<PlacedLaunch>& launches);

// What shows that a logged run is not of the job that it has been given.
enum class JobMismatch : std::uint8_t { none, peak_memory, required_memory, step_time };
JobMismatch mismatch_of(const MeasuredRun& run);

// From the last step of the launch before to this one's first, less the steps' own time.
std::optional<Seconds> restart_before(const PlacedLaunch& launch);
// The median of those.
std::optional<Seconds> measured_restart(const std::vector<PlacedLaunch>& launches);

// Steps that became slower and stayed so, with no change of layout or workload.
struct LastingSlowdown {
  MeasuredRun before;
  MeasuredRun during;
  Count first_step = 0;
  std::optional<Count> ended_at_step;
};

// The latest, in the layout and the workload that the job now has.
std::optional<LastingSlowdown> lasting_slowdown(const std::vector<PlacedLaunch>& launches);

}  // namespace shardshift
