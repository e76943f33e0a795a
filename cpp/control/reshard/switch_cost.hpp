#pragma once

#include <array>
#include <map>

#include "control/reshard/switch_price.hpp"
#include "control/simulate/run.hpp"

namespace shardshift {

// What a layout meets as it enters a segment, having run or waited through the one before.
Interruption interruption_at(const Run& run, int segment, const Layout& layout, bool waited);

// A SwitchPrice over a whole run, with the bounds that a planner needs.
class SwitchCost {
 public:
  SwitchCost(const Run& run, const SwitchSettings& settings);

  // Going on from one sharding to another, or to the same.
  Seconds stall(const Interruption& interruption, ShardingId from, ShardingId to);
  // The same as a segment begins. A layout that waits pays nothing until it runs again.
  Seconds entering(int segment, const Throughput& from, const Throughput& to);

  // No switch costs less at such a moment, or as the segment begins.
  [[nodiscard]] Seconds min_switch_stall(const Interruption& interruption) const;
  [[nodiscard]] Seconds min_switch_stall(int segment) const;
  // No stall is longer, lost time aside.
  [[nodiscard]] Seconds max_stall() const;
  // What every schedule stalls, in a run with no outage to wait out.
  [[nodiscard]] Seconds unavoidable() const;
  // For each segment and the run's end, the regret that stalls and waits bring to every schedule
  // from there on.
  [[nodiscard]] std::vector<double> min_regret_ahead() const;

  [[nodiscard]] const SwitchPrice& price() const { return price_; }
  [[nodiscard]] const SwitchSettings& settings() const { return price_.settings(); }
  // Only where the method restarts.
  [[nodiscard]] const RestartTime& restart() const { return price_.restart(); }
  [[nodiscard]] bool depends_on_layouts() const {
    return settings().method == SwitchMethod::reshard;
  }
  // The work that pricing reshards has taken so far.
  [[nodiscard]] Count ranks_visited() const { return ranks_visited_; }

  [[deprecated("use min_switch_stall")]] Seconds least_switch(
      const Interruption& interruption) const {
    return min_switch_stall(interruption);
  }
  [[deprecated("use min_switch_stall")]] Seconds least_switch(int segment) const {
    return min_switch_stall(segment);
  }
  [[deprecated("use max_stall")]] Seconds most() const { return max_stall(); }
  [[deprecated("use min_regret_ahead")]] std::vector<double> least_regret_ahead() const {
    return min_regret_ahead();
  }

 private:
  Seconds transfer(ShardingId from, ShardingId to, int lost_gpus);

  const Run* run_;
  SwitchPrice price_;
  std::map<std::array<int, 3>, Seconds> transfers_;
  Count ranks_visited_ = 0;
};

// The settings for a fixed cost.
inline SwitchSettings fixed_switch(Seconds cost) { return {.fixed = cost}; }

}  // namespace shardshift
