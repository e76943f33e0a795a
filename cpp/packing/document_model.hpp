#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "cost/transformer/transformer_model.hpp"
#include "packing/document_scorer.hpp"

namespace shardshift::packing {

// The transformer model, with a planner above it for the workloads that have documents. Their
// scores count real tokens, so a search, a plan or a simulation needs to know nothing more. It
// keeps their draws, so it is for one thread, and their documents must outlive it.
class DocumentModel final : public CostModel {
 public:
  // `safe` is the same model within the margin of memory, or null where none is kept.
  DocumentModel(std::shared_ptr<const TransformerModel> whole,
                std::shared_ptr<const TransformerModel> safe, Count seed);

  [[nodiscard]] std::unique_ptr<Scorer> scorer(const Workload& workload) const override;
  [[nodiscard]] Breakdown explain(const Workload& workload, const Layout& layout) const override;
  [[nodiscard]] std::optional<double> mfu(const Workload& workload,
                                          double tokens_per_s) const override;
  [[nodiscard]] std::vector<double> layer_costs(const Workload& workload) const override;
  [[nodiscard]] std::vector<ChunkTime> chunk_times(const Workload& workload,
                                                   const Layout& layout) const override;

  [[nodiscard]] Capabilities capabilities() const override { return plain_->capabilities(); }
  [[nodiscard]] const Job* job() const override { return plain_->job(); }
  [[nodiscard]] Bytes capacity() const override { return plain_->capacity(); }
  [[nodiscard]] int gpus_per_node() const override { return plain_->gpus_per_node(); }
  [[nodiscard]] StateSize state_size() const override { return plain_->state_size(); }
  [[nodiscard]] Link in_node_link() const override { return plain_->in_node_link(); }
  [[nodiscard]] Link inter_node_link() const override { return plain_->inter_node_link(); }

  // The same model with no draws kept, for documents that will not outlive this one.
  [[nodiscard]] DocumentModel afresh() const;

  // These two are for a workload with documents.
  [[nodiscard]] DocumentScorer document_scorer(const Workload& workload) const;
  [[nodiscard]] std::shared_ptr<Corpus> corpus(const Workload& workload) const;

  [[nodiscard]] const transformer::Setup& setup() const { return plain_->setup(); }

 private:
  struct Corpora {
    Count seed = 0;
    std::map<std::tuple<const Documents*, int, Count>, std::shared_ptr<Corpus>> drawn;
  };

  DocumentModel(std::shared_ptr<const TransformerModel> plain, std::shared_ptr<Corpora> corpora)
      : plain_(std::move(plain)), corpora_(std::move(corpora)) {}

  [[nodiscard]] Workload evened(const Workload& workload) const;

  std::shared_ptr<const TransformerModel> plain_;
  std::shared_ptr<Corpora> corpora_;
};

// `make_cost_model` must have made the model for a scenario that `has_documents`.
inline const DocumentModel& document_model_of(const CostModel& model) {
  return static_cast<const DocumentModel&>(model);  // NOLINT(*-static-cast-downcast)
}

}  // namespace shardshift::packing
