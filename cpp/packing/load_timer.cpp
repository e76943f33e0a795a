#include "packing/load_timer.hpp"

namespace shardshift::packing {

LoadTimer::LoadTimer(const transformer::Setup& setup, int seq, const Layout& layout)
    : setup_(&setup),
      seq_(seq),
      layout_(layout),
      shard_(transformer::shard_model(setup, {.seq = seq}, layout.tp)) {
  for (std::size_t kind = 0; kind < shard_.kinds.size(); ++kind) {
    whole_key_work_[kind] = shard_.kinds[kind].key_work;
  }
}

transformer::MicroBatch LoadTimer::batch(int ranks, double tokens) {
  const auto [entry, is_new] = sequences_.try_emplace(ranks);
  if (is_new) {
    Layout regrouped = layout_;
    regrouped.dp = layout_.dp * layout_.cp / ranks;
    regrouped.cp = ranks;
    regrouped.micro_batch = 1;
    entry->second = transformer::micro_batch_of(regrouped, seq_,
                                                transformer::grid_of(regrouped, *setup_), *setup_);
  }
  transformer::MicroBatch batch = entry->second;
  const double sequences = tokens / seq_;
  batch.tokens *= sequences;
  batch.residual_tokens *= sequences;
  batch.routed_tokens *= sequences;
  batch.overlaps_tensor = batch.overlaps_tensor && !shapes_vary_;
  return batch;
}

transformer::MicroBatchTime LoadTimer::time(int ranks, double tokens,
                                            std::span<const double> attention) {
  for (std::size_t kind = 0; kind < shard_.kinds.size(); ++kind) {
    shard_.kinds[kind].key_work = whole_key_work_[kind] * attention[kind];
  }
  return transformer::micro_batch_time(shard_, batch(ranks, tokens), 1, *setup_);
}

}  // namespace shardshift::packing
