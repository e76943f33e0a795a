#include "control/reshard/reshard.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <random>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "cost/transformer/transformer_model.hpp"

using namespace shardshift;
using Catch::Approx;

namespace {

constexpr int layers = 6;
constexpr int experts = 4;
constexpr int pieces = 24;  // every slice here is a whole number of them

Job small_job() {
  const Attention attention{.heads = 12, .kv_heads = 12, .head_dim = 8};
  Job job;
  job.cluster.accelerator = *find_accelerator("h100-sxm");
  job.model = {.hidden = 96, .vocab = 480};
  job.model.groups = {{.count = 1, .attention = attention, .mlp = {.ffn = 384}, .leading = true},
                      {.count = layers - 1,
                       .attention = attention,
                       .mlp = {.ffn = 96, .experts = experts, .top_k = 2}}};
  return job;
}

// The tensors are the embedding, the head, each layer's dense part, and each expert of each layer.
constexpr int tensors = 2 + layers + layers * experts;
using Pieces = std::bitset<tensors * pieces>;
struct Held {
  Pieces weights;
  Pieces optimizer;
};

double tensor_params(const ModelShape& model, int tensor) {
  if (tensor < 2) {
    return model.vocab * model.hidden + (tensor == 1 ? model.hidden : 0);
  }
  const int layer = tensor < 2 + layers ? tensor - 2 : (tensor - 2 - layers) / experts;
  const LayerGroup& group = model.groups[layer == 0 ? 0 : 1];
  const double routed = routed_expert_params(group, model.hidden);
  return tensor < 2 + layers ? layer_params(group, model) - routed : routed / experts;
}

// Lays the ranks out with plain loops, and marks each piece that each holds.
std::vector<Held> holdings(const Layout& layout) {
  std::vector<Held> ranks(layout.used_gpus());
  const auto give = [&](Held& held, int tensor, int slice, int slices, int shard, int shards) {
    for (int piece = 0; piece < pieces; ++piece) {
      const bool in_slice = piece * slices / pieces == slice;
      const bool in_shard = in_slice && piece * slices * shards / pieces % shards == shard;
      held.weights[tensor * pieces + piece] = layout.zero == 3 ? in_shard : in_slice;
      held.optimizer[tensor * pieces + piece] = in_shard;
    }
  };
  std::vector<int> stage_of_layer;
  for (int chunk = 0; const int count : layout.split.by_chunk(layout.pp * layout.vpp)) {
    stage_of_layer.resize(stage_of_layer.size() + count, chunk++ % layout.pp);
  }
  const int expert_shards =
      layout.zero == 0 ? 1
                       : layout.expert_dp() / std::gcd(layout.expert_dp(),
                                                       layout.dp * layout.cp / layout.shard_group);
  for (int stage = 0, dense_rank = 0, expert_rank = 0; stage < layout.pp; ++stage) {
    for (int replica = 0; replica < layout.dp * layout.cp; ++replica) {
      for (int slice = 0; slice < layout.tp; ++slice, ++dense_rank) {
        for (int tensor = 0; tensor < 2 + layers; ++tensor) {
          if (stage ==
              (tensor == 0 ? 0 : (tensor == 1 ? layout.pp - 1 : stage_of_layer[tensor - 2]))) {
            give(ranks[dense_rank], tensor, slice, layout.tp, replica % layout.shard_group,
                 layout.shard_group);
          }
        }
      }
    }
    for (int replica = 0; replica < layout.expert_dp(); ++replica) {
      for (int set = 0; set < layout.ep; ++set) {
        for (int slice = 0; slice < layout.etp; ++slice, ++expert_rank) {
          for (int expert = 0; expert < layers * experts; ++expert) {
            if (stage_of_layer[expert / experts] == stage &&
                expert % experts * layout.ep / experts == set) {
              give(ranks[expert_rank], 2 + layers + expert, slice, layout.etp,
                   replica % expert_shards, expert_shards);
            }
          }
        }
      }
    }
  }
  return ranks;
}

double bytes_of(const ModelShape& model, const Pieces& weights, const Pieces& optimizer) {
  double bytes = 0;
  for (int piece = 0; piece < tensors * pieces; ++piece) {
    if (weights[piece] || optimizer[piece]) {
      bytes += tensor_params(model, piece / pieces) / pieces *
               (2 * weights[piece] + 12 * optimizer[piece]);
    }
  }
  return bytes;
}

Layout random_layout(std::mt19937& bits) {
  const auto divisor_of = [&](int number) {
    int divisor = 1 + static_cast<int>(bits() % number);
    while (number % divisor != 0) {
      --divisor;
    }
    return divisor;
  };
  const int gpus = bits() % 2 == 0 ? 8 : 12;
  Layout layout;
  layout.pp = divisor_of(std::gcd(gpus, layers));
  layout.tp = divisor_of(gpus / layout.pp);
  layout.cp = divisor_of(gpus / layout.pp / layout.tp);
  layout.dp = gpus / layout.pp / layout.tp / layout.cp;
  layout.etp = divisor_of(layout.tp);
  layout.ep = divisor_of(std::gcd(experts, gpus / layout.pp / layout.etp));
  layout.vpp = layout.pp > 1 ? divisor_of(layers / layout.pp) : 1;
  layout.split = head_balanced_split(layers, layout.pp, layout.vpp, bits() % 3);
  layout.zero = static_cast<int>(bits() % 4);
  layout.shard_group = layout.zero == 0 ? 1 : divisor_of(layout.dp * layout.cp);
  return layout;
}

}  // namespace

