#include "analysis/remedies/better_batch.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/cost_models.hpp"
#include "analysis/remedies/scenario_edits.hpp"
#include "analysis/trust.hpp"
#include "domain/limits.hpp"
#include "search/recommended.hpp"

namespace shardshift {

// Under a wider tolerance each layout still takes its nearest batch, so one search tries them all.
std::optional<BetterBatch> better_batch(const Scenario& scenario, const CostModel& model,
                                        const Workload& workload, const Scored& best) {
  constexpr double max_batch_change = 0.15;
  constexpr double min_clear_gain = 0.03;
  if (!model.capabilities().fixed_batch ||
      scenario.job.training.batch_tolerance >= max_batch_change) {
    return std::nullopt;
  }
  Scenario relaxed = scenario;
  relaxed.job.training.batch_tolerance = max_batch_change;
  const auto unlocked = recommended_layout(*make_cost_model(relaxed), workload, scenario.search);
  if (!unlocked) {
    return std::nullopt;
  }
  Workload changed = workload;
  changed.batch_tokens = Count{unlocked->layout.global_batch} * workload.seq;
  const double change =
      static_cast<double>(changed.batch_tokens) / static_cast<double>(workload.batch_tokens) - 1;
  if (changed.batch_tokens > limits::batch_tokens || std::abs(change) > max_batch_change) {
    return std::nullopt;
  }
  const auto there = best_layout(model.within_margin(), changed, scenario.search);
  const double gain = there ? there->score.tokens_per_s / best.score.tokens_per_s - 1 : 0;
  if (!there || gain <= std::max(min_clear_gain, tie_band(scenario))) {
    return std::nullopt;
  }
  return BetterBatch{with_batch(scenario, workload, changed.batch_tokens), changed, *there, gain};
}

}  // namespace shardshift
