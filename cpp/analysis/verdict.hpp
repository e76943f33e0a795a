#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "analysis/baseline.hpp"

namespace shardshift {

// `must_switch`: no single layout completes the run. `no_fit`: no schedule does.
enum class VerdictKind : std::uint8_t { switch_layout, stay_put, must_switch, no_fit };
inline constexpr std::array<std::string_view, 4> verdict_kind_names{"switch", "stay_put",
                                                                    "must_switch", "no_fit"};

enum class StayReason : std::uint8_t {
  no_gain,
  inside_error,   // the model cannot tell the gain from none
  retuning_pays,  // the user's sharding is good, and their tuning is not
  restart_costs,  // the gain is clear only for a job that has not started
};

inline constexpr std::array<std::string_view, 4> stay_reason_names{
    "no_gain", "inside_error", "retuning_pays", "restart_costs"};

// An estimate, from the least to the most that the model's error allows.
struct Estimate {
  double low = 0;
  double expected = 0;
  double high = 0;
};

// What the optimal schedule's totals gain on static-robust's. A timed run gains only tokens, and a
// run given in tokens only time.
struct Savings {
  Estimate seconds;
  Estimate gpu_seconds;
  Estimate tokens;
};

// A whole restart into another sharding, in seconds. Only the fit gives it a range.
struct RestartCost {
  Estimate seconds;
  bool measured = false;  // in the user's own job
};

// Empty unless the method is `fitted`.
std::optional<RestartCost> restart_cost(const SwitchSettings& settings, const RestartTime& time);

// From the user's job as it stands to the optimal schedule, in two steps. Each speedup is empty
// where either side stops short.
struct YourLayout {
  AsItStands job;
  std::optional<double> retuning_speedup;  // of static-robust; `Verdict::speedup` comes on top
  std::optional<double> speedup;           // of the optimal schedule
  std::optional<Leaving> leaving;          // to retune where that is the advice, else for the plan
};

// The phase in which the advised schedule leaves the most GPUs out.
struct IdleGpus {
  Workload workload;
  Layout layout;
  bool in_every_phase = false;  // as many
  bool is_fastest = false;      // there, so it is not held for another phase's sake
};

// Whether changing layout is worth it.
struct Verdict {
  VerdictKind kind = VerdictKind::stay_put;
  StayReason stay_reason = StayReason::no_gain;
  std::optional<double> speedup;  // of the optimal schedule over static-robust
  double error = 0;               // the model's, on that
  bool regroups = false;          // some of it comes from within the step
  std::optional<Savings> savings;
  std::optional<StopReason> stop;  // of the optimal schedule if it stops, else of static-robust
  std::optional<IdleGpus> idle;
  std::optional<YourLayout> yours;  // where the scenario has a baseline
  // The workload never moves and there is no layout of the user's to leave, so nothing is weighed.
  bool one_phase = false;
  std::optional<Scored> only_layout;  // of a run whose workload never moves, where it fits
  std::optional<RestartCost> restart;
};

Verdict verdict_on(Plans& plans);

// The plans whose schedule the verdict advises: the static ones where it says to stay put. A run of
// one phase has no layout to stay on, so it gets the fastest, even where regrouping gains little.
inline Plans& advised_plans(Plans& plans, const Verdict& verdict) {
  return verdict.kind == VerdictKind::stay_put && !verdict.one_phase ? plans.statics() : plans;
}

// Whether a speedup is more than `error` above 1, rounding aside.
inline bool exceeds(std::optional<double> speedup, double error = 0) {
  return speedup.value_or(1) - 1 > error + rate_resolution;
}

}  // namespace shardshift
