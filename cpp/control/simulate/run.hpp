#pragma once

#include <memory>
#include <vector>

#include "base/progress.hpp"
#include "control/simulate/segment.hpp"
#include "frameworks/checkpoints.hpp"

namespace shardshift {

// The part of a run that is spent under one condition.
struct ConditionUse {
  ConditionId condition = 0;
  double amount = 0;
  double shortest = 0;  // the amount of its shortest segment
};

// A scenario's whole run, as every policy meets it. It must not outlive the model or the scenario.
struct Run {
  Run(const CostModel& model, const Scenario& scenario, const Progress& searching = {});
  // The segments and conditions of `whole`, under a scenario that differs in its search limits.
  Run(const Run& whole, std::shared_ptr<const Scenario> limited);

  [[nodiscard]] bool timed() const { return scenario.phase_unit == PhaseUnit::seconds; }
  [[nodiscard]] int size() const { return static_cast<int>(segments.size()); }
  [[nodiscard]] Condition condition_of(int segment) const {
    return rates.condition(segments[segment].condition);
  }

  // Regret is what a schedule gives up against the best rates with no stall: seconds in a run given
  // in tokens, and tokens in a timed one. This is the regret of running an amount at a rate.
  [[nodiscard]] double regret(ConditionId condition, double amount, double tokens_per_s) const;
  // The rate whose regret over an amount is `regret`.
  [[nodiscard]] double rate_within(ConditionId condition, double amount, double regret) const;

  // A switch goes through a checkpoint, unless the job reshards in memory.
  [[nodiscard]] bool can_switch(ShardingId from, ShardingId to) const;
  // The same run with only the ZeRO stages of a format, and shardings numbered on its own. Null
  // where the search allows none of them.
  Run* in_format(const CheckpointFormat& format);
  [[nodiscard]] bool keeps_one_format() const { return limited_ != nullptr; }

  const CostModel& model;
  const Scenario& scenario;
  RateTable rates;
  std::vector<Segment> segments;
  std::vector<ConditionUse> uses;  // in order of first use
  double ideal = 0;                // the seconds or tokens of a run with no regret
  bool gpus_vary = false;
  bool has_outages = false;  // that can be waited out
  Progress progress;         // of the stage of planning that is under way

 private:
  void sum_uses();

  std::shared_ptr<const Scenario> limited_;
  std::map<int, std::shared_ptr<Run>> by_format_;
};

}  // namespace shardshift
