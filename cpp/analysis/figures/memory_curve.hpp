#pragma once

#include <optional>
#include <vector>

#include "base/progress.hpp"
#include "domain/scenario.hpp"
#include "search/search.hpp"

// A GPU's memory as sequences grow, and the changes of layout that this brings.
namespace shardshift {

// What the fullest GPU holds. The parts sum to the layout's required memory.
struct MemoryParts {
  Bytes state;  // weights, gradients and optimizer state
  Bytes activations;
  Bytes other;  // logits, buffers, the allocator's slack and the runtime
};

struct FilledLayout {
  Scored scored;
  MemoryParts parts;
};

struct MemoryPoint {
  Workload workload;
  std::optional<FilledLayout> held;  // empty where nothing fits
  // The layout that was given up last, as it would be at this length.
  std::optional<FilledLayout> former;
  bool changes = false;  // `former` was held at the length before
};

// At round lengths from a little below the run's shortest to a little above its longest, on the
// GPUs and batch of its first phase. At a phase's length the layout is the plan's. In between, a
// sharding is held for as long as it ties with the best.
std::vector<MemoryPoint> memory_curve(const Scenario& scenario, const CostModel& model,
                                      const Progress& progress = {});

}  // namespace shardshift
