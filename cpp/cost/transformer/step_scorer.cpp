#include "cost/transformer/step_scorer.hpp"

#include "cost/transformer/bounds.hpp"

namespace shardshift::transformer {

StepScorer::StepScorer(const Setup& setup, const Workload& workload)
    : setup_(&setup),
      workload_(workload),
      batches_(workload, setup.job.training.batch_tolerance),
      settled_{.tp = 0} {}

void StepScorer::settle_degrees(const Layout& layout) {
  if (layout.tp == settled_.tp && layout.dp == settled_.dp && layout.pp == settled_.pp &&
      layout.cp == settled_.cp) {
    return;
  }
  if (layout.tp != settled_.tp) {
    parts_.shard = shard_model(*setup_, workload_, layout.tp);
  }
  parts_.grid = grid_of(layout, *setup_);
  settled_ = layout;
  kernels_settled_ = false;
}

void StepScorer::settle_kernels(const Layout& layout) {
  settle_degrees(layout);
  if (kernels_settled_ && layout.micro_batch == settled_.micro_batch &&
      layout.recompute == settled_.recompute && layout.ep == settled_.ep &&
      layout.etp == settled_.etp && layout.sequence_parallel == settled_.sequence_parallel &&
      layout.cp_comm == settled_.cp_comm) {
    return;
  }
  parts_.batch = micro_batch_of(layout, workload_.seq, parts_.grid, *setup_);
  parts_.memory = micro_batch_memory(parts_.shard, parts_.batch, *setup_);
  settled_ = layout;
  kernels_settled_ = true;
  stages_settled_ = micro_batch_timed_ = false;
}

void StepScorer::settle_stages(const Layout& layout) {
  settle_kernels(layout);
  if (stages_settled_ && layout.vpp == settled_.vpp && layout.split == settled_.split &&
      layout.global_batch == settled_.global_batch) {
    return;
  }
  parts_.schedule = schedule_of(layout);
  const StageSplit& split = layout.split;
  const Stages& stages =
      stages_.get(7 * layout.vpp + split.last, {layout.pp, layout.vpp, split.first, split.last},
                  [&] { return critical_stages(split, parts_.schedule, setup_->leading_layers); });
  // Whole structs are not copied here: in WASM a large copy is a call out of the module.
  parts_.stages.count = stages.count;
  parts_.heaviest = 0;
  for (int i = 0; i < stages.count; ++i) {
    parts_.stages.candidates[i] = stages.candidates[i];
    count_in_flight(parts_.stages.candidates[i], split, parts_.schedule);
    parts_.loads[i] =
        stage_load(parts_.stages.candidates[i], parts_.shard, parts_.batch, parts_.memory, *setup_);
    if (parts_.loads[i].params.total() > parts_.loads[parts_.heaviest].params.total()) {
      parts_.heaviest = i;
    }
  }
  settled_.vpp = layout.vpp;
  settled_.split = layout.split;
  settled_.global_batch = layout.global_batch;
  stages_settled_ = true;
  stages_timed_ = false;
}

void StepScorer::time_micro_batch() {
  if (!micro_batch_timed_) {
    parts_.time = micro_batch_time(parts_.shard, parts_.batch, settled_.pp, *setup_);
    micro_batch_timed_ = true;
  }
}

void StepScorer::time_stages() {
  if (stages_timed_) {
    return;
  }
  time_micro_batch();
  Seconds slowest;
  for (const Stage& stage : parts_.stages) {
    slowest = std::max(slowest, stage_time(stage, parts_.time));
  }
  slowest += lap_wait_layers(settled_.split, parts_.schedule, setup_->output_layers) *
             parts_.time.body.total();
  parts_.pipeline = time_pipeline(slowest, parts_.schedule, parts_.grid, parts_.shard, parts_.batch,
                                  parts_.time, *setup_);
  stages_timed_ = true;
}

inline const Sharding& StepScorer::current_sharding(const Layout& layout) {
  // A prime spreads the groups, which are mostly powers of two, over the slots.
  return shardings_.get(4 * (layout.shard_group % 13) + layout.zero,
                        {layout.zero, layout.shard_group, layout.dp * layout.cp, layout.tp,
                         layout.pp, layout.ep, layout.etp},
                        [&] { return sharding_for(layout, parts_.grid, *setup_); });
}

[[gnu::always_inline]] inline Update StepScorer::update(const Layout& layout,
                                                        const Sharding& sharding) const {
  return update_of(sharding, parts_.loads[parts_.heaviest].params,
                   parts_.stages.candidates[parts_.heaviest].layers(),
                   parts_.time.whole_model_compute / layout.pp, parts_.schedule, *setup_);
}

inline Score StepScorer::untimed_score(const Sharding& sharding) const {
  Allocated fullest;
  for (int i = 0; i < parts_.stages.count; ++i) {
    const Allocated allocated = stage_memory(parts_.loads[i], parts_.memory, sharding);
    fullest = allocated.total() > fullest.total() ? allocated : fullest;
  }
  Score score{.peak_memory = fullest.total(), .required_memory = required_memory(fullest, *setup_)};
  score.fits = score.required_memory <= setup_->job.cluster.accelerator.memory;
  return score;
}

inline void StepScorer::add_time(Score& score, const Layout& layout, Seconds update_time) const {
  score.step_time = parts_.pipeline.total + update_time;
  const double tokens = static_cast<double>(layout.global_batch) * workload_.seq;
  score.tokens_per_s = score.fits ? tokens / score.step_time.value : 0;
}

Score StepScorer::score(const Layout& layout) {
  settle_stages(layout);
  const Sharding& sharding = current_sharding(layout);
  Score score = untimed_score(sharding);
  if (score.fits) {
    time_stages();
    add_time(score, layout, update(layout, sharding).total());
  }
  return score;
}

Step StepScorer::step(const Layout& layout) {
  settle_stages(layout);
  time_stages();
  Step step{.parts = parts_, .sharding = current_sharding(layout)};
  step.update = update(layout, step.sharding);
  step.score = untimed_score(step.sharding);
  add_time(step.score, layout, step.update.total());
  while (stage_memory(parts_.loads[step.fullest], parts_.memory, step.sharding).total() <
         step.score.peak_memory) {
    ++step.fullest;
  }
  return step;
}

double StepScorer::tokens_per_s_bound(const Layout& layout, Depth depth) {
  const Bounds bounds(*setup_, workload_, batches_, layout, parts_.shard, parts_.grid);
  if (depth == Depth::stages) {
    settle_stages(layout);
    time_stages();
    return bounds.given_stages(parts_.pipeline);
  }
  if (depth == Depth::kernels) {
    settle_kernels(layout);
    if (bounds.most_that_fit(parts_.batch, layout.micro_batch, parts_.memory.leading.kept,
                             parts_.memory.body.kept) < 1) {
      return 0;
    }
    time_micro_batch();
    return bounds.given_kernels(parts_.batch, parts_.time);
  }
  settle_degrees(layout);
  return depth == Depth::experts ? bounds.given_experts() : bounds.given_degrees();
}

}  // namespace shardshift::transformer
