#include "packing/step_timer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "cost/transformer/step/stage_cost.hpp"
#include "cost/transformer/step/update.hpp"
#include "packing/dynamic_rules.hpp"

namespace shardshift::packing {
namespace {

Layout micro_batch_part(Layout layout) {
  layout.vpp = layout.global_batch = layout.shard_group = 1;
  layout.zero = 0;
  layout.split = {};
  return layout;
}

// Whether something in every micro-batch joins ranks that hold different documents.
bool keeps_lockstep(const Layout& layout, Packing packing, const transformer::ZeroStage& zero) {
  const int group_gpus = layout.tp * (may_regroup(packing) ? 1 : layout.cp);
  return zero.gathers_each_micro_batch || zero.reduces_each_micro_batch ||
         (layout.ep > 1 && group_gpus % (layout.ep * layout.etp) != 0) ||
         packing == Packing::hybrid;
}

}  // namespace

Seconds TimedRun::mean_step() const {
  Seconds sum;
  for (const TimedStep& step : steps) {
    sum += step.total();
  }
  return sum / static_cast<double>(steps.size());
}

StepTimer::StepTimer(const transformer::Setup& setup, const Workload& workload,
                     std::shared_ptr<Corpus> corpus)
    : setup_(&setup),
      workload_(workload),
      corpus_(std::move(corpus)),
      regroups_(why_no_regrouping(setup.job, workload.gpus, workload.packing).empty()) {}

TimedDraws& StepTimer::timed(const Layout& layout, Packing packing) {
  const Ranks ranks = Ranks::of(layout, workload_.seq, packing);
  Kept& kept = kept_[std::to_underlying(packing)][ranks.round_unit > 1 ? 1 : 0];
  if (const Layout part = micro_batch_part(layout); !kept.timed || kept.layout != part) {
    kept.layout = part;
    return kept.timed.emplace(
        packing == Packing::padded
            ? TimedDraws::padded(*setup_, workload_.seq, layout, draws())
            : TimedDraws(*setup_, workload_.seq, layout, corpus_->placed(ranks, packing)));
  }
  return *kept.timed;
}

// The mean micro-batch says how the stages compare, and a draw's slowdown scales them all.
TimedRun StepTimer::run_of(const Layout& layout, Packing packing, TimedDraws& timed) const {
  using namespace transformer;
  const Setup& setup = *setup_;
  const Grid grid = grid_of(layout, setup);
  Pipeline pipeline = pipeline_of(layout);
  const std::vector<Stage> stages = critical_stages(layout.split, pipeline, setup);
  const PartitionParameters params =
      partition_parameters(stages, timed.shard(), expert_part(layout), setup);
  const ZeroSharding sharding = zero_sharding(layout, grid, setup);
  const MicroBatchTime& mean = timed.mean();
  const double waited_layers = lap_wait_layers(layout.split, pipeline, setup.output_layers);
  const PipelineTime even = time_pipeline(slowest_stage_time(stages, waited_layers, mean), pipeline,
                                          grid, timed.shard(), timed.mean_batch(), mean, setup);
  const bool lockstep = keeps_lockstep(layout, packing, *sharding.zero);

  TimedRun run{.packing = packing, .max_rounds = timed.max_rounds()};
  run.steps.reserve(draws().size());
  std::map<int, Seconds> updates;
  for (int draw = 0; draw < draws().size(); ++draw) {
    pipeline.micro_batches = timed.rounds(draw);
    const auto [update_time, is_new] = updates.try_emplace(timed.rounds(draw));
    if (is_new) {
      Update update = update_of(sharding, params.stages[params.heaviest].params,
                                stages[params.heaviest].layers, pipeline, grid, setup);
      hide_behind(update, mean, pipeline, *sharding.zero, setup);
      update_time->second = update.total() + even.tied;
      run.optimizer = update.optimizer;
    }
    const double slowdown = timed.slowdown(draw, lockstep);
    const Seconds passes =
        pipeline_time(slowdown * even.slowest + even.transfers,
                      slowdown * mean.whole_model + layout.pp * even.transfers, pipeline);
    run.steps.push_back({.packing = packing,
                         .lockstep = lockstep,
                         .passes = passes * (1 + grid.straggler_share),
                         .update = update_time->second});
  }
  return run;
}

std::optional<TimedRun> StepTimer::run(const Layout& layout, Packing packing) {
  if (may_regroup(packing)) {
    if (!regroups_ || !layout_can_regroup(layout, workload_.seq, packing)) {
      return std::nullopt;
    }
    TimedDraws& regrouped = timed(layout, packing);
    // An all-to-all splits the heads, which are only known to divide by cp. A group can outgrow
    // that, unless cp is all the ranks or every step is the same.
    const bool stays_within_cp =
        layout.dp == 1 || (!draws().lengths_vary() && regrouped.placed()->max_group <= layout.cp);
    if (layout.cp > 1 && layout.cp_comm == CpComm::a2a && !stays_within_cp) {
      return std::nullopt;
    }
    return run_of(layout, packing, regrouped);
  }
  TimedRun run = run_of(layout, packing, timed(layout, packing));
  // A loader that balances can always keep the order of arrival where that is faster.
  if (packing == Packing::balanced) {
    const TimedRun arrival = run_of(layout, Packing::packed, timed(layout, Packing::packed));
    for (std::size_t draw = 0; draw < run.steps.size(); ++draw) {
      if (arrival.steps[draw].total() < run.steps[draw].total()) {
        run.steps[draw] = arrival.steps[draw];
        run.max_rounds = std::max(run.max_rounds, arrival.max_rounds);
      }
    }
  }
  return run;
}

Seconds StepTimer::min_sharing_time(const Layout& layout) {
  if (const Layout part = micro_batch_part(layout);
      !last_sharing_ || last_sharing_->first != part) {
    const Count tokens = tokens_per_rank(layout, workload_.seq);
    LoadTimer loads(*setup_, workload_.seq, layout);
    const Seconds alone =
        draws().step_tokens / static_cast<double>(tokens) *
        loads.time(1, static_cast<double>(tokens), draws().mean_attention).whole_model;
    if (draws().lengths_vary()) {
      loads.vary_shapes();
    }
    Seconds shared;
    for (const LoadClass& like : corpus_->by_ranks_needed(tokens)) {
      shared += like.count * like.ranks / draws().size() *
                loads.time(like.ranks, like.tokens, like.attention).whole_model;
    }
    last_sharing_ = {part,
                     std::max(shared - alone, Seconds{}) / (layout.dp * layout.cp * layout.pp)};
  }
  return last_sharing_->second;
}

// A micro-batch costs no less for each token where it is smaller, or shared by a group, and its
// cost is convex in its attention. So the ranks' time sums to at least that of full micro-batches
// of the mean attention on single ranks, and the slowest rank has at least its share of that sum.
Seconds StepTimer::min_step(const Layout& layout, Seconds optimizer) const {
  const auto tokens = static_cast<double>(tokens_per_rank(layout, workload_.seq));
  const Seconds full =
      LoadTimer(*setup_, workload_.seq, layout).time(1, tokens, draws().mean_attention).whole_model;
  const double rounds = draws().step_tokens / (tokens * layout.dp * layout.cp);
  return rounds * full / layout.pp * (1 + transformer::grid_of(layout, *setup_).straggler_share) +
         optimizer;
}

}  // namespace shardshift::packing
