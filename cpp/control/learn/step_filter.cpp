#include "control/learn/step_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>
#include <vector>

namespace shardshift {
namespace {

constexpr double remembered_lines = 32;  // by a reading's mean, and by the noise
constexpr int max_patience = 1024;

// Measurements that differ by less are of the same thing.
double noise_gate(const StepRecord& record) { return std::max(0.05, 4 * record.noise); }

// From the back, where the latest are.
auto find_reading(auto& readings, const Trial& trial) {
  const auto found = std::ranges::find(readings | std::views::reverse, trial, &Reading::trial);
  return found == readings.rend() ? readings.end() : std::prev(found.base());
}

std::ptrdiff_t readings_of_sharding(const StepRecord& record, const Layout& layout) {
  const Layout sharding = sharding_of(layout);
  return std::ranges::count_if(record.readings, [&](const Reading& reading) {
    return reading.trial.layout.dp == layout.dp && sharding_of(reading.trial.layout) == sharding;
  });
}

// Drops the oldest reading of the sharding that has the most, since readings of different shardings
// say the most about a fault.
void make_room(StepRecord& record) {
  if (std::ssize(record.readings) >= StepRecord::max_readings) {
    struct Coverage {
      Layout sharding;
      std::ptrdiff_t oldest = 0;
      int readings = 0;
    };
    std::vector<Coverage> all;
    for (std::ptrdiff_t index = 0; index < std::ssize(record.readings); ++index) {
      const Layout sharding = sharding_of(record.readings[index].trial.layout);
      const auto known = std::ranges::find(all, sharding, &Coverage::sharding);
      ++(known != all.end() ? *known : all.emplace_back(sharding, index)).readings;
    }
    record.readings.erase(record.readings.begin() +
                          std::ranges::max_element(all, {}, &Coverage::readings)->oldest);
  }
}

// Gives whether the belief is now out of date.
bool count_line(StepRecord& record, const Trial& trial, double log_time) {
  std::vector<Reading>& readings = record.readings;
  const auto known = find_reading(readings, trial);
  if (known == readings.end()) {
    const bool is_new_sharding = readings_of_sharding(record, trial.layout) == 0;
    make_room(record);
    readings.push_back({.trial = trial, .log_time = log_time, .lines = 1});
    if (is_new_sharding) {
      record.patience = 1;
    }
    return ++record.unbelieved >= record.patience;
  }
  std::rotate(known, known + 1, readings.end());
  Reading& reading = readings.back();
  const double miss = log_time - reading.log_time;
  const double variance = record.noise * record.noise;
  constexpr double min_noise = 0.005;
  record.noise = std::max(
      min_noise,
      std::sqrt(variance + (miss * miss / (1 + 1 / reading.lines) - variance) / remembered_lines));
  const bool was_full = reading.lines >= remembered_lines;
  reading.lines = std::min(reading.lines + 1, remembered_lines);
  reading.log_time += miss / reading.lines;
  if (!was_full) {
    return std::has_single_bit(static_cast<unsigned>(reading.lines));
  }
  const auto believed = find_reading(record.believed, trial);
  return believed == record.believed.end() ||
         std::abs(reading.log_time - believed->log_time) > std::max(0.005, 0.6 * record.noise);
}

void believe(StepRecord& record) {
  record.believed = record.readings;
  record.believed_noise = record.noise;
  if (std::exchange(record.unbelieved, 0) >= record.patience) {
    record.patience = std::min(2 * record.patience, max_patience);
  }
}

// The outliers on the same side as the latest, and near it if they are of the same trial.
std::vector<Outlier> like_the_latest(const StepRecord& record) {
  const Outlier& latest = record.outliers.back();
  std::vector<Outlier> alike = record.outliers;
  std::erase_if(alike, [&](const Outlier& other) {
    return other.is_slow != latest.is_slow ||
           (other.trial == latest.trial &&
            std::abs(other.log_time - latest.log_time) > std::numbers::sqrt2 * noise_gate(record));
  });
  return alike;
}

// A line of many steps says more than one of few, but any one line may hold a checkpoint.
bool has_lasted(const std::vector<Outlier>& alike, bool contradicts) {
  constexpr double max_line_weight = 3;
  constexpr double convincing_steps = 100;
  double weight = 0;
  for (const Outlier& outlier : alike) {
    weight += std::min(std::sqrt(outlier.steps), max_line_weight);
  }
  return contradicts ? weight >= 8 : weight >= 4 || alike.back().steps >= convincing_steps;
}

// How many of the oldest readings the outliers prove to be from before a change.
std::ptrdiff_t contradicted(StepRecord& record, const std::vector<Outlier>& alike) {
  constexpr double settled_lines = 3;
  std::ptrdiff_t stale = 0;
  bool several_trials = false;
  for (const Outlier& outlier : alike) {
    const auto known = find_reading(record.readings, outlier.trial);
    if (known != record.readings.end() && known->lines >= settled_lines) {
      stale = std::max(stale, known - record.readings.begin() + 1);
    }
    several_trials = several_trials || outlier.trial != alike.back().trial;
  }
  // Where every step has another length, no reading is met twice.
  const bool sharding_has_changed =
      stale == 0 && several_trials &&
      readings_of_sharding(record, alike.back().trial.layout) >= static_cast<int>(settled_lines);
  return sharding_has_changed ? std::ssize(record.readings) : stale;
}

}  // namespace

const Reading* reading_of(const StepRecord& record, const Trial& trial) {
  const auto found = find_reading(record.readings, trial);
  return found == record.readings.end() ? nullptr : &*found;
}

Filtered filter_steps(StepRecord& record, const TimedSteps& timed, ExpectedTime expected) {
  const bool is_warm_up = timed.steps <= record.warm_up_steps;
  record.warm_up_steps = std::max(0.0, record.warm_up_steps - timed.steps);
  if (is_warm_up) {
    return {.taken = StepsTaken::warm_up};
  }
  const Reading* known = reading_of(record, timed.trial);
  const double miss = timed.log_time - (known != nullptr ? known->log_time : expected.log_time);
  const double gate = known != nullptr ? noise_gate(record) * std::sqrt(1 + 1 / known->lines)
                                       : noise_gate(record) + 2 * expected.doubt;
  if (std::abs(miss) <= gate) {
    const bool surprises = known == nullptr && std::abs(miss) > 3 * record.noise;
    record.outliers.clear();
    const bool changes_belief = count_line(record, timed.trial, timed.log_time) || surprises;
    if (changes_belief) {
      believe(record);
    }
    return {.changes_belief = changes_belief};
  }

  if (std::ssize(record.outliers) >= StepRecord::max_outliers) {
    record.outliers.erase(record.outliers.begin());
  }
  record.outliers.push_back({timed.trial, timed.log_time, timed.steps, miss > 0});
  const std::vector<Outlier> alike = like_the_latest(record);
  const std::ptrdiff_t stale = contradicted(record, alike);
  // A single outlier never replaces a reading.
  if (!has_lasted(alike, stale > 0) || (known != nullptr && alike.size() == 1)) {
    return {.taken = StepsTaken::outlier};
  }
  record.readings.erase(record.readings.begin(), record.readings.begin() + stale);
  std::erase_if(record.readings, [&](const Reading& reading) {
    return std::ranges::contains(alike, reading.trial, &Outlier::trial);
  });
  for (const Outlier& outlier : alike) {
    count_line(record, outlier.trial, outlier.log_time);
  }
  record.outliers.clear();
  record.patience = 1;
  believe(record);
  return {.taken = stale > 0 ? StepsTaken::lasting_change : StepsTaken::counted,
          .changes_belief = true};
}

}  // namespace shardshift
