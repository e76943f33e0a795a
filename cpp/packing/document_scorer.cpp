#include "packing/document_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "domain/layout/batch.hpp"
#include "packing/dynamic_rules.hpp"

namespace shardshift::packing {
namespace {

// Keeps the micro-batch sizes that `ranks_can_regroup` may accept.
BoundHints regrouped_hints(BoundHints hints, const Layout& layout) {
  hints.ring = true;
  const auto end = std::ranges::upper_bound(hints.micro_batches, max_regrouped_micro_batch);
  if (layout.cp > 1 && end != hints.micro_batches.begin()) {
    hints.micro_batches = {hints.micro_batches.begin(), end};
  }
  return hints;
}

}  // namespace

Layout with_rounds(Layout layout, int rounds) {
  const Count unit = Count{layout.dp} * layout.micro_batch;
  layout.global_batch = static_cast<int>(std::min(Count{rounds}, (Count{1} << 30) / unit) * unit);
  return layout;
}

Workload even_workload(const Workload& workload, const Draws& draws) {
  Workload even = workload;
  if (workload.packing == Packing::padded) {
    even.batch_tokens = static_cast<Count>(std::ceil(draws.documents_per_step())) * workload.seq;
  } else {
    even.document_length = draws.even_length;
  }
  return even;
}

LoneRanks lone_ranks(const Workload& even, const Layout& layout) {
  LoneRanks lone{even, layout};
  lone.workload.seq = (even.seq + layout.cp - 1) / layout.cp;
  lone.layout.dp *= layout.cp;
  lone.layout.cp = 1;
  lone.layout.cp_comm = CpComm::ring;
  lone.layout = with_rounds(lone.layout, std::max(layout.micro_batches(), 1));
  return lone;
}

DocumentScorer::DocumentScorer(const TransformerModel& model, const Workload& workload,
                               std::shared_ptr<Corpus> corpus)
    : model_(&model),
      workload_(workload),
      timer_(model.setup(), workload, std::move(corpus)),
      even_(even_workload(workload, timer_.draws())),
      real_share_(workload.packing == Packing::padded
                      ? timer_.draws().step_tokens / timer_.draws().documents_per_step() /
                            workload.seq
                      : 1),
      even_scorer_(model.scorer(even_)) {}

// Memory is that of full micro-batches, with as many in flight as any draw has.
DocumentScorer::ScoredRun DocumentScorer::outcome_under(const Layout& layout, Packing packing) {
  ScoredRun outcome{.run = timer_.run(layout, packing)};
  outcome.score =
      even_scorer_->score(outcome.run ? with_rounds(layout, outcome.run->max_rounds) : layout);
  outcome.score.fits = outcome.score.fits && outcome.run;
  outcome.score.step_time = outcome.run ? outcome.run->mean_step() : Seconds{};
  outcome.score.tokens_per_s =
      outcome.score.fits ? timer_.draws().step_tokens / outcome.score.step_time.value : 0;
  return outcome;
}

DocumentScorer::ScoredRun DocumentScorer::outcome(const Layout& layout) {
  if (workload_.packing != Packing::best) {
    return outcome_under(layout, workload_.packing);
  }
  ScoredRun fixed = outcome_under(layout, Packing::balanced);
  ScoredRun regrouped = outcome_under(layout, Packing::dynamic);
  constexpr double rounding = 1 + 1e-12;
  return std::move(regrouped.score.tokens_per_s > fixed.score.tokens_per_s * rounding ? regrouped
                                                                                      : fixed);
}

// A step has no fewer micro-batches than its tokens fill, so what does not fit with those is not
// placed.
Score DocumentScorer::score(const Layout& layout) {
  const Score even = even_scorer_->score(layout);
  return even.fits ? outcome(layout).score : even;
}

void DocumentScorer::score_all(const Layout& layout, const Variants& variants,
                               std::vector<Score>& scores) {
  even_scorer_->score_all(layout, variants, scores);
  for (std::size_t index = 0; index < variants.size(); ++index) {
    if (scores[index].fits) {
      scores[index] = outcome(variants.applied_to(layout, index)).score;
    }
  }
}

// Real micro-batches are not full, so there are more of them, which shortens a pipeline's bubble.
// The bound takes each to be short by one document, and at least half full.
double DocumentScorer::even_bound(Scorer& even, const Layout& layout, Depth depth,
                                  const BoundHints& hints) const {
  if (depth < Depth::stages || workload_.packing == Packing::padded) {
    return even.hinted_bound(layout, depth, hints);
  }
  const double room = 1.0 * layout.micro_batch * workload_.seq;
  const double fill = std::max(1 - timer_.draws().even_length / room, 0.5);
  const int rounds = round_up(static_cast<int>(std::ceil(layout.micro_batches() / fill)),
                              layout.interleaves() ? layout.pp : 1);
  return even.hinted_bound(with_rounds(layout, rounds), depth, hints);
}

Scorer& DocumentScorer::lone_scorer(const LoneRanks& lone) {
  std::unique_ptr<Scorer>& scorer = lone_scorers_[lone.workload.seq];
  if (!scorer) {
    scorer = model_->scorer(lone.workload);
  }
  return *scorer;
}

double DocumentScorer::regrouped_bound(const Layout& layout, Depth depth, const BoundHints& hints) {
  if (!regroups() || !degrees_can_regroup(layout, workload_.packing)) {
    return 0;
  }
  const bool settled = depth >= Depth::micro_batch;
  const bool may_outgrow_heads = layout.cp > 1 && layout.cp_comm == CpComm::a2a && layout.dp > 1 &&
                                 timer_.draws().lengths_vary();
  if (settled && (may_outgrow_heads || !ranks_can_regroup(layout, workload_.seq))) {
    return 0;
  }
  const LoneRanks lone = lone_ranks(even_, layout);
  Scorer& scorer = lone_scorer(lone);
  if (Count{lone.layout.dp} * (settled ? layout.micro_batch : 1) >
      BatchRange(lone.workload, 0).most()) {
    return layout.used_gpus() * scorer.per_gpu_bound(lone.layout);
  }
  const double alone = even_bound(scorer, lone.layout, depth, regrouped_hints(hints, layout));
  if (!settled || alone == 0 || alone < hints.floor_tokens_per_s) {
    return alone;
  }
  // A short document may hide a little of a long one's traffic, so not all of it is counted.
  constexpr double sure_share = 0.9;
  return 1 / (1 / alone +
              sure_share * timer_.min_sharing_time(layout).value / timer_.draws().step_tokens);
}

BoundHints DocumentScorer::even_hints(BoundHints hints) const {
  hints.floor_tokens_per_s /= real_share_;
  return hints;
}

double DocumentScorer::hinted_bound(const Layout& layout, Depth depth, const BoundHints& hints) {
  const Layout batched =
      workload_.packing == Packing::padded && depth >= Depth::stages
          ? with_rounds(layout, padded_rounds(static_cast<int>(even_.batch_tokens / even_.seq),
                                              Ranks::of(layout, even_.seq, Packing::padded)))
          : layout;
  const double fixed =
      stays_fixed() ? real_share_ * even_bound(*even_scorer_, batched, depth, even_hints(hints))
                    : 0;
  return std::max(fixed, regrouped_bound(layout, depth, hints));
}

double DocumentScorer::tokens_per_s_bound(const Layout& layout, Depth depth) {
  return hinted_bound(layout, depth, {});
}

double DocumentScorer::per_gpu_bound(const Layout& layout) {
  return real_share_ * even_scorer_->per_gpu_bound(layout);
}

double DocumentScorer::per_gpu_bound_of_grid(const Layout& layout, const BoundHints& hints) {
  const double fixed =
      stays_fixed() ? real_share_ * even_scorer_->per_gpu_bound_of_grid(layout, even_hints(hints))
                    : 0;
  if (!regroups()) {
    return fixed;
  }
  const LoneRanks lone = lone_ranks(even_, layout);
  return std::max(
      fixed, lone_scorer(lone).per_gpu_bound_of_grid(lone.layout, regrouped_hints(hints, layout)));
}

MicroBatchRange DocumentScorer::micro_batches_that_reach_floor(const Layout& layout,
                                                               const BoundHints& hints) {
  return regroups() ? MicroBatchRange{}
                    : even_scorer_->micro_batches_that_reach_floor(layout, even_hints(hints));
}

}  // namespace shardshift::packing
