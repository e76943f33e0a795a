#pragma once

#include <vector>

#include "domain/run_log.hpp"

namespace shardshift::logs {

struct Reading {
  Count step = 0;
  Count steps = 1;  // that it is the mean of
  int global_batch = 0;
  double time = 0;
};

// Thins a log's readings to the points of its chart. Each stride doubles when its list is full.
struct PointThinner {
  Count steady_stride = 1;
  Count in_last_point = 0;  // 0: the next steady reading starts a point
  Count other_stride = 1;
  Count others_seen = 0;

  // It also counts the reading, as one of the log's last launch.
  void add(RunLog& log, const Reading& reading, ReadingKind kind);
};

// Sorts the readings of a log's last launch into stretches and outliers. It looks `window_size`
// readings ahead: a change of speed that fills the window starts a new stretch, and a shorter one
// is left out.
struct SteadySteps {
  static constexpr int window_size = 10;

  std::vector<Reading> window;
  SteadyStretch stretch;
  double opening_time = 0;  // the median that the stretch opened with; 0: none is open
  double scatter = 0;       // the mean relative distance of a reading from the level
  PointThinner points;

  void add(RunLog& log, const Reading& reading);
  // Decides on every reading that waits, and ends the stretch.
  void flush(RunLog& log);

 private:
  [[nodiscard]] double level() const;
  [[nodiscard]] bool speed_has_changed() const;
  void open();
  void close(RunLog& log);
  void settle_oldest(RunLog& log);
};

}  // namespace shardshift::logs
