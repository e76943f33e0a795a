#include "cost/transformer/step/fast/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "cost/transformer/hardware/stragglers.hpp"

namespace shardshift::transformer {
namespace {

constexpr double rounding_margin = 1 + 1e-9;

Stage whole_model_stage(const ModelShard& shard) {
  Stage stage{.first = true, .last = true};
  for (const Layer& layer : shard.kinds) {
    stage.counts[stage.kinds++] = static_cast<std::int16_t>(layer.count);
  }
  return stage;
}

Seconds min_slowest(const PassTime& time, int pp, const ModelShard& shard) {
  return std::max(time.whole_model / pp, best_split_time(shard.kinds[shard.common_kind].count,
                                                         time.common_layer, time.output, pp));
}

PassTime scaled(const PassTime& time, double factor) {
  return {factor * time.whole_model, factor * time.output, factor * time.common_layer};
}

// Whether `a` recomputes only what `b` does, and may overlap wherever that may.
bool is_no_slower(const RecomputeChoice& a, const RecomputeChoice& b) {
  const bool part = a.recompute == b.recompute && a.modules != 0 && (a.modules & ~b.modules) == 0;
  return (a.recompute == Recompute::none || b.recompute == Recompute::full || part) &&
         (a.ep_overlap || !b.ep_overlap);
}

// Those above `above`, up to `max`.
std::span<const int> sizes_between(std::span<const int> all, double above, double max) {
  const auto first = std::ranges::find_if(all, [&](int size) { return size > above; });
  return {first, std::find_if(first, all.end(), [&](int size) { return size > max; })};
}

}  // namespace

Bounds::Bounds(const Setup& setup, int seq, const BatchRange& batches, const Layout& layout,
               const ModelShard& shard, int min_dp)
    : setup_(setup),
      seq_(seq),
      batches_(batches),
      layout_(layout),
      shard_(shard),
      min_dp_(min_dp),
      straggler_share_(straggler_share(min_dp * layout.replica_gpus(), setup)) {
  count_state();
  if (usable_.value >= 0) {
    count_update();
  }
}

// At best, ZeRO shards the state over every rank that holds the same parameters.
void Bounds::count_state() {
  const int pp = layout_.pp;
  const double replicas = layout_.dp * layout_.cp;
  const double part = expert_part(layout_);
  const ShardShares shares{.dense = 1 / replicas, .experts = 1 / (replicas * layout_.tp * part)};
  const ZeroStage& zero = setup_.zero[pp > 1 ? 1 : 0].back();
  const auto on_gpu = [&](const RankParameters& params) {
    const State state = state_of(params, shares, zero);
    return state.total() - offloaded_state(state, zero, setup_).total();
  };
  usable_ = setup_.job.cluster.accelerator.memory * rounding_margin -
            runtime_memory(min_dp_ * layout_.replica_gpus(), setup_) -
            (1 + setup_.framework.allocator_slack) * weight_gradient_buffers(shard_);
  if (pp == 1) {
    usable_ = usable_ - on_gpu(stage_parameters(whole_model_stage(shard_), shard_, part, setup_).params);
    return;
  }
  // Some stage has the mean of the state, and for each kind of layer some stage has its share.
  Bytes whole;
  Bytes fullest;
  body_state_ = {std::numeric_limits<double>::infinity()};
  for (const Layer& layer : shard_.kinds) {
    const Bytes state = on_gpu({.dense = layer.dense_set, .experts = part * layer.expert_set});
    whole += layer.count * state;
    fullest = std::max(fullest, std::ceil(layer.count / pp) * state);
    body_state_ = layer.body_share > 0 ? std::min(body_state_, state) : body_state_;
  }
  if (std::max(fullest, whole / pp) > usable_) {
    usable_ = {-1};
  }
}

// However ZeRO shards them, gradients leave the node and weights come back, through the NICs of
// those of the `replicas` ranks, `stride` apart, that are on the node.
Seconds Bounds::off_node_time(const Parameters& params, double replicas, double stride) const {
  const Fabric& fabric = setup_.fabric;
  const ZeroStage& zero = setup_.zero[0][1];
  const double nics = std::max(fabric.node_gpus / stride, 1.0);
  const double off_node = std::max(1 - nics / replicas, 0.0);
  const Bytes sent = gathered_weights(params, zero) + reduced_gradients(params, zero);
  return off_node * sent / layout_.pp / (nics * fabric.inter_node.bandwidth);
}

void Bounds::count_update() {
  const RankParameters& sure = layout_.pp == 1 ? shard_.all_layers : shard_.sure;
  const Parameters shard =
      1.0 / (layout_.dp * layout_.cp * layout_.pp) * (sure.dense + 1.0 / layout_.tp * sure.experts);
  const int gpus = gpus_per_host(min_dp_ * layout_.replica_gpus(), setup_);
  update_time_ = setup_.host.step + (setup_.job.training.offload.optimizer
                                         ? host_update_time(shard, gpus, setup_)
                                         : gpu_update_time(shard, {}, setup_));
  const double replicas = min_dp_ * layout_.cp;
  data_time_ = off_node_time(sure.dense, replicas, layout_.tp);
  if (sure.experts.trained > 0) {
    const double part = expert_part(layout_);
    data_time_ += off_node_time(part * sure.experts, replicas * layout_.tp * part, 1 / part);
  }
}

// In a pipeline, expert overlap needs an interleaved schedule.
bool Bounds::runs(const ScheduleOffer& schedule, bool ep_overlap) const {
  const bool interleaves = schedule.min_vpp > 1;
  return usable_.value >= 0 && schedule.is_offered() &&
         (layout_.pp > 1 ? interleaves || !ep_overlap : !interleaves);
}

int Bounds::round_of(const ScheduleOffer& schedule) const {
  return micro_batch_round(pipeline_schedule_for(schedule.min_vpp), layout_.pp);
}

bool Bounds::has_batch(const ScheduleOffer& schedule, int sequences) const {
  const Count unit = Count{min_dp_} * sequences * round_of(schedule);
  return unit <= batches_.most() &&
         (min_dp_ < layout_.dp || batches_.most() % static_cast<int>(unit) <= batches_.most() - batches_.least());
}

// For what comes and goes on the fullest stage.
Bytes Bounds::room_on(const ScheduleOffer& schedule) const {
  return (usable_ - schedule.layers * body_state_) / (1 + setup_.framework.allocator_slack);
}

// A stage holds no more than the whole batch.
double Bounds::max_sequences(const ScheduleOffer& schedule, const SequenceMemory& memory,
                             Bytes room) const {
  if (layout_.pp == 1) {
    return room / (memory.all_layers + std::max(memory.working, memory.logits));
  }
  const Bytes whole_batch = schedule.layers * memory.body_layer * batches_.least() / layout_.dp;
  const double in_steady_state = room / (schedule.held_layers * memory.body_layer + memory.working);
  return room > whole_batch ? std::max(in_steady_state, (room - whole_batch) / memory.working)
                            : in_steady_state;
}

// At most `hiding` runs beside the exchanges of gradients and weights.
double Bounds::rate(double sequences, Seconds passes, Seconds hiding) const {
  const Seconds data = exposed(data_time_, hiding, setup_.overlap(setup_.framework.data_overlap));
  return sequences * seq_ / (passes + data + update_time_).value * rounding_margin;
}

double Bounds::given_stages(const Layout& staged, const PipelineTime& pipeline) const {
  const Seconds hiding = hiding_micro_batches(pipeline_of(staged)) * pipeline.slowest;
  return usable_.value < 0
             ? 0
             : rate(staged.global_batch, pipeline.total, layout_.pp > 1 ? hiding : pipeline.total);
}

// More micro-batches spread the bubble and the update further, so each dp is given the most that
// it can have. A smaller dp may run more of them, but no more sequences.
double Bounds::rate_with(const ScheduleOffer& schedule, int sequences, const PassTime& time) const {
  const int pp = layout_.pp;
  const Seconds slowest = pp > 1 ? min_slowest(time, pp, shard_) : time.whole_model;
  Seconds per_chunk;
  if (pp > 1) {
    const MicroBatch sent{.hidden = static_cast<double>(setup_.job.model.hidden),
                          .tokens = static_cast<double>(sequences) * seq_ / layout_.cp,
                          .tensor = {{.ranks = layout_.tp}}};
    const bool crosses = layout_.used_gpus() > setup_.fabric.node_gpus;
    per_chunk = (1 - transfer_hidden_share(schedule.min_vpp, setup_)) *
                    stage_transfers(1, sent, crosses, setup_).total() +
                setup_.host.chunk;
  }
  const auto rate_of = [&](double batch_sequences, double m) {
    // Each further chunk adds sends and shortens the bubble, so their sum has one low point.
    const Seconds bubble = time.whole_model - slowest;
    const double vpp = schedule.max_vpp == 1
                           ? 1
                           : std::clamp(std::sqrt(std::max(bubble / (m * per_chunk), 0.0)),
                                        1.0 * schedule.min_vpp, 1.0 * schedule.max_vpp);
    const Seconds passes = (m * slowest + std::max(bubble, Seconds{}) / vpp + (m * vpp + pp - 1) * per_chunk) *
                           (1 + straggler_share_);
    // Without a pipeline, ZeRO 2 and 3 can spread the exchanges over all the passes.
    const Seconds in_pipeline = schedule.max_vpp == 1
                                    ? time.whole_model / pp
                                    : pp * (1 - 1.0 / schedule.max_vpp) * slowest;
    return rate(batch_sequences, passes, pp > 1 ? in_pipeline : passes);
  };
  const double round = round_of(schedule);
  const double m = round * std::floor(batches_.most() / (round * layout_.dp * sequences));
  const double best = m > 0 ? rate_of(m * layout_.dp * sequences, m) : 0;
  return (m + round) * min_dp_ * sequences <= batches_.most()
             ? std::max(best, rate_of(batches_.most(), m + round))
             : best;
}

double Bounds::rate_per_replica(const PassTime& per_sequence, int seq, int pp,
                                const ModelShard& shard) {
  return seq / min_slowest(per_sequence, pp, shard).value * rounding_margin;
}

// From the largest down. A size is timed only if it would matter at the pace of a larger one.
void Bounds::add_sizes(Reach& reach, BestCases& cases, const BestCases::Ranks& ranks,
                       const ScheduleOffer& schedule, const RecomputeChoice& choice,
                       std::span<const int> sizes, double floor_tokens_per_s,
                       bool finds_best) const {
  PassTime per_sequence = ranks.per_sequence;
  for (const int size : sizes | std::views::reverse) {
    if (!has_batch(schedule, size)) {
      continue;
    }
    const double to_matter = std::max(floor_tokens_per_s, finds_best ? reach.tokens_per_s : 0);
    double bound = rate_with(schedule, size, scaled(per_sequence, size));
    double of_smaller = std::numeric_limits<double>::infinity();
    if (bound >= to_matter) {
      const PassTime time = cases.time(ranks, choice, size);
      bound = rate_with(schedule, size, time);
      per_sequence = scaled(time, 1.0 / size);
      of_smaller = layout_.dp * rate_per_replica(per_sequence, seq_, layout_.pp, shard_) /
                   (1 + straggler_share_);
    }
    reach.tokens_per_s = std::max(reach.tokens_per_s, bound);
    if (bound >= floor_tokens_per_s) {
      reach.sizes = {std::min(reach.sizes.min, size), std::max(reach.sizes.max, size)};
    }
    if (of_smaller < to_matter) {
      reach.tokens_per_s = std::max(reach.tokens_per_s, of_smaller);
      return;
    }
  }
}

// A recomputation counts only for the micro-batches that no cheaper one can hold.
double Bounds::given_experts(BestCases& cases, const BestCases::Ranks& ranks,
                             const BoundHints& hints) const {
  constexpr std::size_t max_compared = 8;
  Reach reach;
  for (const ScheduleOffer* schedule : {&hints.interleaved, &hints.plain}) {
    const Bytes room = room_on(*schedule);
    if (!runs(*schedule, false) || room.value < 0) {
      continue;
    }
    const std::span<const int> offered = sizes_between(
        hints.micro_batches, 0, batches_.most() / (1.0 * min_dp_ * round_of(*schedule)));
    std::array<double, max_compared> largest{};
    for (std::size_t i = 0; i < hints.recomputes.size() && !offered.empty(); ++i) {
      RecomputeChoice choice = hints.recomputes[i];
      choice.ep_overlap = choice.ep_overlap && layout_.ep > 1 && runs(*schedule, true);
      double held_by_cheaper = 0;
      for (std::size_t cheaper = 0; cheaper < std::min(i, max_compared); ++cheaper) {
        if (is_no_slower(hints.recomputes[cheaper], choice)) {
          held_by_cheaper = std::max(held_by_cheaper, largest[cheaper]);
        }
      }
      if (held_by_cheaper >= offered.back()) {
        continue;
      }
      const double most = max_sequences(*schedule, cases.memory(ranks, choice), room);
      if (i < max_compared) {
        largest[i] = most;
      }
      add_sizes(reach, cases, ranks, *schedule, choice, sizes_between(offered, held_by_cheaper, most),
                hints.floor_tokens_per_s, true);
    }
  }
  return reach.tokens_per_s;
}

MicroBatchRange Bounds::sizes_that_reach_floor(BestCases& cases, const BestCases::Ranks& ranks,
                                               const RecomputeChoice& choice,
                                               const BoundHints& hints) const {
  Reach reach;
  for (const ScheduleOffer* schedule : {&hints.interleaved, &hints.plain}) {
    if (runs(*schedule, choice.ep_overlap)) {
      const double most = max_sequences(*schedule, cases.memory(ranks, choice), room_on(*schedule));
      add_sizes(reach, cases, ranks, *schedule, choice, sizes_between(hints.micro_batches, 0, most),
                hints.floor_tokens_per_s, false);
    }
  }
  return reach.sizes;
}

// The whole batch is one micro-batch, which waits for no exchange and holds no experts.
double Bounds::per_gpu_given_tp(const Setup& setup, int seq, const BatchRange& batches,
                                const ModelShard& shard) {
  // A capacity factor below 1 drops tokens, so the experts' load can be less than an even share.
  const double capacity = setup.job.training.capacity_factor;
  const double expert_load = capacity > 0 ? std::min(capacity, 1.0) : 1;
  const double tokens = static_cast<double>(std::max(batches.most(), 1)) * seq;
  const MicroBatch whole{.seq = static_cast<double>(seq),
                         .hidden = static_cast<double>(setup.job.model.hidden),
                         .tokens = tokens,
                         .residual_tokens = tokens / shard.tp,
                         .routed_tokens = expert_load * tokens / shard.tp,
                         .expert_part = 0,
                         .tensor = {{}, 1, setup.fabric.in_node},
                         .dispatch = &setup.best_dispatch};
  const Seconds compute = micro_batch_time(shard, whole, 1, setup).whole_model_compute;
  return tokens / (shard.tp * compute.value) * rounding_margin;
}

}  // namespace shardshift::transformer
