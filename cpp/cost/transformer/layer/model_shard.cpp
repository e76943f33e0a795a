#include "cost/transformer/layer/model_shard.hpp"

#include <algorithm>
#include <span>

#include "cost/transformer/layer/attention.hpp"

namespace shardshift::transformer {
namespace {

// The softmax costs the same for any head, so a narrow head is slower for each of its FLOPs.
// A head of 128 for keys and 128 for values is the reference.
double effective_width(const SoftmaxHeads& heads, const Setup& setup) {
  constexpr double reference = 256;
  const double softmax = setup.job.training.flash_attention ? setup.shared.softmax_width : 0;
  return (heads.width + softmax) * reference / (reference + softmax);
}

Layer layer_of(const LayerGroup& group, const Setup& setup, const Workload& workload, int tp) {
  Layer layer{shard_layer(group, setup.job.model.hidden, tp)};
  layer.count = group.count;
  const bool leads = group.leading && setup.leading_layers > 0;
  layer.body_share = leads ? 0 : layer.count / (setup.layers - setup.leading_layers);
  layer.adapted = adapted_modules(layer, setup.job.training);
  layer.dense_set = setup.classes.layers.of(layer.dense_params) +
                    setup.classes.adapters.of(setup.job.training.lora_rank * layer.adapted.edges);
  layer.expert_set = setup.classes.experts.of(layer.routed.params);
  for (const SoftmaxHeads& heads : layer.softmax()) {
    const double work = heads.heads * effective_width(heads, setup) /
                        (heads.ranks_keys ? attention_passes(setup) : 1);
    layer.heads += heads.heads;
    layer.head_work += work;
    layer.key_work += work * mean_keys(heads, workload);
    layer.unmasked_key_work += work * mean_keys(heads, {.seq = workload.seq});
  }
  return layer;
}

// That stage has at least the mean count, and may have it all in the kind of layer that has least
// of this set. The count lies between a rank's with none of the experts and with all of them.
Parameters sure_parameters(std::span<const Layer> kinds, Parameters Layer::* set) {
  Parameters sure;
  for (const Layer& layer : kinds) {
    Parameters least = layer.*set;
    for (const Layer& other : kinds) {
      for (const double expert_part : {0.0, 1.0}) {
        if (const double trained = other.held(expert_part).trained; trained > 0) {
          const double as_many = layer.held(expert_part).trained / trained;
          least = std::ranges::min(least, as_many * (other.*set), {}, &Parameters::trained);
        }
      }
    }
    sure = sure + layer.count * least;
  }
  return sure;
}

}  // namespace

double mean_keys(const SoftmaxHeads& heads, const Workload& workload) {
  // Documents of mixed length may be shared by ranks that each hold less than one.
  double span = workload.documents != nullptr ? std::max(workload.seq, workload.document_length)
                                              : workload.seq;
  for (const int limit : {workload.document_length, heads.chunk}) {
    span = limit > 0 ? std::min<double>(span, limit) : span;
  }
  // The n-th query sees n keys, up to a limit.
  const double keys = span / heads.tokens_per_key;
  double limit = keys;
  for (const int most : {heads.window / heads.tokens_per_key, heads.selected_keys}) {
    limit = most > 0 ? std::min<double>(limit, most) : limit;
  }
  return limit - limit * limit / (2 * keys);
}

ModelShard shard_model(const Setup& setup, const Workload& workload, int tp) {
  const ModelShape& model = setup.job.model;
  ModelShard shard{.tp = tp};

  shard.kinds.reserve(model.groups.size());
  for (const LayerGroup& group : model.groups) {
    shard.kinds.push_back(layer_of(group, setup, workload, tp));
  }
  shard.common_kind = static_cast<std::size_t>(
      std::ranges::max_element(shard.kinds, {}, &Layer::count) - shard.kinds.begin());
  constexpr int padding = 128;
  const int rows = padding * ((model.vocab - 1) / (padding * tp) + 1);
  shard.vocabulary = {.rows = 1.0 * rows,
                      .params = setup.classes.vocabulary.of(1.0 * rows * model.hidden)};
  shard.mtp_projection =
      setup.classes.layers.of(static_cast<double>(mtp_projection_params(model)) / tp);
  for (const Layer& layer : shard.kinds) {
    shard.all_layers.dense = shard.all_layers.dense + layer.count * layer.dense_set;
    shard.all_layers.experts = shard.all_layers.experts + layer.count * layer.expert_set;
  }
  shard.sure = {.dense = sure_parameters(shard.kinds, &Layer::dense_set),
                .experts = sure_parameters(shard.kinds, &Layer::expert_set)};
  return shard;
}

Flops model_flops_per_token(const ModelShape& model, const Workload& workload,
                            const ParameterClasses& classes) {
  const double looked_up = model.learned_positions + (model.tied_embeddings ? 0.0 : model.vocab);
  const double weights = static_cast<double>(active_params(model)) - looked_up * model.hidden -
                         static_cast<double>(layer_table_params(model));
  double multiply_adds = 0;
  for (const LayerGroup& group : model.groups) {
    const LayerShard layer = shard_layer(group, model.hidden);
    for (const SoftmaxHeads& heads : layer.softmax()) {
      multiply_adds += group.count * mean_keys(heads, workload) * heads.heads * heads.width *
                       (heads.ranks_keys ? Passes{}.forward_share() : 1);
    }
    multiply_adds += group.count * layer.scan_flops / 2;
  }
  return {2 * (classes.layers.passes().total() * weights + Passes{}.total() * multiply_adds)};
}

}  // namespace shardshift::transformer
