#include "cost/transformer/step/fast/best_case.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "cost/transformer/layer/vocabulary.hpp"

namespace shardshift::transformer {
namespace {

constexpr double beyond_any = std::numeric_limits<double>::infinity();

constexpr Count choice_keys = 2048;  // the modules take a byte

int key_of(const RecomputeChoice& choice) {
  return (choice.modules * 4 + std::to_underlying(choice.recompute)) * 2 +
         (choice.ep_overlap ? 1 : 0);
}

// Calls `then` with the micro-batch under each exchange that may be chosen.
template <typename Then>
void each_exchange(const BestCases::Ranks& ranks, MicroBatch& batch, Then then) {
  for (const CpComm comm : {CpComm::ring, CpComm::a2a}) {
    if (comm == CpComm::ring ? ranks.ring : ranks.all_to_all) {
      batch.cp_comm = comm;
      then();
    }
  }
}

}  // namespace

SequenceMemory SequenceMemory::of(const MicroBatch& one, const ModelShard& shard,
                                  const Setup& setup) {
  SequenceMemory memory{.body_layer = {beyond_any},
                        .logits = logits_memory(shard.vocabulary, one, setup)};
  for (const Layer& layer : shard.kinds) {
    const LayerActivations activations = layer_activations(layer, one, setup);
    const Bytes kept = (1 - setup.offloaded_share) * activations.kept;
    memory.all_layers += layer.count * kept;
    memory.body_layer =
        layer.body_share > 0 ? std::min(memory.body_layer, kept) : memory.body_layer;
    // A tiled MLP's does not grow in proportion to the sequences.
    memory.working = setup.tiles_mlps ? Bytes{} : std::max(memory.working, activations.working);
  }
  return memory;
}

const BestCases::Ranks& BestCases::ranks(const Layout& layout, NodePlacement job,
                                         const ModelShard& shard, const BoundHints& hints,
                                         int max_sequences) {
  const auto [spans_nodes, tp, cp, etp, ep] = model_parallel_placement(layout, job);
  const bool pipelined = layout.pp > 1 && layout.tp > 1 && spans_nodes != 0;
  const bool all_to_all = layout.cp > 1 && hints.all_to_all;
  const bool ring = !all_to_all || hints.ring;
  const bool overlaps =
      layout.ep > 1 && std::ranges::any_of(hints.recomputes, &RecomputeChoice::ep_overlap);
  int flags = 0;
  for (const bool flag :
       {pipelined, ring, all_to_all, layout.sequence_parallel, hints.every_dispatcher, overlaps}) {
    flags = 2 * flags + (flag ? 1 : 0);
  }
  const auto make = [&] {
    Layout plain = layout;
    plain.micro_batch = 1;
    plain.dispatcher = Dispatcher::alltoall;
    plain.ep_overlap = false;
    Ranks made{.shard = &shard,
               .one = micro_batch_of(plain, seq_, grid_on(job, plain, *setup_), *setup_),
               .ring = ring,
               .all_to_all = all_to_all};
    made.one.offloads = false;  // a choice that recomputes more offloads less
    if (hints.every_dispatcher && layout.ep > 1) {
      made.one.dispatch = &setup_->best_dispatch;
    }
    made.cheapest.ep_overlap = overlaps;
    const PassTime largest = timed(made, made.cheapest, max_sequences);
    made.per_sequence = {largest.whole_model / max_sequences, largest.output / max_sequences,
                         largest.common_layer / max_sequences};
    return made;
  };
  return ranks_.get(
      {layout.tp, layout.cp, layout.ep, layout.etp, tp, cp, ep, etp, flags, max_sequences}, make);
}

template <typename Value, typename Make>
Value BestCases::listed(std::vector<std::pair<Count, Value>>& list, Count key, Make make) {
  constexpr std::size_t first_room = 4;
  for (const auto& [known, value] : list) {
    if (known == key) {
      return value;
    }
  }
  listed_bytes_ += sizeof(list.front());
  list.reserve(first_room);
  return list.emplace_back(key, make()).second;
}

SequenceMemory BestCases::memory(const Ranks& ranks, const RecomputeChoice& choice) {
  return listed(ranks.memories, key_of(choice) / 2, [&] {
    MicroBatch one = ranks.one;
    set_recompute(one, choice.recompute, choice.modules, *setup_);
    SequenceMemory best{{beyond_any}, {beyond_any}, {beyond_any}, {}};
    each_exchange(ranks, one, [&] {
      const SequenceMemory its = SequenceMemory::of(one, *ranks.shard, *setup_);
      best = {std::min(best.body_layer, its.body_layer), std::min(best.all_layers, its.all_layers),
              std::min(best.working, its.working), its.logits};
    });
    return best;
  });
}

PassTime BestCases::time(const Ranks& ranks, const RecomputeChoice& choice, int sequences) {
  return listed(ranks.times, sequences * choice_keys + key_of(choice),
                [&] { return timed(ranks, choice, sequences); });
}

// Expert overlap is given with none of its drawbacks, so this holds without it too.
PassTime BestCases::timed(const Ranks& ranks, const RecomputeChoice& choice, int sequences) const {
  MicroBatch batch = scaled(ranks.one, sequences);
  batch.ep_overlap = choice.ep_overlap && batch.expert.ranks > 1;
  set_recompute(batch, choice.recompute, choice.modules, *setup_);
  PassTime best{{beyond_any}, {}, {beyond_any}};
  each_exchange(ranks, batch, [&] {
    const PassTime its =
        PassTime::of(micro_batch_time(*ranks.shard, batch, 1, *setup_), *ranks.shard);
    best = {std::min(best.whole_model, its.whole_model),
            best.output.value > 0 ? std::min(best.output, its.output) : its.output,
            std::min(best.common_layer, its.common_layer)};
  });
  return best;
}

}  // namespace shardshift::transformer
