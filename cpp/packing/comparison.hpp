#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/progress.hpp"
#include "domain/layout/axis_limits.hpp"
#include "packing/document_model.hpp"
#include "search/ranking.hpp"

namespace shardshift::packing {

// A figure over all the draws, and on the worst and the best of them.
struct OverDraws {
  double low = 0;
  double expected = 0;
  double high = 0;
};

// A packing in one layout.
struct Strategy {
  Workload workload;
  // Where nothing fits, the layout nearest to fitting; empty where none is valid.
  std::optional<Scored> scored;
  std::optional<TimedRun> run;  // where it fits
};

Strategy strategy_in(const DocumentModel& model, const Workload& workload, const Layout& layout);

// Both must run.
OverDraws throughput_of(const Strategy& strategy);
// Of `a` over `b`, on the same draws. Empty unless both run.
std::optional<OverDraws> gain_of(const Strategy& a, const Strategy& b);

inline constexpr std::array compared_packings{Packing::padded, Packing::packed, Packing::balanced,
                                              Packing::dynamic};

// The packings of one workload, each in the layout that is recommended for it.
struct PackingComparison {
  // In the order of `compared_packings`. Where the workload asks for `hybrid`, that is the last.
  std::array<Strategy, compared_packings.size()> strategies;
  std::string why_no_dynamic;  // a clause; empty where the job can regroup its ranks
  // No placement of the draws, on any of those layouts, is faster.
  double bound_tokens_per_s = 0;

  [[nodiscard]] const Strategy& operator[](Packing packing) const {
    return strategies.at(std::to_underlying(packing));
  }
  // The draw whose gain, or else whose speed, is nearest to that of them all.
  [[nodiscard]] int typical_draw() const;
};

PackingComparison compare_packings(const DocumentModel& model, const Workload& workload,
                                   const AxisLimits& limits, const Progress& progress = {});

}  // namespace shardshift::packing
