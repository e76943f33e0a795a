#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "control/reshard/switch_cost.hpp"

namespace shardshift {

struct Switch {
  int segment = 0;
  ConditionId before = 0;  // under which `from` last ran
  ShardingId from = no_sharding;
  ShardingId to = no_sharding;
  int lost_gpus = 0;
  Seconds at;
  double at_tokens = 0;
  Seconds stall;      // all the time that it takes, with the next three as parts
  Seconds extra;      // what holding the layout would not have paid
  Seconds lost_work;  // redoing the steps since the last checkpoint
  Seconds blackout;   // waiting while no layout could run
};

enum class Activity : std::uint8_t { run, stall, wait };
inline constexpr std::array<std::string_view, 3> activity_names{"run", "stall", "wait"};

// A stretch of one activity. It begins where the one before it ends.
struct Stretch {
  Seconds end;
  double tokens = 0;  // trained by its end
  int switches = 0;   // made by its end
  Seconds lost_work;  // redone by its end
  ConditionId condition = 0;
  ShardingId sharding = no_sharding;
  Activity activity = Activity::run;
};

struct PhaseWork {
  double tokens = 0;
  Seconds time;
};

struct Stop {
  int segment = 0;
  ShardingId sharding = no_sharding;
  bool stalled = false;  // the layout could run, but a stall took up a whole phase
};

// What a policy achieves. Only real tokens count.
struct Outcome {
  double tokens = 0;
  Seconds time;
  Seconds stalled;    // or waiting
  Seconds lost_work;  // the part of that spent redoing steps after a failure
  Seconds switching;  // the sum of the switches' extra time
  double gpu_seconds = 0;
  int switches = 0;
  std::optional<Stop> stop;
  std::vector<PhaseWork> phases;
  std::vector<Switch> log;         // the first `logged_switches`, or more with stretches
  std::vector<Stretch> stretches;  // only where they are asked for

  [[nodiscard]] bool completed() const { return !stop; }
  [[nodiscard]] double tokens_per_s() const { return time.value > 0 ? tokens / time.value : 0; }
};

inline constexpr std::size_t logged_switches = 100;
inline constexpr std::size_t logged_switches_with_stretches = 20'000;

// Takes one job through a run and charges it true times. Every policy is measured by this alone.
class Runner {
 public:
  Runner(Run& run, SwitchCost& cost, bool keeps_stretches);

  // Begins the next segment. False where the sharding cannot go on, which ends the run.
  bool enter(ShardingId sharding);
  // The same at a tuning of the policy's own, which need not be the sharding's best.
  bool enter(const Throughput& throughput);
  // Runs on until a moment before the segment ends, and switches there.
  void switch_at(Seconds moment, ShardingId sharding);
  // The same at a tuning of its own. A change of tuning alone is no switch, and stalls `retuning`.
  void change_at(Seconds moment, const Throughput& throughput, Seconds retuning);
  // Runs to the segment's end. False where the run ends there, whether or not it is complete.
  bool leave();

  [[nodiscard]] const Throughput& throughput() const { return throughput_; }
  [[deprecated("use throughput")]] const Throughput& pace() const { return throughput_; }
  [[nodiscard]] Seconds now() const { return outcome_.time; }
  [[nodiscard]] Seconds time_running() const { return outcome_.time - outcome_.stalled; }
  [[nodiscard]] Seconds stall_ends() const { return outcome_.time + stall_left_; }
  // If it switches no more.
  [[nodiscard]] Seconds segment_ends() const;

  Outcome take_outcome() { return std::move(outcome_); }

 private:
  void note_switch(Switch change);
  void serve_stall();
  void pass(Activity activity, Seconds time, double padded_tokens = 0);

  Run* run_;
  SwitchCost* cost_;
  bool keeps_stretches_;
  Outcome outcome_;
  int segment_ = -1;
  Throughput throughput_;
  ConditionId last_ran_ = 0;
  double amount_left_ = 0;
  Seconds stall_left_;
  Seconds lost_work_left_;    // the last part of that
  bool phase_began_ = false;  // some of the phase has passed outside a stall
};

// Whether a phase ends with this segment. In a timed run, no stall may take up a whole phase.
inline bool closes_phase(const Run& run, int segment) {
  return segment + 1 == run.size() ||
         run.segments[segment + 1].phase != run.segments[segment].phase;
}

}  // namespace shardshift
