#include "packing/document_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "domain/layout/batch.hpp"
#include "packing/dynamic_rules.hpp"

namespace shardshift::packing {
namespace {

// Micro-batches that are not full are more and smaller, which shortens a pipeline's bubble. None
// is under half full on average, so the bound is that of twice the batch.
double even_bound(Scorer& even, Layout layout, Depth depth, const BoundHints& hints) {
  if (depth < Depth::micro_batch) {
    return even.hinted_bound(layout, depth, hints);
  }
  return even.tokens_per_s_bound(
      depth == Depth::stages ? with_rounds(layout, 2 * layout.micro_batches()) : layout, depth);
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
DocumentScorer::Outcome DocumentScorer::outcome_under(const Layout& layout, Packing packing) {
  Outcome outcome{.run = timer_.run(layout, packing)};
  outcome.score =
      even_scorer_->score(outcome.run ? with_rounds(layout, outcome.run->max_rounds) : layout);
  outcome.score.fits = outcome.score.fits && outcome.run;
  outcome.score.step_time = outcome.run ? outcome.run->mean_step() : Seconds{};
  outcome.score.tokens_per_s =
      outcome.score.fits ? timer_.draws().step_tokens / outcome.score.step_time.value : 0;
  return outcome;
}

DocumentScorer::Outcome DocumentScorer::outcome(const Layout& layout) {
  if (workload_.packing != Packing::best) {
    return outcome_under(layout, workload_.packing);
  }
  Outcome fixed = outcome_under(layout, Packing::balanced);
  Outcome regrouped = outcome_under(layout, Packing::dynamic);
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

double DocumentScorer::regrouped_bound(const Layout& layout, Depth depth, BoundHints hints) {
  if (!timer_.regroups() || !degrees_can_regroup(layout, workload_.packing)) {
    return 0;
  }
  const bool settled = depth >= Depth::micro_batch;
  if (settled && layout.cp > 1 && layout.cp_comm == CpComm::a2a && layout.dp > 1 &&
      timer_.draws().lengths_vary()) {
    return 0;
  }
  if (settled && !ranks_can_regroup(layout, workload_.seq)) {
    return 0;
  }
  const LoneRanks lone = lone_ranks(even_, layout);
  std::unique_ptr<Scorer>& scorer = lone_scorers_[layout.cp];
  if (!scorer) {
    scorer = model_->scorer(lone.workload);
  }
  if (Count{lone.layout.dp} * (settled ? layout.micro_batch : 1) >
      BatchRange(lone.workload, 0).most()) {
    return layout.used_gpus() * scorer->per_gpu_bound(lone.layout);
  }
  hints.ring = true;
  const double alone = even_bound(*scorer, lone.layout, depth, hints);
  if (!settled || alone == 0) {
    return alone;
  }
  // A short document may hide a little of a long one's traffic, so not all of it is counted.
  constexpr double sure_share = 0.9;
  return 1 / (1 / alone +
              sure_share * timer_.min_sharing_time(layout).value / timer_.draws().step_tokens);
}

double DocumentScorer::bound(const Layout& layout, Depth depth, BoundHints hints) {
  if (workload_.packing == Packing::padded) {
    hints.floor_tokens_per_s /= real_share_;
    const int rounds = padded_rounds(static_cast<int>(even_.batch_tokens / even_.seq),
                                     Ranks::of(layout, even_.seq, Packing::padded));
    return real_share_ * even_bound(*even_scorer_, with_rounds(layout, rounds), depth, hints);
  }
  const bool stays_fixed = !may_regroup(workload_.packing) || workload_.packing == Packing::best;
  return std::max(stays_fixed ? even_bound(*even_scorer_, layout, depth, hints) : 0,
                  may_regroup(workload_.packing) ? regrouped_bound(layout, depth, hints) : 0);
}

double DocumentScorer::tokens_per_s_bound(const Layout& layout, Depth depth) {
  return bound(layout, depth, {});
}

double DocumentScorer::hinted_bound(const Layout& layout, Depth depth, const BoundHints& hints) {
  return bound(layout, depth, hints);
}

double DocumentScorer::per_gpu_bound(const Layout& layout) {
  return real_share_ * even_scorer_->per_gpu_bound(layout);
}

}  // namespace shardshift::packing
