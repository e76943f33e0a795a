#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/logs/steady_steps.hpp"

namespace shardshift::logs {

inline constexpr Count max_step = 1'000'000'000'000;
inline constexpr double min_time = 1e-12;
inline constexpr double max_time = 1e7;
inline constexpr double max_clock = 1e12;
inline constexpr std::size_t max_argument_bytes = 4096;

// What a form's reader made of a line.
enum class LineUse : std::uint8_t { other, noted, reading, duplicate, unreadable };

// Puts what the forms' readers find into launches. A `clock` is in seconds, and 0 where the line
// has none.
struct LogBuilder {
  RunLog log;
  SteadySteps steady;

  // Of the last launch.
  Count readings = 0;
  bool has_header = false;
  Count start_step = -1;  // the checkpoint's; -1: not logged
  Count interval = 0;     // the steps between its last two readings
  Reading first;          // it waits, to see whether it is the only one
  double start_clock = 0;
  ReadingKind pause = ReadingKind::steady;  // what has run since the last reading
  int pauses_in_a_row = 0;

  double last_clock = 0;  // of the last reading, in any launch

  // The last launch, which is started if there is none.
  LoggedLaunch& launch();
  // For a line that a job prints before its first step. It starts a launch if the last has run.
  // False for a slow rank's copy of a line that has had its effect.
  bool header(double clock);
  void set_argument(std::string_view name, std::string_view value);
  void note_memory(Bytes peak, MemoryKind kind);
  // A reading that holds both an evaluation and a checkpoint counts as a checkpoint's.
  void note_evaluation();
  // A step that goes back starts a launch with the same arguments. `reading.steps` is worked out.
  LineUse add(Reading reading, double clock);
  // The same, where the caller knows that the job has started again.
  void restart();
  // Ends the last launch.
  void finish();

 private:
  void start_launch();
  void time_gap(double clock);
  [[nodiscard]] bool is_restart(Count step, double clock) const;
  ReadingKind kind_of(const Reading& reading);
};

}  // namespace shardshift::logs
