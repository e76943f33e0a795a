#pragma once

#include <span>
#include <vector>

#include "control/controller/decision.hpp"
#include "control/reshard/switch_price.hpp"

namespace shardshift {

// What a controller takes to be so of the present workload.
class Estimator {
 public:
  virtual ~Estimator() = default;

  // Sets each one's `estimate`, and its `prospect` if it can. The first is the current sharding.
  virtual void estimate(std::span<Candidate> candidates) = 0;
  // Going on from one sharding to another, or to the same.
  virtual Seconds stall(const Interruption& interruption, ShardingId from, ShardingId to) = 0;
  virtual Seconds min_switch_stall(const Interruption& interruption) = 0;
};

// An occasion to decide.
struct Moment {
  Interruption interruption;
  Seconds ran;             // since the decision before, stalls aside
  double dwell_scale = 1;  // for a client whose looks grow further apart
  Horizon horizon;
};

// Holds a sharding, keeps an eye on others, and switches by a rule. It owns no loop and knows no
// future: a client says what leads the present workload, and asks. Its clients are the simulator,
// and JobController beside a real job.
class Controller {
 public:
  static constexpr std::size_t max_candidates = 18;

  // It refers to the settings and the estimator. `candidates` are those of an earlier controller.
  Controller(OnlineRule rule, const ControllerSettings& settings, Estimator& estimator,
             std::vector<Candidate> candidates = {});

  // Watches these, and forgets the stalest of those that it met before.
  void meet(std::span<const ShardingId> leaders);

  // Takes the one that looks best, as it must where the current one cannot run. False if none can.
  bool choose_afresh(const Horizon& horizon = {});
  // True where the rule switches.
  bool decide(const Moment& moment);
  // Takes new estimates, and leaves it at that.
  void look();

  // The current sharding is first.
  [[nodiscard]] std::span<const Candidate> candidates() const { return candidates_; }
  [[nodiscard]] ShardingId current() const {
    return candidates_.empty() ? no_sharding : candidates_.front().sharding;
  }

 private:
  void adopt(const Candidate& chosen);

  OnlineRule rule_;
  const ControllerSettings* settings_;
  Estimator* estimator_;
  std::vector<Candidate> candidates_;
};

}  // namespace shardshift
