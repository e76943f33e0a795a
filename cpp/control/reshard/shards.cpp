#include "control/reshard/shards.hpp"

#include <algorithm>

#include "domain/model/layer_order.hpp"

namespace shardshift {
namespace {

// The share of the whole that two slices both cover. Whole numbers keep it exact where it is 0.
double overlap(Slice a, Slice b) {
  const Count begin = std::max(Count{a.index} * b.count, Count{b.index} * a.count);
  const Count end = std::min(Count{a.index + 1} * b.count, Count{b.index + 1} * a.count);
  return end > begin
             ? static_cast<double>(end - begin) / static_cast<double>(Count{a.count} * b.count)
             : 0;
}

Slice slice_of(RankGroups groups, int rank) { return {groups.index(rank), groups.ranks}; }

Holding holding(Slice experts, Slice tensor, const ZeroGroups& groups, int rank, int zero) {
  const Slice shard = tensor.cut(groups.shard.index(rank), groups.shard.ranks);
  return {.experts = experts,
          .weights = zero == 3 ? shard : tensor,
          .optimizer = shard,
          .first_copy = groups.replicas.index(rank) == 0};
}

std::vector<StateShare> layer_shares(const ModelShape& model, double total) {
  std::vector<StateShare> of_group;
  for (const LayerGroup& group : model.groups) {
    const double routed = static_cast<double>(routed_expert_params(group, model.hidden)) / total;
    of_group.push_back({static_cast<double>(layer_params(group, model)) / total - routed, routed});
  }
  std::vector<StateShare> layers;
  for (const int group : layer_order(model)) {
    layers.push_back(of_group[group]);
  }
  return layers;
}

}  // namespace

RankShards::RankShards(const Layout& layout)
    : pp_(RankGrid(layout).pp()),
      tp_(RankGrid(layout).tp()),
      ep_(RankGrid(layout).ep()),
      etp_(RankGrid(layout).etp()),
      dense_(RankGrid(layout).dense_zero()),
      experts_(RankGrid(layout).expert_zero()),
      zero_(layout.zero) {}

RankShard RankShards::of(int rank) const {
  return {.stage = pp_.index(rank),
          .dense = holding({}, slice_of(tp_, rank), dense_, rank, zero_),
          .routed = holding(slice_of(ep_, rank), slice_of(etp_, rank), experts_, rank, zero_)};
}

StateMap::StateMap(const CostModel& model) : size_(model.state_size()) {
  if (!model.capabilities().real_job) {
    return;
  }
  const ModelShape& shape = model.job()->model;
  const auto total = static_cast<double>(total_params(shape));
  before_layer_.emplace_back();
  for (const StateShare layer : layer_shares(shape, total)) {
    const StateShare sum = before_layer_.back();
    before_layer_.push_back({sum.dense + layer.dense, sum.routed + layer.routed});
  }
  embedding_ = (static_cast<double>(shape.vocab) + shape.learned_positions) * shape.hidden / total;
  head_ = 1 - embedding_ - before_layer_.back().dense - before_layer_.back().routed;
  tied_ = shape.tied_embeddings;
}

StageLayers::StageLayers(const Layout& layout) : pp(layout.pp) {
  int begin = 0;
  for (const int layers : layout.split.by_chunk(layout.pp * layout.vpp)) {
    by_chunk.push_back({begin, begin + layers});
    begin += layers;
  }
}

std::vector<LayerRange> layers_on(const Layout& layout, int stage) {
  const StageLayers all(layout);
  std::vector<LayerRange> ranges;
  for (std::size_t chunk = stage; chunk < all.by_chunk.size(); chunk += all.pp) {
    ranges.push_back(all.by_chunk[chunk]);
  }
  return ranges;
}

StateShare StateMap::common(const StageLayers& a, int stage_a, const StageLayers& b,
                            int stage_b) const {
  if (before_layer_.empty()) {
    return {.dense = overlap({stage_a, a.pp}, {stage_b, b.pp})};
  }
  StateShare share;
  std::size_t chunk_a = stage_a;
  std::size_t chunk_b = stage_b;
  while (chunk_a < a.by_chunk.size() && chunk_b < b.by_chunk.size()) {
    const LayerRange in_a = a.by_chunk[chunk_a];
    const LayerRange in_b = b.by_chunk[chunk_b];
    const int begin = std::max(in_a.begin, in_b.begin);
    if (const int end = std::min(in_a.end, in_b.end); end > begin) {
      share.dense += before_layer_[end].dense - before_layer_[begin].dense;
      share.routed += before_layer_[end].routed - before_layer_[begin].routed;
    }
    if (in_a.end <= in_b.end) {
      chunk_a += a.pp;
    } else {
      chunk_b += b.pp;
    }
  }
  const bool last_a = stage_a == a.pp - 1;
  const bool last_b = stage_b == b.pp - 1;
  // With tied embeddings, the last stage keeps a copy of the first's table.
  if ((stage_a == 0 || (tied_ && last_a)) && (stage_b == 0 || (tied_ && last_b))) {
    share.dense += embedding_;
  }
  if (last_a && last_b) {
    share.dense += head_;
  }
  return share;
}

StateSize StateMap::common(StateShare share, const RankShard& a, const RankShard& b) const {
  double weights = share.dense * overlap(a.dense.weights, b.dense.weights);
  double optimizer = share.dense * overlap(a.dense.optimizer, b.dense.optimizer);
  if (share.routed > 0) {
    const double experts = share.routed * overlap(a.routed.experts, b.routed.experts);
    weights += experts * overlap(a.routed.weights, b.routed.weights);
    optimizer += experts * overlap(a.routed.optimizer, b.routed.optimizer);
  }
  return {.weights = size_.weights * weights, .optimizer = size_.optimizer * optimizer};
}

StateSize StateMap::held(const Layout& layout, int rank) const {
  const RankShard shard = shard_of(layout, rank);
  return common(common(layout, shard.stage, layout, shard.stage), shard, shard);
}

}  // namespace shardshift
