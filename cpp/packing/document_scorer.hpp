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

  struct Outcome {
    Score score;
    std::optional<TimedRun> run;  // timed even where it does not fit
  };
  Outcome outcome(const Layout& layout);

  StepTimer& timer() { return timer_; }

 private:
  Outcome outcome_under(const Layout& layout, Packing packing);
  double bound(const Layout& layout, Depth depth, BoundHints hints);
  double regrouped_bound(const Layout& layout, Depth depth, BoundHints hints);

  const TransformerModel* model_;
  Workload workload_;
  StepTimer timer_;
  Workload even_;
  double real_share_;  // of the even workload's tokens
  std::unique_ptr<Scorer> even_scorer_;
  std::map<int, std::unique_ptr<Scorer>> lone_scorers_;  // by cp
};

// A layout with the batch that has this many micro-batches.
Layout with_rounds(Layout layout, int rounds);

}  // namespace shardshift::packing
