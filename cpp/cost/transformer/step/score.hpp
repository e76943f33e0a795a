#pragma once

#include <algorithm>

#include "cost/transformer/step/micro_batch_cost.hpp"
#include "cost/transformer/step/stage_cost.hpp"
#include "cost/transformer/step/update.hpp"

// A step, assembled from its terms in the order in which a search settles a layout. Each part reads
// only those before it, so a scorer keeps a part for as long as consecutive layouts share it.
namespace shardshift::transformer {

// Each is the most of any of `count` stages, where `allocated(i)` is stage i's. They need not be
// the same stage's, since state takes no slack. Copying a score that was just written stalls the
// processor, so it is set in place.
template <typename Allocate>
void set_memory(Score& score, int count, Allocate allocated, const Grid& grid, const Setup& setup) {
  Bytes peak;
  Bytes required;
  Bytes on_host;
  for (int stage = 0; stage < count; ++stage) {
    const Allocated held = allocated(stage);
    peak = std::max(peak, held.total());
    required = std::max(required, required_memory(held, grid.runtime_memory, setup));
    on_host = std::max(on_host, held.on_host);
  }
  score.peak_memory = peak;
  score.required_memory = required;
  score.host_memory = grid.gpus_per_host * on_host;
  score.fits =
      required <= setup.job.cluster.accelerator.memory && score.host_memory <= setup.host_memory;
}

inline void set_time(Score& score, double tokens, Seconds step_time) {
  score.step_time = step_time;
  score.tokens_per_s = score.fits ? tokens / step_time.value : 0;
}

}  // namespace shardshift::transformer
