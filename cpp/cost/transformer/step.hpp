#pragma once

#include <algorithm>

#include "cost/transformer/step_kernels.hpp"
#include "cost/transformer/step_sharding.hpp"
#include "cost/transformer/step_stages.hpp"

// A step, assembled from its terms in the order in which a search settles a layout. Each part reads
// only those before it, so a scorer keeps a part for as long as consecutive layouts share it.
namespace shardshift::transformer {

// The first of `count` stages that requires the most, where `allocated(i)` is stage i's. That need
// not be the one that allocates the most, since state takes no slack.
template <typename Allocate>
int fullest_stage(int count, Allocate allocated, const Setup& setup) {
  int fullest = 0;
  Bytes most;
  for (int stage = 0; stage < count; ++stage) {
    const Bytes required = required_memory(allocated(stage), setup);
    fullest = required > most ? stage : fullest;
    most = std::max(required, most);
  }
  return fullest;
}

// Each field is set in place, since copying a score that was just written stalls the processor.
inline void set_memory(Score& score, Allocated fullest, const Setup& setup) {
  score.peak_memory = fullest.total();
  score.required_memory = required_memory(fullest, setup);
  score.fits = score.required_memory <= setup.job.cluster.accelerator.memory;
}

inline void set_time(Score& score, double tokens, Seconds step_time) {
  score.step_time = step_time;
  score.tokens_per_s = score.fits ? tokens / step_time.value : 0;
}

}  // namespace shardshift::transformer
