#include <cmath>

#include <catch2/catch_test_macros.hpp>

#include "cost/teaching/teaching_model.hpp"
#include "search/search.hpp"

using namespace shardshift;

namespace {

Workload on_64(int seq) { return {.seq = seq, .gpus = 64}; }

}  // namespace

TEST_CASE("the teaching formula gives the post's table") {
  struct Row {
    int seq, dp, tp, pp;
    long adaptive, robust;
  };
  const TeachingModel model({}, 8);
  for (const Row& row :
       {Row{512, 64, 1, 1, 4047579, 253737}, Row{1024, 32, 2, 1, 4048247, 505941},
        Row{2048, 32, 2, 1, 8068620, 1005802}, Row{4096, 16, 4, 1, 8016063, 1987720},
        Row{8192, 8, 8, 1, 7912975, 3883227}, Row{16384, 4, 8, 2, 7422129, 7422129}}) {
    CAPTURE(row.seq);
    const Scored best = best_layout(model, on_64(row.seq), {}).value();
    CHECK(std::vector{best.layout.dp, best.layout.tp, best.layout.pp} ==
          std::vector{row.dp, row.tp, row.pp});
    CHECK(std::lround(best.score.tokens_per_s) == row.adaptive);
    const Layout robust{.dp = 4, .tp = 8, .pp = 2, .split = {}};
    CHECK(std::lround(retune(model, on_64(row.seq), {}, robust).value().score.tokens_per_s) ==
          row.robust);
    CHECK(retune(model, on_64(row.seq), {}, {.dp = 64, .split = {}}).has_value() ==
          (row.seq == 512));
  }
}

TEST_CASE("18 of the 28 teaching layouts fit the longest phase") {
  const SearchResult result = search(TeachingModel({}, 8), on_64(16384), {}, {.exhaustive = true});
  CHECK(result.evaluated == 28);
  CHECK(result.layouts.size() == 18);
}

TEST_CASE("tp stops at the node's edge") {
  for (const int node : {4, 8}) {
    int widest = 0;
    for (int seq = 512; seq <= 16384; seq *= 2) {
      widest =
          std::max(widest, best_layout(TeachingModel({}, node), on_64(seq), {}).value().layout.tp);
    }
    CHECK(widest == node);
  }
}

TEST_CASE("every factorisation of any GPU count is scored") {
  for (const int gpus : {1, 7, 24, 96, 384}) {
    int expected = 0;
    for (int tp = 1; tp <= gpus; ++tp) {
      for (int pp = 1; pp * tp <= gpus; ++pp) {
        expected += gpus % (tp * pp) == 0 ? 1 : 0;
      }
    }
    CHECK(search(TeachingModel({}, 8), {.seq = 512, .gpus = gpus}, {}, {.exhaustive = true})
              .evaluated == expected);
  }
}
