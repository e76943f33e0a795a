#include "control/reshard/reshard.hpp"

#include <algorithm>

namespace shardshift {
namespace {

// The bytes that a rank of one layout has in common with a rank of another. It is quick for ranks
// taken in order, whose stages seldom change.
class CommonBytes {
 public:
  CommonBytes(const StateMap& state, const Layout& a, const Layout& b)
      : state_(&state), a_(a), b_(b) {}

  StateShare of_stages(int stage_a, int stage_b) {
    if (stage_a != stage_a_ || stage_b != stage_b_) {
      stage_a_ = stage_a;
      stage_b_ = stage_b;
      share_ = state_->common(a_, stage_a, b_, stage_b);
    }
    return share_;
  }

  Bytes of_ranks(const RankShard& a, const RankShard& b) {
    const StateSize both = state_->common(of_stages(a.stage, b.stage), a, b);
    return both.weights + both.optimizer;
  }

 private:
  const StateMap* state_;
  StageLayers a_;
  StageLayers b_;
  int stage_a_ = -1;
  int stage_b_ = -1;
  StateShare share_;
};

// Lost ranks are the last, so a shard is gone exactly when its first copy is. Below ZeRO 3 the
// weights have more copies than the optimizer, and the first goes with the slice's first shard.
Bytes only_on_lost_ranks(const StateMap& state, const Layout& layout, int survivors) {
  CommonBytes held(state, layout, layout);
  const RankShards shards(layout);
  Bytes gone;
  const auto add = [&](const RankShard& shard, const Holding& holding, StateShare share) {
    if (holding.first_copy) {
      const StateSize size = state.common(share, shard, shard);
      const int shards_of_weights = holding.optimizer.count / holding.weights.count;
      gone += size.optimizer;
      gone += holding.optimizer.index % shards_of_weights == 0 ? size.weights : Bytes{};
    }
  };
  for (int rank = survivors; rank < layout.used_gpus(); ++rank) {
    const RankShard shard = shards.of(rank);
    const StateShare share = held.of_stages(shard.stage, shard.stage);
    add(shard, shard.dense, {.dense = share.dense});
    add(shard, shard.routed, {.routed = share.routed});
  }
  return gone;
}

}  // namespace

Reshard reshard(const StateMap& state, const Layout& from, const Layout& to, int lost_gpus) {
  const int survivors = std::max(0, from.used_gpus() - lost_gpus);
  CommonBytes needed(state, to, to);
  CommonBytes kept(state, from, to);
  const RankShards before(from);
  const RankShards after(to);
  Reshard result;
  result.from_checkpoint = only_on_lost_ranks(state, from, survivors);
  result.received.reserve(to.used_gpus());
  for (int rank = 0; rank < to.used_gpus(); ++rank) {
    const RankShard shard = after.of(rank);
    Bytes lacks = needed.of_ranks(shard, shard);
    if (rank < survivors) {
      lacks = std::max(Bytes{}, lacks - kept.of_ranks(before.of(rank), shard));
    }
    result.received.push_back(lacks);
    result.moved += lacks;
    result.most = std::max(result.most, lacks);
  }
  return result;
}

// The ranks of a stage all need as much, and those of them that were on one stage before all keep
// some of it. Such a run is done with once some rank lacks all the rest. The ranks at the ends of
// a stage are the likeliest to have been on another, or lost.
Reshard busiest_of_reshard(const StateMap& state, const Layout& from, const Layout& to,
                           int lost_gpus) {
  const int survivors = std::max(0, from.used_gpus() - lost_gpus);
  const int stage_ranks = to.used_gpus() / to.pp;
  const int old_stage_ranks = from.used_gpus() / from.pp;
  const bool keeps_weights = from.tp == to.tp && from.zero < 3 && to.zero < 3;
  CommonBytes needed(state, to, to);
  CommonBytes kept(state, from, to);
  const RankShards before(from);
  const RankShards after(to);
  Reshard result{.from_checkpoint = only_on_lost_ranks(state, from, survivors)};
  const auto weigh = [&](int rank, Bytes needs) {
    const Bytes has = rank < survivors ? kept.of_ranks(before.of(rank), after.of(rank)) : Bytes{};
    result.most = std::max(result.most, needs - has);
  };
  const auto surely_kept = [&](int rank) {
    if (!keeps_weights || rank >= survivors) {
      return Bytes{};
    }
    const RankShard held = before.of(rank);
    const RankShard wanted = after.of(rank);
    return state.common({.dense = kept.of_stages(held.stage, wanted.stage).dense}, held, wanted)
        .weights;
  };
  std::vector<Bytes> needs;
  for (int first = 0; first < to.used_gpus(); first += stage_ranks) {
    const RankShard shard = after.of(first);
    needs.push_back(needed.of_ranks(shard, shard));
    for (const int rank : {first + stage_ranks - 1, first}) {
      if (needs.back() > result.most) {
        weigh(rank, needs.back());
      }
    }
  }
  for (int rank = 0; rank < to.used_gpus();) {
    const int stage = rank / stage_ranks;
    const int end =
        std::min({(stage + 1) * stage_ranks, (rank / old_stage_ranks + 1) * old_stage_ranks,
                  rank < survivors ? survivors : to.used_gpus()});
    if (needs[stage] > result.most) {
      for (const Bytes max_lacking = needs[stage] - surely_kept(rank);
           rank < end && max_lacking > result.most; ++rank) {
        weigh(rank, needs[stage]);
      }
    }
    rank = end;
  }
  return result;
}

}  // namespace shardshift
