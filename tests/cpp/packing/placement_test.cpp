#include "packing/placement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "domain/length_sampler.hpp"
#include "support/random_job.hpp"

namespace shardshift::packing {
namespace {

DrawnStep step_of(std::vector<int> lengths) {
  DrawnStep step{.lengths = std::move(lengths)};
  step.longest_first.resize(step.lengths.size());
  std::ranges::generate(step.longest_first, [index = 0]() mutable { return index++; });
  std::ranges::stable_sort(step.longest_first, {}, [&](int index) { return -step.lengths[index]; });
  for (const int length : step.lengths) {
    step.work.push_back(length * (1 + length / 4096.0));
  }
  return step;
}

std::vector<int> drawn_lengths(const Documents& documents, int count, Count seed, int longest) {
  const LengthSampler sampler(documents);
  Random random(seed, RandomStream::documents);
  std::vector<int> lengths(count);
  std::ranges::generate(
      lengths, [&] { return static_cast<int>(std::min<double>(sampler.draw(random), longest)); });
  return lengths;
}

// Whether every load lies on aligned ranks that no other load of its round has, and fits on them.
bool is_sound(const DrawnStep& step, const Ranks& ranks, const Placement& placement) {
  std::vector<Count> tokens(placement.loads.size());
  for (int document = 0; document < step.size(); ++document) {
    tokens.at(placement.load_of.at(document)) += step.lengths[document];
  }
  std::map<std::pair<int, int>, int> holders;
  bool sound = placement.rounds % ranks.round_unit == 0 &&
               std::ranges::is_sorted(placement.loads, {}, &Load::wave);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Load& load = placement.loads[index];
    const bool regroups = ranks.group == 0;
    sound = sound && tokens[index] <= ranks.tokens * (regroups ? load.ranks : 1) &&
            (regroups ? std::has_single_bit(static_cast<unsigned>(load.ranks))
                      : load.ranks == ranks.group) &&
            load.first_rank % load.ranks == 0 && load.first_rank + load.ranks <= ranks.count &&
            load.round < placement.rounds;
    for (int rank = 0; rank < load.ranks; ++rank) {
      sound = sound && ++holders[{load.round, load.first_rank + rank}] == 1;
    }
  }
  return sound;
}

std::vector<std::pair<int, int>> ranks_and_rounds(const Placement& placement) {
  std::vector<std::pair<int, int>> all;
  all.reserve(placement.load_of.size());
  for (const int load : placement.load_of) {
    all.emplace_back(placement.loads[load].ranks, placement.loads[load].round);
  }
  return all;
}

TEST_CASE("each document is placed once, and no rank holds more than its tokens") {
  testing::RandomJobs random(18);
  constexpr int seq = 8192;
  for (int trial = 0; trial < 150; ++trial) {
    const Documents documents{.median = random.one_of({50, 900, 5000, 8192}),
                              .sigma = random.one_of({0.0, 0.5, 1.5, 3.0})};
    const DrawnStep step =
        step_of(drawn_lengths(documents, random.one_of({1, 2, 7, 40, 200}), trial, seq));
    const int pp = random.one_of({1, 1, 3, 4});
    const Layout layout{.dp = random.one_of({1, 2, 3, 8}),
                        .pp = pp,
                        .cp = random.one_of({2, 4, 8}),
                        .vpp = pp > 1 ? random.one_of({1, 2}) : 1,
                        .micro_batch = random.one_of({1, 3})};
    for (const Packing packing :
         {Packing::padded, Packing::packed, Packing::balanced, Packing::dynamic, Packing::hybrid}) {
      if (packing != Packing::hybrid || pp == 1) {
        CAPTURE(trial, packing);
        const Ranks ranks = Ranks::of(layout, seq, packing);
        CHECK(is_sound(step, ranks, place(step, ranks, packing)));
      }
    }
  }
}

TEST_CASE("packed keeps the order of arrival, and moves the last documents out to fill a round") {
  const DrawnStep step = step_of({600, 500, 300, 100, 900, 50});
  const Placement placement = place_packed(step, {.count = 2, .group = 1, .tokens = 1000});
  CHECK(placement.load_of == std::vector{0, 1, 1, 1, 2, 3});
}

TEST_CASE("balanced gives a long document a replica to itself") {
  const DrawnStep step = step_of({1000, 1000, 4000, 1000, 1000});
  const Placement placement = place_balanced(step, {.count = 2, .group = 1, .tokens = 4096});
  CHECK(placement.load_of == std::vector{1, 1, 0, 1, 1});
}

TEST_CASE("dynamic gives a document the ranks that it needs, and leaves no rank empty") {
  const Ranks ranks{.count = 4, .group = 0, .tokens = 2048};
  CHECK(ranks_and_rounds(place_dynamic(step_of({4000, 2000, 1000, 900}), ranks)) ==
        std::vector<std::pair<int, int>>{{2, 0}, {1, 0}, {1, 0}, {1, 0}});
  CHECK(ranks_and_rounds(place_dynamic(step_of({8192, 100}), ranks)) ==
        std::vector<std::pair<int, int>>{{4, 0}, {4, 1}});
}

TEST_CASE("hybrid runs each document as a micro-batch of its own") {
  const Placement placement =
      place_hybrid(step_of({100, 100, 100, 100}), {.count = 2, .group = 0, .tokens = 2048});
  CHECK(placement.loads.size() == 4);
  CHECK(placement.rounds == 2);
}

TEST_CASE("a sigma stretches measured lengths about their median") {
  const DocumentsPreset& preset = documents_presets().front();
  for (Documents documents :
       {Documents{.preset = &preset}, Documents{.lengths = {100, 300, 1000, 2000, 20'000}},
        Documents{.histogram = {{2001, 9000, 1}, {500, 2000, 3}, {1, 9, 0}}},
        Documents{.lengths = {700}}}) {
    const double median = LengthSampler(documents).median();
    documents.sigma = 0.8;
    std::vector<int> lengths = drawn_lengths(documents, 4000, 1, 1 << 24);
    double sum = 0;
    double squares = 0;
    for (const int length : lengths) {
      sum += std::log(length) / 4000;
      squares += std::log(length) * std::log(length) / 4000;
    }
    std::ranges::sort(lengths);
    CHECK(std::sqrt(squares - sum * sum) == Catch::Approx(0.8).epsilon(0.05));
    CHECK(lengths[2000] == Catch::Approx(median).epsilon(0.07));
  }
}

}  // namespace
}  // namespace shardshift::packing
