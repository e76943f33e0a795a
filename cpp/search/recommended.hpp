#pragma once

#include <optional>

#include "search/search.hpp"

// A layout is safe where it fits with the margin of memory that a recommendation keeps. The safe
// layouts are those that fit on GPUs smaller by that margin, so the same search finds them, and its
// bounds stay as tight.
namespace shardshift {

inline bool keeps_margin(const CostModel& model) { return &model.within_margin() != &model; }

inline bool is_safe(const CostModel& model, const Score& score) {
  return score.fits && score.required_memory <= model.within_margin().capacity();
}

// The fastest safe layout; where none is safe, the fastest that fits.
inline std::optional<Scored> recommended_layout(const CostModel& model, const Workload& workload,
                                                const AxisLimits& limits) {
  const std::optional<Scored> safe = best_layout(model.within_margin(), workload, limits);
  return safe || !keeps_margin(model) ? safe : best_layout(model, workload, limits);
}

// That, or else the layout that comes nearest to fitting.
inline std::optional<Scored> recommended_or_nearest(const CostModel& model,
                                                    const Workload& workload,
                                                    const AxisLimits& limits) {
  const std::optional<Scored> best = recommended_layout(model, workload, limits);
  return best ? best : min_memory_layout(model, workload, limits);
}

}  // namespace shardshift
