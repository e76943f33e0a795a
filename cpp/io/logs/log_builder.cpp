#include "io/logs/log_builder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shardshift::logs {

LoggedLaunch& LogBuilder::launch() {
  if (log.launches.empty()) {
    log.launches.emplace_back();
  }
  return log.launches.back();
}

void LogBuilder::start_launch() {
  constexpr int max_number = 1'000'000'000;
  const int number = std::min(launch().number + 1, max_number);
  finish();
  if (std::ssize(log.launches) >= RunLog::max_launches) {
    log.launches.erase(log.launches.begin());
    const auto is_gone = [oldest = log.launches.front().number](const LogPoint& point) {
      return point.launch < oldest;
    };
    std::erase_if(log.steady_points, is_gone);
    std::erase_if(log.other_points, is_gone);
  }
  log.launches.push_back({.number = number});
  readings = interval = 0;
  has_header = false;
  start_step = -1;
  start_clock = 0;
  pause = ReadingKind::steady;
  pauses_in_a_row = 0;
}

bool LogBuilder::header(double clock) {
  if (readings > 0 && readings <= 2 && start_clock > 0 && clock >= start_clock &&
      clock < last_clock) {
    return false;
  }
  if (readings > 0 || launch().out_of_memory) {
    start_launch();
  }
  has_header = true;
  start_clock = start_clock > 0 ? start_clock : clock;
  return true;
}

void LogBuilder::restart() {
  const LoggedLaunch before = launch();
  start_launch();
  launch().arguments = before.arguments;
  launch().device = before.device;
  launch().total_steps = before.total_steps;
  launch().global_batch = before.global_batch;
}

void LogBuilder::set_argument(std::string_view name, std::string_view value) {
  std::vector<LoggedArgument>& arguments = launch().arguments;
  std::erase_if(arguments, [name](const LoggedArgument& each) { return each.name == name; });
  if (!value.empty() && value.size() <= max_argument_bytes) {
    arguments.push_back({std::string(name), std::string(value)});
  }
}

void LogBuilder::note_memory(Bytes peak, MemoryKind kind) {
  if (peak < gib(1e6)) {
    launch().peak_memory = std::max(launch().peak_memory, peak);
    launch().memory_kind = kind;
  }
}

void LogBuilder::note_evaluation() {
  if (pause == ReadingKind::steady) {
    pause = ReadingKind::evaluation;
  }
}

// Another rank's copy of a line may come late, but was not written much later.
bool LogBuilder::is_restart(Count step, double clock) const {
  constexpr double min_restart_seconds = 10;
  const Count back = log.launches.back().last_step - step;
  return clock > 0 && last_clock > 0 ? back > 0 && clock > last_clock + min_restart_seconds
                                     : back > 3 * std::max<Count>(interval, 1);
}

// A job that lay stopped for long was waiting for people or a queue, which a switch need not.
void LogBuilder::time_gap(double clock) {
  constexpr double max_idle_seconds = 1800;
  constexpr double max_gap_seconds = 2 * seconds_per_hour;
  const double from = start_clock > last_clock + max_idle_seconds ? start_clock : last_clock;
  if (launch().number > 1 && last_clock > 0 && clock > from && clock < from + max_gap_seconds) {
    launch().gap = {clock - from};
  }
}

ReadingKind LogBuilder::kind_of(const Reading& reading) {
  constexpr int max_pauses_in_a_row = 3;
  const ReadingKind paused = std::exchange(pause, ReadingKind::steady);
  pauses_in_a_row =
      paused == ReadingKind::steady ? 0 : std::min(pauses_in_a_row + 1, max_pauses_in_a_row);
  // A job that saves between any two readings has no others to go by.
  if (pauses_in_a_row == max_pauses_in_a_row) {
    log.includes_pauses = log.includes_pauses || paused == ReadingKind::checkpoint;
    return ReadingKind::steady;
  }
  const bool mixes_batches = reading.steps > 1 && reading.global_batch != launch().global_batch;
  return mixes_batches ? ReadingKind::warm_up : paused;
}

LineUse LogBuilder::add(Reading reading, double clock) {
  if (std::isnan(reading.time) || reading.time < min_time || reading.time > max_time) {
    return LineUse::unreadable;
  }
  if (const Count last_step = launch().last_step; readings > 0 && reading.step <= last_step) {
    if (!is_restart(reading.step, clock)) {
      return LineUse::duplicate;
    }
    restart();
  }
  LoggedLaunch& current = launch();
  reading.global_batch = reading.global_batch > 0 ? reading.global_batch : current.global_batch;
  const bool knows_start = start_step >= 0 && start_step < reading.step;
  if (readings == 0) {
    reading.steps = knows_start ? reading.step - start_step : 1;
    first = reading;
    time_gap(clock);
    current.gap_steps = knows_start ? reading.steps : 0;
    pause = ReadingKind::steady;
  } else {
    interval = reading.steps = reading.step - current.last_step;
    if (readings == 1) {
      steady.points.add(log, first, ReadingKind::warm_up);
      // Both Megatron and torchtitan log a launch's first step, out of turn.
      const Count first_steps = first.step % interval == 0 ? interval : 1;
      current.gap_steps = current.gap_steps > 0 ? current.gap_steps : first_steps;
    }
    if (const ReadingKind kind = kind_of(reading); kind == ReadingKind::steady) {
      steady.add(log, reading);
    } else {
      steady.points.add(log, reading, kind);
    }
  }
  ++readings;
  current.last_step = reading.step;
  current.global_batch = reading.global_batch;
  current.out_of_memory = false;  // it has run a step since
  last_clock = clock;
  return LineUse::reading;
}

void LogBuilder::finish() {
  if (log.launches.empty()) {
    return;
  }
  // One reading will do where it is the mean of a whole run, or a line from the middle of one.
  constexpr Count min_step_past_warm_up = 20;
  const bool is_whole_run = log.form == LogForm::trainer_state;
  if (readings == 1 && (is_whole_run || (launch().number == 1 && !has_header &&
                                         first.step >= min_step_past_warm_up))) {
    log.includes_pauses = log.includes_pauses || is_whole_run;
    steady.add(log, first);
  } else if (readings == 1) {
    steady.points.add(log, first, ReadingKind::warm_up);
  }
  steady.flush(log);
}

}  // namespace shardshift::logs
