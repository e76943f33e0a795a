#include <algorithm>
#include <array>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "cost/transformer/transformer_model.hpp"
#include "search/grid_bounds.hpp"
#include "search/search.hpp"
#include "support/random_job.hpp"

using namespace shardshift;

namespace {

// Holds every layout against the bound of each depth above it. With a share above 0, each bound is
// worked on to bring it below that share of the plain one.
class BoundChecker final : public LayoutVisitor {
 public:
  BoundChecker(std::unique_ptr<Scorer> scorer, const LayoutSpace& space, double floor_share)
      : scorer_(std::move(scorer)), space_(&space), floor_share_(floor_share) {}

  bool enter(const Layout& layout, Depth depth) override {
    const double plain = scorer_->tokens_per_s_bound(layout, depth);
    const double hinted = space_->tokens_per_s_bound(*scorer_, layout, depth, floor_share_ * plain);
    bounds_[std::to_underlying(depth)] = std::min(plain, hinted);
    lowered += hinted < plain ? 1 : 0;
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
  int lowered = 0;

 private:
  std::unique_ptr<Scorer> scorer_;
  const LayoutSpace* space_;
  double floor_share_;
  std::array<double, 4> bounds_{};
};

}  // namespace

TEST_CASE("no layout is faster than a bound above it") {
  int fitting = 0;
  int lowered = 0;
  for (int seed = 0; seed < 120; ++seed) {
    testing::RandomJobs random(seed);
    Job job = random.job();
    job.training.routing_imbalance = random.one_of({1.0, 1.4});
    job.training.flash_attention = random.one_of({true, true, true, false});
    if (seed % 8 == 0) {
      job.model = *find_model(random.one_of({"deepseek-v3", "llama-4-maverick-17b-128e-instruct"}));
      job.cluster.accelerator.memory = gib(random.one_of({400, 1200}));
    }
    if (seed % 7 == 3) {
      job.cluster.gpus *= 40;
    }
    AxisLimits limits;
    if (seed % 5 == 0) {
      limits[Axis::sequence_parallel] = {0};
    }
    const Workload workload = random.workload(job);
    CAPTURE(seed, job.model.name, workload.seq, training_fields.write_changes(job.training).dump());
    const TransformerModel model(job);
    LayoutSpace space(model, workload, limits);
    BoundChecker checker(model.scorer(workload), space, random.one_of({0.0, 0.6, 0.9, 0.99, 9.0}));
    for (const Degrees& degrees : space.full_degrees()) {
      if (space.check(degrees) == Rejection::none) {
        checker.enter(space.outline(degrees), Depth::degrees);
        space.walk(degrees, checker);
      }
    }
    fitting += checker.fitting;
    lowered += checker.lowered;
  }
  CHECK(fitting > 10'000);
  CHECK(lowered > 1000);
}

TEST_CASE("no smaller dp is faster than its family's bound") {
  int fitting = 0;
  for (int seed = 0; seed < 60; ++seed) {
    testing::RandomJobs random(seed);
    Job job = random.job();
    job.cluster.gpus *= random.one_of({2, 9, 40});
    job.cluster.gpus_per_node = seed % 6 == 0 ? 72 : job.cluster.gpus_per_node;
    const Workload workload = random.workload(job);
    const TransformerModel model(job);
    const AxisLimits limits;
    const LayoutSpace space(model, workload, limits);
    const IdleDegrees idle = space.idle().value();
    const std::vector<Degrees> heads = idle.heads();
    const auto scorer = model.scorer(workload);
    GridBounds bounds(model, workload, space, *scorer);
    for (std::size_t i = 0; i < heads.size(); i += heads.size() / 5 + 1) {
      Degrees smaller = heads[i];
      for (int steps = random.one_of({0, 1, 2, 5}); steps > 0 && idle.dp_below(smaller) > 0;
           --steps) {
        smaller.dp = idle.dp_below(smaller);
      }
      AxisLimits pins;
      pins[Axis::dp] = {smaller.dp};
      pins[Axis::tp] = {smaller.tp};
      pins[Axis::pp] = {smaller.pp};
      pins[Axis::cp] = {smaller.cp};
      for (const Scored& best : search(model, workload, pins, {.top = 1}).layouts) {
        CAPTURE(seed, job.model.name, heads[i].dp, sharding_label(best.layout));
        const double rate = best.score.tokens_per_s;
        int families = 0;
        bounds.each_grid(heads[i], rate, [&](BoundedGrid grid) {
          if (grid.ep == best.layout.ep && grid.etp == best.layout.etp) {
            grid.degrees.dp =
                idle.largest_dp(heads[i].replica_gpus(), heads[i].used_gpus(), grid.dp_unit());
            REQUIRE(bounds.family_bound(grid, idle, rate) >= rate);
            ++families;
          }
        });
        REQUIRE(families == 1);
        ++fitting;
      }
    }
  }
  CHECK(fitting > 60);
}
