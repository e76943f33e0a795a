#pragma once

#include <vector>

#include "cost/cost_model.hpp"
#include "domain/layout/rank_grid.hpp"

namespace shardshift {

// Part `index` of `count` equal ones.
struct Slice {
  int index = 0;
  int count = 1;

  // Part `part` of this one, cut into `parts`.
  [[nodiscard]] Slice cut(int part, int parts) const {
    return {index * parts + part, count * parts};
  }
};

// What one rank holds of each dense tensor, or of each layer's experts, on its stage.
struct Holding {
  Slice experts;  // the whole, for dense tensors
  Slice weights;
  Slice optimizer;
  bool first_copy = true;  // no lower rank holds the same optimizer shard
};

struct RankShard {
  int stage = 0;
  Holding dense;
  Holding routed;
};

// Each rank's slice by its place on the RankGrid. ZeRO cuts it again among its shard group.
class RankShards {
 public:
  explicit RankShards(const Layout& layout);

  [[nodiscard]] RankShard of(int rank) const;

 private:
  RankGroups pp_, tp_, ep_, etp_;
  ZeroGroups dense_;
  ZeroGroups experts_;
  int zero_;
};

inline RankShard shard_of(const Layout& layout, int rank) { return RankShards(layout).of(rank); }

struct LayerRange {
  int begin = 0;
  int end = 0;
};

// One range for each of the stage's chunks.
std::vector<LayerRange> layers_on(const Layout& layout, int stage);

// The same for every stage, worked out once.
struct StageLayers {
  explicit StageLayers(const Layout& layout);

  int pp;
  std::vector<LayerRange> by_chunk;  // stage s has chunks s, s + pp, …
};

// Shares of all the model's parameters.
struct StateShare {
  double dense = 0;
  double routed = 0;
};

// Where a model's parameters lie along its depth.
class StateMap {
 public:
  explicit StateMap(const CostModel& model);

  // What two stages both hold. A stage in common with itself gives all that it holds.
  [[nodiscard]] StateShare common(const Layout& a, int stage_a, const Layout& b,
                                  int stage_b) const {
    return common(StageLayers(a), stage_a, StageLayers(b), stage_b);
  }
  [[nodiscard]] StateShare common(const StageLayers& a, int stage_a, const StageLayers& b,
                                  int stage_b) const;

  // The bytes that two ranks both hold, where their stages have `share` in common.
  [[nodiscard]] StateSize common(StateShare share, const RankShard& a, const RankShard& b) const;

  // What a rank holds.
  [[nodiscard]] StateSize held(const Layout& layout, int rank) const;

 private:
  StateSize size_;
  std::vector<StateShare> before_layer_;  // running sums; empty for a model without layers
  double embedding_ = 0;
  double head_ = 0;
  bool tied_ = false;
};

}  // namespace shardshift
