#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "control/learn/worlds.hpp"

namespace shardshift {

// What narrows the layouts that a job may be given, besides the scenario's `search`.
struct JobLimits {
  std::optional<Bytes> failed_at;  // as in ControllerState
  std::optional<int> saved_zero;   // the lowest ZeRO stage of its checkpoints' format

  bool operator==(const JobLimits&) const = default;
};

// Searches a workload in any world, and remembers the answers. As in a plan, only safe layouts run
// at a workload that has any. It refers to the scenario and the worlds.
class WorldSearch {
 public:
  WorldSearch(const Scenario& scenario, const Worlds& worlds);

  // Gives whether they differ from those before.
  bool limit(const JobLimits& limits);

  std::optional<Layout> best(const Workload& workload, WorldId world);
  // The best of each of the next few sets of degrees, that can load what `saved` wrote.
  const std::vector<Layout>& runners_up(const Workload& workload, WorldId world,
                                        const std::optional<Layout>& saved);
  // A sharding's best tuning. The user's own runs wherever it fits, safe or not.
  std::optional<Layout> tuned(const Workload& workload, WorldId world, const Layout& sharding,
                              bool is_users_own);
  // Whether anything would fit, if the job had no checkpoint to load.
  bool fits_afresh(const Workload& workload);

  // Keeps the cache within its limit.
  void trim();

 private:
  struct Searched {
    const CostModel* model = nullptr;  // whose capacity a layout has to fit
    std::optional<Layout> best;
    double best_tokens_per_s = 0;
    std::map<std::optional<Layout>, std::vector<Layout>> runners_up;
    std::map<std::pair<Layout, bool>, std::optional<Layout>> tunings;
  };

  const CostModel& model_in(WorldId world);
  Searched& searched(const Workload& workload, WorldId world);

  const Scenario* scenario_;
  const Worlds* worlds_;
  JobLimits limits_;
  std::optional<AxisLimits> axes_;  // empty where the checkpoints' format has no stage on offer
  std::map<WorldId, std::unique_ptr<CostModel>> models_;
  std::map<std::pair<Workload, WorldId>, Searched> searched_;
  std::size_t answers_ = 0;
};

}  // namespace shardshift
