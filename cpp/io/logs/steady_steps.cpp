#include "io/logs/steady_steps.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

namespace shardshift::logs {
namespace {

// Each is widened for a job whose steps vary more, as they do with the lengths of its samples.
constexpr double min_outlier_distance = 0.10;
constexpr double min_change_of_speed = 0.05;

double lower_median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

double median_time(std::span<const Reading> readings) {
  std::vector<double> times;
  for (const Reading& reading : readings) {
    times.push_back(reading.time);
  }
  return lower_median(std::move(times));
}

// Each pair becomes one point. Where the two are not alike, the later stands for both.
void halve(std::vector<LogPoint>& points, bool averages) {
  constexpr double alike = 0.05;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < points.size(); first += 2) {
    const LogPoint earlier = points[first];
    LogPoint later = averages ? points[std::min(first + 1, points.size() - 1)] : earlier;
    if (earlier.launch == later.launch && earlier.global_batch == later.global_batch &&
        std::abs(earlier.time / later.time - 1) < alike) {
      later.time = (earlier.time + later.time) / 2;
    }
    points[kept++] = later;
  }
  points.resize(kept);
}

}  // namespace

void PointThinner::add(RunLog& log, const Reading& reading, ReadingKind kind) {
  ++log.readings_by_kind[std::to_underlying(kind)];
  const LogPoint point{log.launches.back().number, reading.step, reading.global_batch, reading.time,
                       kind};
  const bool steady = kind == ReadingKind::steady;
  std::vector<LogPoint>& points = steady ? log.steady_points : log.other_points;
  if (steady && in_last_point > 0 && in_last_point < steady_stride && !points.empty()) {
    points.back().step = point.step;
    points.back().time += (point.time - points.back().time) / static_cast<double>(++in_last_point);
    return;
  }
  if (!steady && others_seen++ % other_stride != 0) {
    return;
  }
  if (std::ssize(points) >= (steady ? RunLog::max_steady_points : RunLog::max_other_points)) {
    halve(points, steady);
    Count& stride = steady ? steady_stride : other_stride;
    // Short stretches fill the list by themselves, so the stride follows the readings.
    const Count seen = steady ? log.readings_by_kind.front() : others_seen;
    stride = std::max(stride, seen / std::ssize(points));
  }
  points.push_back(point);
  in_last_point = steady ? 1 : in_last_point;
}

// The opening median weighs as a window of readings, so that the first few cannot move the level.
double SteadySteps::level() const {
  const auto readings = static_cast<double>(stretch.readings);
  return (window_size * opening_time + readings * stretch.time) / (window_size + readings);
}

bool SteadySteps::speed_has_changed() const {
  const double steady_time = level();
  const double change = std::max(min_change_of_speed, 2 * scatter);
  int slower = 0;
  int faster = 0;
  for (const Reading& reading : window) {
    slower += reading.time > steady_time * (1 + change / 2) ? 1 : 0;
    faster += reading.time < steady_time / (1 + change / 2) ? 1 : 0;
  }
  return std::max(slower, faster) >= window_size - 1 &&
         std::abs(std::log(median_time(window) / steady_time)) > std::log1p(change);
}

// On the window's later half, which is further from any warm-up.
void SteadySteps::open() {
  constexpr std::size_t min_readings = 3;
  const auto later =
      std::span(window).last(std::min(window.size(), std::max(window.size() / 2, min_readings)));
  opening_time = median_time(later);
  std::vector<double> distances;
  for (const Reading& reading : later) {
    distances.push_back(std::abs(reading.time / opening_time - 1));
  }
  scatter = lower_median(std::move(distances));
  stretch = {.global_batch = window.back().global_batch};
  points.in_last_point = 0;
}

void SteadySteps::close(RunLog& log) {
  std::vector<SteadyStretch>& stretches = log.launches.back().stretches;
  if (stretch.readings > 0) {
    if (std::ssize(stretches) >= RunLog::max_stretches) {
      // The shortest of the older half goes.
      const auto older = std::span(stretches).first(stretches.size() / 2);
      stretches.erase(
          stretches.begin() +
          (std::ranges::min_element(older, {}, &SteadyStretch::readings) - older.begin()));
    }
    stretches.push_back(stretch);
  }
  stretch = {};
  opening_time = 0;
}

void SteadySteps::settle_oldest(RunLog& log) {
  const Reading reading = window.front();
  window.erase(window.begin());
  const double distance = std::abs(reading.time / level() - 1);
  const double limit = std::max(min_outlier_distance, 5 * scatter);
  // An outlier counts only up to the limit, so the limit widens only where outliers are the rule.
  const double weight =
      1 / (window_size + static_cast<double>(std::min<Count>(stretch.readings, 90)));
  scatter = std::min(1.0, scatter + weight * (std::min(distance, limit / 2) - scatter));
  if (distance > limit) {
    const bool warms_up = stretch.readings == 0 && log.launches.back().stretches.empty();
    points.add(log, reading, warms_up ? ReadingKind::warm_up : ReadingKind::outlier);
    return;
  }
  stretch.first_step = stretch.readings == 0 ? reading.step : stretch.first_step;
  stretch.last_step = reading.step;
  stretch.steps += reading.steps;
  stretch.time += (reading.time - stretch.time) / static_cast<double>(++stretch.readings);
  points.add(log, reading, ReadingKind::steady);
}

void SteadySteps::add(RunLog& log, const Reading& reading) {
  if (!window.empty() && window.back().global_batch != reading.global_batch) {
    flush(log);
  }
  window.push_back(reading);
  if (std::ssize(window) < window_size) {
    return;
  }
  if (opening_time > 0 && speed_has_changed()) {
    const double next = median_time(window);
    const double oldest = window.front().time;
    if (std::abs(oldest - level()) < std::abs(oldest - next)) {
      settle_oldest(log);
    }
    close(log);
  }
  if (opening_time == 0) {
    open();
  }
  settle_oldest(log);
}

void SteadySteps::flush(RunLog& log) {
  if (opening_time == 0 && !window.empty()) {
    open();
  }
  while (!window.empty()) {
    settle_oldest(log);
  }
  close(log);
}

}  // namespace shardshift::logs
