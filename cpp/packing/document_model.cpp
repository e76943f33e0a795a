#include "packing/document_model.hpp"

#include <algorithm>
#include <utility>

namespace shardshift::packing {
namespace {

// The even step has full micro-batches of equal work. Its terms are scaled to the share of it that
// holds documents, and the drawn steps' extra time becomes a term of its own.
void add_unevenness(Breakdown& breakdown, Seconds even_step, double filled_share, Packing packing) {
  const Seconds step = breakdown.score.step_time;
  const double share = std::min(filled_share, step / even_step);
  for (Term<Seconds>& term : breakdown.time) {
    term.amount = share * term.amount;
    if (share != 1) {
      term.formula = "share · even";
      term.inputs = {{"share", share, ""}, {"even", term.amount.value / share, "s"}};
    }
  }
  const bool regroups = may_regroup(packing);
  breakdown.time.push_back(
      {.name = "uneven_documents",
       .label = regroups ? "context traffic and waiting on uneven documents"
                         : "waiting on uneven documents",
       .amount = std::max(step - share * even_step, Seconds{}),
       .formula = "drawn − even",
       .inputs = {{"drawn", step.value, "s"}, {"even", share * even_step.value, "s"}},
       .axis = regroups ? TrafficAxis::cp : TrafficAxis::dp});
}

// A rank sends its tokens once for each other member of its group, and the layout's own exchanges
// are those of groups of cp.
void scale_context_traffic(Breakdown& breakdown, const Layout& layout, const PlacedDraws& placed) {
  double tokens = 0;
  double sent = 0;
  for (const LoadClass& like : placed.classes) {
    tokens += like.count * like.tokens;
    sent += like.count * like.tokens * (like.ranks - 1);
  }
  for (Collective& collective : breakdown.collectives) {
    if (collective.axis == TrafficAxis::cp) {
      collective.calls *= sent / tokens / (layout.cp - 1);
    }
  }
}

}  // namespace

DocumentModel::DocumentModel(std::shared_ptr<const TransformerModel> whole,
                             std::shared_ptr<const TransformerModel> safe, Count seed)
    : DocumentModel(std::move(whole), std::make_shared<Corpora>(Corpora{.seed = seed})) {
  if (safe) {
    keep_margin(std::make_shared<DocumentModel>(DocumentModel(std::move(safe), corpora_)));
  }
}

DocumentModel DocumentModel::afresh() const {
  const DocumentModel& safe = document_model_of(within_margin());
  return {plain_, &safe == this ? nullptr : safe.plain_, corpora_->seed};
}

std::shared_ptr<Corpus> DocumentModel::corpus(const Workload& workload) const {
  constexpr std::size_t max_corpora = 16;
  const std::tuple key{workload.documents, workload.seq, workload.batch_tokens};
  if (const auto known = corpora_->drawn.find(key); known != corpora_->drawn.end()) {
    return known->second;
  }
  if (corpora_->drawn.size() >= max_corpora) {
    corpora_->drawn.erase(corpora_->drawn.begin());
  }
  auto corpus = std::make_shared<Corpus>(Draws(setup(), workload, corpora_->seed));
  return corpora_->drawn[key] = std::move(corpus);
}

DocumentScorer DocumentModel::document_scorer(const Workload& workload) const {
  return {*plain_, workload, corpus(workload)};
}

std::unique_ptr<Scorer> DocumentModel::scorer(const Workload& workload) const {
  if (workload.documents == nullptr) {
    return plain_->scorer(workload);
  }
  return std::make_unique<DocumentScorer>(*plain_, workload, corpus(workload));
}

Workload DocumentModel::evened(const Workload& workload) const {
  return workload.documents != nullptr ? even_workload(workload, corpus(workload)->draws)
                                       : workload;
}

Breakdown DocumentModel::explain(const Workload& workload, const Layout& layout) const {
  if (workload.documents == nullptr) {
    return plain_->explain(workload, layout);
  }
  const Workload even = evened(workload);
  const auto [score, run] = document_scorer(workload).outcome(layout);
  if (!run) {
    Breakdown refused = plain_->explain(even, layout);
    refused.score.fits = false;
    refused.score.tokens_per_s = 0;
    return refused;
  }
  Breakdown breakdown = plain_->explain(even, with_rounds(layout, run->max_rounds));
  LoneRanks timed{even,
                  run->packing == Packing::padded ? with_rounds(layout, run->max_rounds) : layout};
  if (may_regroup(run->packing)) {
    timed = lone_ranks(even, layout);
    scale_context_traffic(
        breakdown, layout,
        *corpus(workload)->placed(Ranks::of(layout, workload.seq, run->packing), run->packing));
  }
  Breakdown terms = plain_->explain(timed.workload, timed.layout);
  breakdown.time = std::move(terms.time);
  breakdown.score = score;
  breakdown.mfu = mfu(workload, static_cast<double>(workload.batch_tokens) / score.step_time.value);
  const double room = 1.0 * timed.layout.global_batch * timed.workload.seq;
  add_unevenness(breakdown, terms.score.step_time,
                 std::min(static_cast<double>(even.batch_tokens) / room, 1.0), run->packing);
  return breakdown;
}

// Padding is no model FLOP.
std::optional<double> DocumentModel::mfu(const Workload& workload, double tokens_per_s) const {
  Workload real = workload;
  real.packing = Packing::packed;
  return plain_->mfu(evened(real), tokens_per_s);
}

std::vector<double> DocumentModel::layer_costs(const Workload& workload) const {
  return plain_->layer_costs(evened(workload));
}

std::vector<ChunkTime> DocumentModel::chunk_times(const Workload& workload,
                                                  const Layout& layout) const {
  return plain_->chunk_times(evened(workload), layout);
}

}  // namespace shardshift::packing
