#include "cost/transformer/step/fast/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cost/transformer/hardware/stragglers.hpp"

namespace shardshift::transformer {
namespace {

Stage whole_model_stage(const ModelShard& shard) {
  Stage stage{.first = true, .last = true};
  for (const Layer& layer : shard.kinds) {
    stage.counts[stage.kinds++] = static_cast<std::int16_t>(layer.count);
  }
  return stage;
}

// Whether `a` recomputes only what `b` does, and may overlap wherever that may.
bool is_no_slower(const RecomputeChoice& a, const RecomputeChoice& b) {
  const bool part = a.recompute == b.recompute && a.modules != 0 && (a.modules & ~b.modules) == 0;
  return (a.recompute == Recompute::none || b.recompute == Recompute::full || part) &&
         (a.ep_overlap || !b.ep_overlap);
}

std::span<const int> up_to(double max, std::span<const int> sizes) {
  return {sizes.begin(), std::ranges::find_if(sizes, [&](int size) { return size > max; })};
}

}  // namespace

Bounds::Bounds(const Setup& setup, int seq, const BatchRange& batches, const Layout& layout,
               const ModelShard& shard, int min_dp, int max_zero)
    : setup_(setup),
      seq_(seq),
      batches_(batches),
      layout_(layout),
      shard_(shard),
      min_dp_(min_dp),
      sequences_per_replica_(1.0 * batches.most() / layout.dp) {
  count_state(max_zero);
  if (usable_.value >= 0) {
    straggler_share_ = straggler_share(min_dp * layout.replica_gpus(), setup);
    count_update();
  }
}

Bytes Bounds::on_gpu(const RankParameters& params, ShardShares shares, int zero) const {
  const ZeroStage& stage = setup_.zero[layout_.pp > 1 ? 1 : 0][zero];
  const State state = state_of(params, zero > 0 ? shares : ShardShares{}, stage);
  return state.total() - offloaded_state(state, stage, setup_).total();
}

// At best, ZeRO shards the state over every rank that holds the same parameters.
void Bounds::count_state(int max_zero) {
  const int pp = layout_.pp;
  const double replicas = layout_.dp * layout_.cp;
  const double part = expert_part(layout_);
  const ShardShares shares{.dense = 1 / replicas, .experts = 1 / (replicas * layout_.tp * part)};
  usable_ = setup_.job.cluster.accelerator.memory * rounding_margin -
            runtime_memory(min_dp_ * layout_.replica_gpus(), setup_) -
            (1 + setup_.framework.allocator_slack) * weight_gradient_buffers(shard_);
  if (pp == 1) {
    const RankParameters params =
        stage_parameters(whole_model_stage(shard_), shard_, part, setup_).params;
    const Bytes left = usable_ - on_gpu(params, shares, max_zero);
    if (left.value >= 0 && on_gpu(params, shares, 1) > usable_) {
      count_repeated_exchanges(params, shares);
    }
    usable_ = left;
    return;
  }
  // Some stage has the mean of the state, and for each kind of layer some stage has its share.
  Bytes whole;
  Bytes fullest;
  body_state_ = {std::numeric_limits<double>::infinity()};
  for (const Layer& layer : shard_.kinds) {
    const Bytes state =
        on_gpu({.dense = layer.dense_set, .experts = part * layer.expert_set}, shares, max_zero);
    whole += layer.count * state;
    fullest = std::max(fullest, std::ceil(layer.count / pp) * state);
    body_state_ = layer.body_share > 0 ? std::min(body_state_, state) : body_state_;
  }
  if (std::max(fullest, whole / pp) > usable_) {
    usable_ = {-1};
  }
}

// ZeRO 2 and 3 exchange for each micro-batch. Where sharding the experts within a node leaves too
// much, or else the dense layers, that is on a ring through the NICs.
void Bounds::count_repeated_exchanges(const RankParameters& params, ShardShares shares) {
  const bool of_experts = params.experts.count() > 0;
  const double stride = of_experts ? layout_.ep * layout_.etp : layout_.tp;
  const double on_node = std::ceil(setup_.fabric.node_gpus / stride);
  ShardShares within_node = shares;
  (of_experts ? within_node.experts : within_node.dense) = 1 / on_node;
  if (on_gpu(params, within_node, 3) <= usable_ || on_gpu(params, shares, 3) > usable_) {
    return;
  }
  const Parameters& sent = of_experts ? params.experts : params.dense;
  const ZeroStage& zero = setup_.zero[0][on_gpu(params, shares, 2) > usable_ ? 3 : 2];
  const double gathers = zero.gathers_each_micro_batch ? zero.gathers : 0;
  // Each rank of a ring sends all but its own shard, which has to fit.
  const RankParameters alone =
      of_experts ? RankParameters{.experts = sent} : RankParameters{.dense = sent};
  const double min_ranks = std::max(on_gpu(alone, {}, 3) / usable_, 2.0);
  data_time_each_micro_batch_ =
      (1 - 1 / min_ranks) *
      (reduced_gradients(sent, zero) + gathers * gathered_weights(sent, zero)) /
      (on_node * setup_.fabric.inter_node.bandwidth);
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
         (min_dp_ < layout_.dp ||
          batches_.most() % static_cast<int>(unit) <= batches_.most() - batches_.least());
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
double Bounds::rate(double sequences, double micro_batches, Seconds passes, Seconds hiding) const {
  const Seconds data = exposed(std::max(data_time_, micro_batches * data_time_each_micro_batch_),
                               hiding, setup_.overlap(setup_.framework.data_overlap));
  return sequences * seq_ / (passes + data + update_time_).value * rounding_margin;
}

double Bounds::given_stages(const Layout& staged, const PipelineTime& pipeline) const {
  const Seconds hiding = hiding_micro_batches(pipeline_of(staged)) * pipeline.slowest;
  return usable_.value < 0 ? 0
                           : rate(staged.global_batch, pipeline_of(staged).micro_batches,
                                  pipeline.total, layout_.pp > 1 ? hiding : pipeline.total);
}

// More micro-batches spread the bubble and the update further, so each dp is given the most that
// it can have. A smaller dp may run more of them, but no more sequences.
double Bounds::rate_with(const ScheduleOffer& schedule, int sequences, Seconds whole_model,
                         Seconds slowest) const {
  const int pp = layout_.pp;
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
    const Seconds bubble = whole_model - slowest;
    const double vpp = schedule.max_vpp == 1
                           ? 1
                           : std::clamp(std::sqrt(std::max(bubble / (m * per_chunk), 0.0)),
                                        1.0 * schedule.min_vpp, 1.0 * schedule.max_vpp);
    const Seconds passes =
        (m * slowest + std::max(bubble, Seconds{}) / vpp + (m * vpp + pp - 1) * per_chunk) *
        (1 + straggler_share_);
    // Without a pipeline, ZeRO 2 and 3 can spread the exchanges over all the passes.
    const Seconds in_pipeline =
        schedule.max_vpp == 1 ? whole_model / pp : pp * (1 - 1.0 / schedule.max_vpp) * slowest;
    return rate(batch_sequences, m, passes, pp > 1 ? in_pipeline : passes);
  };
  const double round = round_of(schedule);
  const double m = round * std::floor(batches_.most() / (round * layout_.dp * sequences));
  const double best = m > 0 ? rate_of(m * layout_.dp * sequences, m) : 0;
  return (m + round) * min_dp_ * sequences <= batches_.most()
             ? std::max(best, rate_of(batches_.most(), m + round))
             : best;
}

// The bubble grows with the micro-batch, and a step that reaches the floor has only so much time.
// The times are for each sequence.
double Bounds::max_sequences_in_time(const ScheduleOffer& schedule, Seconds whole_model,
                                     Seconds slowest, Seconds for_passes) const {
  const Seconds for_bubble = for_passes - sequences_per_replica_ * slowest;
  if (for_bubble.value < 0) {
    return 0;
  }
  const Seconds bubble = std::max(whole_model - slowest, Seconds{}) / schedule.max_vpp;
  const double in_one_round = for_passes / (round_of(schedule) * slowest + bubble);
  return bubble * in_one_round > for_bubble ? for_bubble / bubble : in_one_round;
}

// What a step that reaches the floor has left for them.
Seconds Bounds::time_for_passes(double floor_tokens_per_s) const {
  const Seconds shown_data = (1 - setup_.overlap(setup_.framework.data_overlap)) * data_time_;
  const Seconds step{1.0 * batches_.most() * seq_ * rounding_margin / floor_tokens_per_s};
  return (step - update_time_ - shown_data) / (1 + straggler_share_);
}

// From the largest down. The pace of each size rules out smaller ones too, so few are timed. The
// floor may rise as it goes, and `reached` tells whether to go on.
template <typename Reached>
void Bounds::each_size_that_reaches(Sizes sizes, BestCases& cases, const BestCases::Ranks& ranks,
                                    const RecomputeChoice& choice, const double& floor_tokens_per_s,
                                    Reached reached) const {
  const Seconds for_passes = sizes.left.empty() ? Seconds{} : time_for_passes(floor_tokens_per_s);
  while (!sizes.left.empty()) {
    const int size = sizes.left.back();
    double max = size - 1;
    if (has_batch(sizes.schedule, size)) {
      const PassTime time = cases.time(ranks, choice, size);
      const Seconds slowest = min_slowest(time);
      const double in_time = max_sequences_in_time(sizes.schedule, time.whole_model / size,
                                                   slowest / size, for_passes);
      if (size <= in_time) {
        const double bound = rate_with(sizes.schedule, size, time.whole_model, slowest);
        if (bound >= floor_tokens_per_s && !reached(size, bound)) {
          return;
        }
      }
      max = std::min(max, in_time);
    }
    sizes.left = up_to(max, sizes.left);
  }
}

// Up to the largest that would reach the floor with no recomputation, if memory allowed.
Bounds::Sizes Bounds::sizes_in_time(BestCases& cases, const BestCases::Ranks& ranks,
                                    const ScheduleOffer& schedule, const BoundHints& hints,
                                    Seconds slowest_pace, Seconds for_passes) const {
  if (!runs(schedule, false) || room_on(schedule).value < 0) {
    return {schedule, {}};
  }
  const PassTime& pace = ranks.per_sequence;
  const Sizes all{
      schedule,
      up_to(std::min(batches_.most() / (1.0 * min_dp_ * round_of(schedule)),
                     max_sequences_in_time(schedule, pace.whole_model, slowest_pace, for_passes)),
            hints.micro_batches)};
  int largest = 0;
  const RecomputeChoice cheapest{.ep_overlap = ranks.cheapest.ep_overlap && runs(schedule, true)};
  each_size_that_reaches(all, cases, ranks, cheapest, hints.floor_tokens_per_s,
                         [&](int size, double) {
                           largest = size;
                           return false;
                         });
  return {schedule, up_to(largest, all.left)};
}

// A recomputation counts only for the micro-batches that no cheaper one can hold.
double Bounds::given_experts(BestCases& cases, const BestCases::Ranks& ranks, Seconds slowest_pace,
                             const BoundHints& hints) const {
  constexpr std::size_t max_compared = 8;
  double best = hints.floor_tokens_per_s / rounding_margin;
  const Seconds for_passes = time_for_passes(hints.floor_tokens_per_s);
  if (usable_.value < 0 || for_passes < sequences_per_replica_ * slowest_pace) {
    return best;
  }
  for (const ScheduleOffer* schedule : {&hints.interleaved, &hints.plain}) {
    const std::span<const int> sizes =
        sizes_in_time(cases, ranks, *schedule, hints, slowest_pace, for_passes).left;
    std::array<std::size_t, max_compared> held{};  // how many of the sizes
    for (std::size_t i = 0; i < hints.recomputes.size() && !sizes.empty(); ++i) {
      RecomputeChoice choice = hints.recomputes[i];
      choice.ep_overlap = choice.ep_overlap && layout_.ep > 1 && runs(*schedule, true);
      std::size_t held_by_cheaper = 0;
      for (std::size_t cheaper = 0; cheaper < std::min(i, max_compared); ++cheaper) {
        if (held[cheaper] > held_by_cheaper && is_no_slower(hints.recomputes[cheaper], choice)) {
          held_by_cheaper = held[cheaper];
        }
      }
      if (held_by_cheaper == sizes.size()) {
        continue;
      }
      const std::span<const int> fitting =
          up_to(max_sequences(*schedule, cases.memory(ranks, choice), room_on(*schedule)),
                sizes.subspan(held_by_cheaper));
      if (i < max_compared) {
        held[i] = held_by_cheaper + fitting.size();
      }
      each_size_that_reaches({*schedule, fitting}, cases, ranks, choice, best,
                             [&](int, double bound) {
                               best = bound;
                               return true;
                             });
    }
  }
  return best;
}

MicroBatchRange Bounds::sizes_that_reach_floor(BestCases& cases, const BestCases::Ranks& ranks,
                                               const RecomputeChoice& choice,
                                               const BoundHints& hints) const {
  MicroBatchRange range{.min = std::numeric_limits<int>::max(), .max = 0};
  for (const ScheduleOffer* schedule : {&hints.interleaved, &hints.plain}) {
    if (runs(*schedule, choice.ep_overlap)) {
      const double most = max_sequences(*schedule, cases.memory(ranks, choice), room_on(*schedule));
      each_size_that_reaches({*schedule, up_to(most, hints.micro_batches)}, cases, ranks, choice,
                             hints.floor_tokens_per_s, [&](int size, double) {
                               range = {std::min(range.min, size), std::max(range.max, size)};
                               return true;
                             });
    }
  }
  return range;
}

// A step lasts as long as one micro-batch's way through the whole model, or longer.
double Bounds::per_gpu_given_grid(BestCases& cases, const BestCases::Ranks& ranks,
                                  const BatchRange& batches, const BoundHints& hints) {
  const MicroBatch& one = ranks.one;
  const Seconds step{batches.most() * one.seq * rounding_margin / hints.floor_tokens_per_s};
  Seconds per_sequence = ranks.per_sequence.whole_model;
  std::span<const int> sizes = up_to(batches.most(), hints.micro_batches);
  while (!sizes.empty() && sizes.back() * per_sequence > step) {
    sizes = up_to(step / per_sequence, sizes.first(sizes.size() - 1));
    if (!sizes.empty()) {
      per_sequence = cases.time(ranks, ranks.cheapest, sizes.back()).whole_model / sizes.back();
    }
  }
  return sizes.empty() ? 0 : one.tokens / (one.tensor.ranks * per_sequence.value) * rounding_margin;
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
