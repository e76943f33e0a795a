#include <array>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "cost/transformer/transformer_model.hpp"
#include "search/layout_space.hpp"
#include "support/random_job.hpp"

using namespace shardshift;

namespace {

// Holds every layout against the bound of each depth above it.
class BoundChecker final : public LayoutVisitor {
 public:
  explicit BoundChecker(std::unique_ptr<Scorer> scorer) : scorer_(std::move(scorer)) {}

  bool enter(const Layout& layout, Depth depth) override {
    bounds_[std::to_underlying(depth)] = scorer_->tokens_per_s_bound(layout, depth);
    return true;
  }

  void visit(const Layout& layout) override {
    const Score score = scorer_->score(layout);
    fitting += score.fits ? 1 : 0;
    for (std::size_t depth = 0; depth < bounds_.size(); ++depth) {
      if (!(score.tokens_per_s <= bounds_[depth])) {
        FAIL(sharding_label(layout)
             << ", micro-batch " << layout.micro_batch << ": " << score.tokens_per_s << " passes "
             << bounds_[depth] << " at depth " << depth);
      }
    }
  }

  int fitting = 0;

 private:
  std::unique_ptr<Scorer> scorer_;
  std::array<double, 4> bounds_{};
};

}  // namespace

TEST_CASE("no layout is faster than a bound above it") {
  int fitting = 0;
  for (int seed = 0; seed < 120; ++seed) {
    testing::RandomJobs random(seed);
    Job job = random.job();
    job.training.routing_imbalance = random.one_of({1.0, 1.4});
    job.training.flash_attention = random.one_of({true, true, true, false});
    if (seed % 8 == 0) {
      job.model = *find_model("deepseek-v3");
      job.cluster.accelerator.memory = gib(random.one_of({400, 1200}));
    }
    AxisLimits limits;
    if (seed % 5 == 0) {
      limits[Axis::sequence_parallel] = {0};
    }
    const Workload workload = random.workload(job);
    CAPTURE(seed, job.model.name, workload.seq);
    const TransformerModel model(job);
    LayoutSpace space(model, workload, limits);
    BoundChecker checker(model.scorer(workload));
    for (const Degrees& degrees : space.full_degrees()) {
      if (space.check(degrees) == Rejection::none) {
        checker.enter(space.outline(degrees), Depth::degrees);
        space.walk(degrees, checker);
      }
    }
    fitting += checker.fitting;
  }
  CHECK(fitting > 10'000);
}
