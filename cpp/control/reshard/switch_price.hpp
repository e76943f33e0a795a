#pragma once

#include "control/reshard/shards.hpp"
#include "domain/restart_time.hpp"

namespace shardshift {

// What makes a job stall at one moment, whatever its layout does.
struct Interruption {
  bool relaunch = false;
  bool recovery = false;  // it has to come back from a failure or a wait
  int lost_gpus = 0;
  Seconds lost_time;  // redoing lost work, and any blackout
};

// How long a job of `gpus` stalls at one moment, by the scenario's method. It knows no future, and
// must not outlive the model.
class SwitchPrice {
 public:
  SwitchPrice(const CostModel& model, const SwitchSettings& settings, int gpus);

  // All of a stall but `transfer`.
  [[nodiscard]] Seconds min_stall(const Interruption& interruption, bool switches) const;
  // Whether the stall also has a transfer.
  [[nodiscard]] bool moves_shards(const Interruption& interruption, bool switches) const {
    return settings_.method == SwitchMethod::reshard && (switches || interruption.recovery);
  }
  // Sending each rank the shards that it lacks. Pricing it visits every rank.
  [[nodiscard]] Seconds transfer(const Layout& from, const Layout& to, int lost_gpus) const;
  // Stopping a job only to change its micro-batch, recompute or other tuning.
  [[nodiscard]] Seconds retuning() const;

  [[nodiscard]] const SwitchSettings& settings() const { return settings_; }
  [[nodiscard]] const RestartTime& restart() const { return restart_; }
  // To write one, or to read it.
  [[nodiscard]] Seconds checkpoint() const { return checkpoint_; }

 private:
  const CostModel* model_;
  SwitchSettings settings_;
  StateMap state_;
  RestartTime restart_;
  Seconds checkpoint_;
};

}  // namespace shardshift
