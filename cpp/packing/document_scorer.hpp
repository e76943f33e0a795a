#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "cost/transformer/transformer_model.hpp"
#include "packing/step_timer.hpp"

namespace shardshift::packing {

// The workload as the cost model can score it in closed form: every micro-batch is full, and has
// the draws' mean attention. Under `padded`, every document is a whole sequence.
Workload even_workload(const Workload& workload, const Draws& draws);

// The same for a layout whose ranks regroup, where at best each works alone on its own tokens.
struct LoneRanks {
  Workload workload;
  Layout layout;
};
LoneRanks lone_ranks(const Workload& even, const Layout& layout);

// Scores a layout on the draws. Its bounds are those of the even workload, which no placement
// passes, so only the layouts that come near the best are ever placed.
class DocumentScorer final : public Scorer {
 public:
  DocumentScorer(const TransformerModel& model, const Workload& workload,
                 std::shared_ptr<Corpus> corpus);

  Score score(const Layout& layout) override;
  void score_all(const Layout& layout, const Variants& variants,
                 std::vector<Score>& scores) override;
  double tokens_per_s_bound(const Layout& layout, Depth depth) override;
  double hinted_bound(const Layout& layout, Depth depth, const BoundHints& hints) override;
  double per_gpu_bound(const Layout& layout) override;
  double per_gpu_bound_of_grid(const Layout& layout, const BoundHints& hints) override;
  MicroBatchRange micro_batches_that_reach_floor(const Layout& layout,
                                                 const BoundHints& hints) override;

  struct ScoredRun {
    Score score;
    std::optional<TimedRun> run;  // timed even where it does not fit
  };
  ScoredRun outcome(const Layout& layout);

 private:
  ScoredRun outcome_under(const Layout& layout, Packing packing);

  // Whether it scores fixed groups, and whether it scores ranks that regroup. `best` does both.
  [[nodiscard]] bool stays_fixed() const {
    return !may_regroup(workload_.packing) || workload_.packing == Packing::best;
  }
  [[nodiscard]] bool regroups() const {
    return may_regroup(workload_.packing) && timer_.regroups();
  }

  [[nodiscard]] BoundHints even_hints(BoundHints hints) const;
  double even_bound(Scorer& even, const Layout& layout, Depth depth, const BoundHints& hints) const;
  double regrouped_bound(const Layout& layout, Depth depth, const BoundHints& hints);
  Scorer& lone_scorer(const LoneRanks& lone);

  const TransformerModel* model_;
  Workload workload_;
  StepTimer timer_;
  Workload even_;
  double real_share_;  // of the even workload's tokens
  std::unique_ptr<Scorer> even_scorer_;
  std::map<int, std::unique_ptr<Scorer>> lone_scorers_;  // by a rank's sequence
};

// A layout with the batch that has this many micro-batches.
Layout with_rounds(Layout layout, int rounds);

}  // namespace shardshift::packing
