#include "packing/comparison.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "packing/picture.hpp"
#include "search/search.hpp"
#include "support/random_job.hpp"

namespace shardshift::packing {
namespace {

using Catch::Approx;

DocumentModel model_of(const Job& job, Count seed = 1) {
  return {std::make_shared<TransformerModel>(job), nullptr, seed};
}

Job llama_on(int gpus) {
  Job job{.model = *find_model("llama-3.1-8b")};
  job.cluster.accelerator = *find_accelerator("h100-sxm");
  job.cluster.gpus = gpus;
  return job;
}

bool overlap(const PictureBlock& a, const PictureBlock& b) {
  return a.row < b.row + b.rows && b.row < a.row + a.rows &&
         std::min(a.end, b.end) - std::max(a.start, b.start) > Seconds{1e-9};
}

void check_picture(const DocumentModel& model, const Strategy& strategy) {
  const Layout& layout = strategy.scored->layout;
  StepTimer timer(model.setup(), strategy.workload, model.corpus(strategy.workload));
  const std::vector<StepTimeline> timelines = timelines_of(timer, layout, *strategy.run);
  const TimeShares shares = shares_of(timelines);
  CHECK(shares.work + shares.padding + shares.traffic + shares.idle + shares.update == Approx(1));

  const TimedStep& timed = strategy.run->steps.front();
  const DrawnStep& step = timer.draws().steps.front();
  const std::vector<PictureBlock> blocks =
      blocks_of(timelines.front(), step,
                place(step, Ranks::of(layout, timer.seq(), timed.packing), timed.packing),
                round_scale(timed.total()));
  Count tokens = 0;
  bool apart = true;
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    tokens += block->tokens;
    apart = apart && std::none_of(blocks.begin(), block, [&](const PictureBlock& other) {
              return overlap(*block, other);
            });
  }
  CHECK(apart);
  CHECK(tokens == strategy.workload.batch_tokens);
  CHECK(blocks.back().end == timed.total());
}

TEST_CASE("on random jobs nothing beats the bound or passes its memory, and the parts add up") {
  testing::RandomJobs random(7);
  int dynamic_runs = 0;
  for (int trial = 0; trial < 24; ++trial) {
    Job job = random.job();
    job.cluster.gpus = random.one_of({4, 8, 12});
    if (trial % 2 == 0) {
      job.model = *find_model(random.one_of({"qwen3-0.6b", "llama-3.1-8b"}));
      job.training = {};
    }
    const Documents documents{.median = random.one_of({2000, 8000}),
                              .sigma = random.one_of({0.3, 1.5})};
    const Workload workload{.seq = random.one_of({4096, 10'000, 32'768}),
                            .gpus = job.cluster.gpus,
                            .batch_tokens = random.one_of({30'000, 65'536}),
                            .packing = trial % 8 == 0 ? Packing::hybrid : Packing::best,
                            .documents = &documents};
    AxisLimits limits;
    limits[Axis::pp] = {random.one_of({1, 1, 2})};
    limits[Axis::tp] = {random.one_of({1, 2})};
    limits[Axis::micro_batch] = {1};
    const DocumentModel model = model_of(job, trial);
    const PackingComparison comparison = compare_packings(model, workload, limits);
    for (const Strategy& strategy : comparison.strategies) {
      if (!strategy.run) {
        continue;
      }
      CAPTURE(trial, strategy.workload.packing);
      const auto& [layout, score] = *strategy.scored;
      CHECK(score.tokens_per_s <= comparison.bound_tokens_per_s);
      CHECK(score.required_memory <= model.capacity());
      Seconds terms;
      for (const Term<Seconds>& term : model.explain(strategy.workload, layout).time) {
        terms += term.amount;
      }
      CHECK(terms.value == Approx(score.step_time.value).epsilon(1e-9));
      check_picture(model, strategy);
    }
    if (const auto evened = gain_of(comparison[Packing::balanced], comparison[Packing::packed])) {
      CHECK(evened->expected >= 1 - 1e-9);
    }
    dynamic_runs += comparison[Packing::dynamic].run ? 1 : 0;
  }
  CHECK(dynamic_runs >= 6);
}

TEST_CASE("pruning keeps the best layout of each packing") {
  const Documents documents{.median = 6000, .sigma = 1.2};
  const DocumentModel model = model_of(llama_on(8));
  AxisLimits limits;
  limits[Axis::zero] = {1};
  limits[Axis::vpp] = {1, 4};
  limits[Axis::micro_batch] = {1, 3};
  limits[Axis::recompute] = {std::to_underlying(Recompute::none)};
  for (const Packing packing : {Packing::padded, Packing::packed, Packing::best}) {
    const Workload workload{32'768, 8, 131'072, 0, packing, &documents};
    CHECK(best_layout(model, workload, limits)->layout ==
          search(model, workload, limits, {.top = 1, .exhaustive = true}).layouts.front().layout);
  }
}

TEST_CASE("equal lengths give the plain plan's speed") {
  struct Case {
    const char* model;
    int seq;
    int length;
    int pp;
  };
  for (const auto [name, seq, length, pp] :
       {Case{"llama-3.1-8b", 65'536, 65'536, 1}, Case{"llama-3.1-8b", 32'768, 32'768, 4},
        Case{"qwen3-30b-a3b", 16'384, 16'384, 1}, Case{"llama-3.1-8b", 16'384, 8192, 1}}) {
    Job job = llama_on(16);
    job.model = *find_model(name);
    job.training.batch_tolerance = 0;
    const DocumentModel model = model_of(job);
    AxisLimits limits;
    limits[Axis::pp] = {pp};
    limits[Axis::zero] = {1};
    limits[Axis::micro_batch] = {1};
    const Workload whole{seq, 16, 8 * Count{seq}, length < seq ? length : 0};
    const Scored plain = *best_layout(model, whole, limits);
    const Documents documents{.lengths = {length}};
    for (const Packing packing : compared_packings) {
      if (length == seq || packing == Packing::packed || packing == Packing::balanced) {
        CAPTURE(name, seq, packing);
        const Workload mixed{seq, 16, whole.batch_tokens, 0, packing, &documents};
        CHECK(model.scorer(mixed)->score(plain.layout).tokens_per_s ==
              Approx(plain.score.tokens_per_s).epsilon(1e-9));
      }
    }
  }
}

// Every way to give each document a round and an aligned group of four ranks.
class EveryPlacement {
 public:
  EveryPlacement(const DrawnStep& step, LoadTimer& timer, Count rank_tokens)
      : step_(&step), timer_(&timer), rank_tokens_(static_cast<double>(rank_tokens)) {
    for (int round = 0; round < 3; ++round) {
      for (int ranks = 1; ranks <= 4; ranks *= 2) {
        for (int first = 0; first < 4; first += ranks) {
          slots_.push_back({{first, ranks, round}});
        }
      }
    }
  }

  Seconds fastest(int document = 0) {
    if (document == step_->size()) {
      return time();
    }
    Seconds best{std::numeric_limits<double>::infinity()};
    for (Slot& slot : slots_) {
      const Slot before = slot;
      slot.tokens += step_->lengths[document];
      slot.attention += step_->attention[document];
      if (slot.tokens <= rank_tokens_ * slot.ranks && !clashes(slot)) {
        best = std::min(best, fastest(document + 1));
      }
      slot = before;
    }
    return best;
  }

 private:
  struct Slot : Load {
    double tokens = 0;
    double attention = 0;
  };

  [[nodiscard]] bool clashes(const Slot& slot) const {
    return std::ranges::any_of(slots_, [&](const Slot& other) {
      return &other != &slot && other.tokens > 0 && other.round == slot.round &&
             other.first_rank < slot.first_rank + slot.ranks &&
             slot.first_rank < other.first_rank + other.ranks;
    });
  }

  Seconds time() {
    std::array<Seconds, 4> clocks{};
    for (const Slot& slot : slots_) {
      if (slot.tokens > 0) {
        const auto own = std::span(clocks).subspan(slot.first_rank, slot.ranks);
        const std::array attention{slot.attention / slot.tokens};
        std::ranges::fill(own, std::ranges::max(own) +
                                   timer_->time(slot.ranks, slot.tokens, attention).whole_model);
      }
    }
    return std::ranges::max(clocks);
  }

  const DrawnStep* step_;
  LoadTimer* timer_;
  double rank_tokens_;
  std::vector<Slot> slots_;
};

TEST_CASE("by brute force, no placement of a small step beats the bound, and the best comes near") {
  const TransformerModel model(llama_on(4));
  const Documents documents{.median = 9000, .sigma = 0.9};
  const Workload workload{32'768, 4, 40'000, 0, Packing::dynamic, &documents};
  const Layout layout{.cp = 4};
  const Draws all(model.setup(), workload, 3);
  int tried = 0;
  for (const DrawnStep& step : all.steps) {
    if (step.size() < 2 || step.size() > 3 || ++tried > 6) {
      continue;
    }
    Draws one = all;
    one.steps = {step};
    one.mean_attention = {std::reduce(step.attention.begin(), step.attention.end()) / 40'000};
    const Seconds bound =
        StepTimer(model.setup(), workload, std::make_shared<Corpus>(std::move(one)))
            .min_step(layout, {});
    LoadTimer timer(model.setup(), workload.seq, layout);
    const Seconds fastest = EveryPlacement(step, timer, 8192).fastest();
    CHECK(bound <= fastest);
    CHECK(fastest < 1.25 * bound);
  }
  CHECK(tried >= 6);
}

}  // namespace
}  // namespace shardshift::packing
