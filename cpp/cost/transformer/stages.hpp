#pragma once

#include <algorithm>
#include <array>

#include "cost/transformer/pipeline.hpp"
#include "domain/layout.hpp"

namespace shardshift::transformer {

// What one pipeline stage holds.
struct Stage {
  int index = 0;
  double leading_layers = 0;
  double body_layers = 0;
  bool first = false;
  bool last = false;
  double leading_in_flight = 0;  // layers whose activations wait for their backward pass
  double body_in_flight = 0;

  [[nodiscard]] double layers() const { return leading_layers + body_layers; }
};

// The layers of the stages that can be the slowest or the fullest, whatever the batch: the two
// ends, the second, which holds the most micro-batches of those between, and the first of those
// between that has an extra layer.
struct Stages {
  std::array<Stage, 4> candidates;
  int count = 0;

  [[nodiscard]] const Stage* begin() const { return candidates.data(); }
  [[nodiscard]] const Stage* end() const { return candidates.data() + count; }
};

Stage stage_at(int index, const StageSplit& split, const Schedule& schedule, int leading_layers);
Stages critical_stages(const StageSplit& split, const Schedule& schedule, int leading_layers);

}  // namespace shardshift::transformer
