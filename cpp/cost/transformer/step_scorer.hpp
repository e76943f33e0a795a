#pragma once

#include <array>
#include <optional>
#include <tuple>

#include "cost/cost_model.hpp"
#include "cost/transformer/memo.hpp"
#include "cost/transformer/step.hpp"
#include "domain/batch.hpp"

namespace shardshift::transformer {

// Every part of a step but its update, for the layout that was last asked about.
struct StepParts {
  ModelShard shard;
  Grid grid;
  MicroBatch batch;
  MicroBatchMemory memory;
  MicroBatchTime time;
  Schedule schedule;
  Stages stages;
  std::array<StageLoad, most_critical_stages> loads;
  int heaviest = 0;  // of `stages`, by parameters
  PipelineTime pipeline;
};

// A whole step, timed whether or not it fits.
struct Step {
  StepParts parts;
  Sharding sharding;
  Update update;
  int fullest = 0;  // of `parts.stages`
  Score score;
};

class StepScorer final : public Scorer {
 public:
  StepScorer(const Setup& setup, const Workload& workload);

  Score score(const Layout& layout) override;
  double tokens_per_s_bound(const Layout& layout, Depth depth) override;

  Step step(const Layout& layout);

 private:
  // Each brings the parts of its depth up to date, and those before it.
  void settle_degrees(const Layout& layout);
  void settle_kernels(const Layout& layout);
  void settle_stages(const Layout& layout);
  // Times are worked out only once a layout fits.
  void time_micro_batch();
  void time_stages();

  const Sharding& current_sharding(const Layout& layout);
  [[nodiscard]] Update update(const Layout& layout, const Sharding& sharding) const;
  [[nodiscard]] Score untimed_score(const Sharding& sharding) const;
  void add_time(Score& score, const Layout& layout, Seconds update_time) const;

  const Setup* setup_;
  Workload workload_;
  BatchRange batches_;
  Layout settled_;
  StepParts parts_;
  // Tuples compare inline, where arrays would call memcmp in WASM.
  Memo<std::tuple<int, int, int, int>, Stages, 64> stages_;
  Memo<std::tuple<int, int, int, int, int, int, int>, Sharding, 64> shardings_;
  bool kernels_settled_ = false;
  bool stages_settled_ = false;
  bool micro_batch_timed_ = false;
  bool stages_timed_ = false;
};

}  // namespace shardshift::transformer
