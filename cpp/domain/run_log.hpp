#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/measured_run.hpp"

// What is kept of a training job's log. Its size has a bound, whatever the log's.
namespace shardshift {

enum class LogForm : std::uint8_t { none, megatron, torchtitan, trainer_state, table };
inline constexpr std::array<std::string_view, 5> log_form_names{"none", "megatron", "torchtitan",
                                                                "trainer_state", "table"};

// A log's times are the seconds that one of these takes. A rate needs the job to become a step.
enum class WorkUnit : std::uint8_t { step, sample, token, gpu_token };
inline constexpr std::array<std::string_view, 4> work_unit_names{"step", "sample", "token",
                                                                 "gpu_token"};

// A reading is one logged time, which is the mean of the steps since the reading before.
enum class ReadingKind : std::uint8_t { steady, warm_up, checkpoint, evaluation, outlier };
inline constexpr std::array<std::string_view, 5> reading_kind_names{
    "steady", "warm_up", "checkpoint", "evaluation", "outlier"};

// Steady readings of one batch at one speed.
struct SteadyStretch {
  Count first_step = 0;
  Count last_step = 0;
  int global_batch = 0;  // 0: not logged
  Count readings = 0;
  Count steps = 0;
  double time = 0;  // their mean
};

// A setting of the job, under the name that its framework's flags give it.
struct LoggedArgument {
  std::string name;
  std::string value;
};

// One start of the job.
struct LoggedLaunch {
  int number = 1;
  std::vector<LoggedArgument> arguments;
  std::string device;
  Count last_step = 0;
  Count total_steps = 0;  // 0: not logged
  int global_batch = 0;   // the latest; 0: not logged
  Bytes peak_memory;      // 0: not logged
  MemoryKind memory_kind = MemoryKind::allocated;
  bool out_of_memory = false;
  // From the launch before's last reading to this one's first, and the steps that ran in that time.
  Seconds gap;  // 0: not known
  Count gap_steps = 0;
  std::vector<SteadyStretch> stretches;

  // Null where the log does not state it.
  [[nodiscard]] const std::string* argument(std::string_view name) const {
    for (const LoggedArgument& each : arguments) {
      if (each.name == name) {
        return &each.value;
      }
    }
    return nullptr;
  }
};

// A point of the chart: one reading, or in a long log the mean of several steady ones.
struct LogPoint {
  int launch = 1;
  Count step = 0;
  int global_batch = 0;
  double time = 0;
  ReadingKind kind = ReadingKind::steady;
};

struct LineCounts {
  Count total = 0;       // that are not blank
  Count readings = 0;    // that gave a time
  Count duplicates = 0;  // the same step again, as from another rank
  Count unreadable = 0;  // that should have given one, or were too long to hold
  Count other = 0;       // that say nothing that is read
  std::vector<Count> first_unreadable;
};

struct RunLog {
  static constexpr int max_launches = 32;
  static constexpr int max_stretches = 24;  // of one launch
  static constexpr int max_steady_points = 160;
  static constexpr int max_other_points = 48;

  LogForm form = LogForm::none;
  WorkUnit unit = WorkUnit::step;
  std::string metric;  // of a table: the heading that was read
  // The steady times hold pauses that the log gives no way to take out.
  bool includes_pauses = false;
  LineCounts lines;
  std::vector<Count> readings_by_kind = std::vector<Count>(reading_kind_names.size());
  std::vector<LoggedLaunch> launches;  // the latest
  std::vector<LogPoint> steady_points;
  std::vector<LogPoint> other_points;
};

}  // namespace shardshift