TEST_CASE("reshard bytes equal a count of the pieces that each rank lacks") {
  const Job job = small_job();
  const StateMap state{TransformerModel(job)};
  std::mt19937 bits(1);
  int from_checkpoint = 0;
  for (int trial = 0; trial < 120; ++trial) {
    const Layout from = random_layout(bits);
    const Layout to = random_layout(bits);
    const int lost = trial % 2 == 0 ? 0 : 1 + static_cast<int>(bits() % 4);
    std::vector<Held> before = holdings(from);
    const std::vector<Held> after = holdings(to);
    before.resize(before.size() - lost);
    Held survives;
    for (const Held& held : before) {
      survives = {survives.weights | held.weights, survives.optimizer | held.optimizer};
    }
    before.resize(after.size());

    const Reshard moved = reshard(state, from, to, lost);
    CAPTURE(trial, sharding_label(from), sharding_label(to), lost);
    for (std::size_t rank = 0; rank < after.size(); ++rank) {
      REQUIRE(moved.received[rank].value ==
              Approx(bytes_of(job.model, after[rank].weights & ~before[rank].weights,
                              after[rank].optimizer & ~before[rank].optimizer))
                  .margin(1e-6));
    }
    REQUIRE(moved.most == std::ranges::max(moved.received));
    REQUIRE(moved.from_checkpoint.value ==
            Approx(bytes_of(job.model, ~survives.weights, ~survives.optimizer)).margin(1e-6));
    const Reshard busiest = busiest_of_reshard(state, from, to, lost);
    REQUIRE(busiest.most.value == Approx(moved.most.value).margin(1e-6));
    REQUIRE(busiest.from_checkpoint == moved.from_checkpoint);
    from_checkpoint += moved.from_checkpoint.value > 0 ? 1 : 0;
  }
  CHECK(from_checkpoint > 10);
  CHECK(from_checkpoint < 60);
}

TEST_CASE("nothing moves from a layout to itself, or when dp is only traded for cp") {
  const StateMap state{TransformerModel(small_job())};
  std::mt19937 bits(2);
  for (int trial = 0; trial < 200; ++trial) {
    const Layout layout = random_layout(bits);
    Layout traded = layout;
    std::swap(traded.dp, traded.cp);
    REQUIRE(reshard(state, layout, layout, 0).moved.value == 0);
    REQUIRE(reshard(state, layout, traded, 0).moved.value == 0);
  }
}
