#pragma once

#include <algorithm>
#include <cmath>

#include "cost/transformer/layer/micro_batch.hpp"
#include "cost/transformer/setup.hpp"

namespace shardshift::transformer {

// A step's micro-batches through pp stages of vpp chunks each (Narayanan et al., arXiv 2104.04473).
// Under 1F1B a stage warms up with forward passes, then alternates one forward with one backward,
// and cools down with backward passes. The interleaved schedule does the same chunk by chunk.
struct Pipeline {
  int pp = 1;
  int vpp = 1;
  double micro_batches = 1;
  bool ep_overlap = false;  // it runs one more forward pass ahead

  [[nodiscard]] PipelineSchedule schedule() const { return pipeline_schedule_for(vpp); }
  [[nodiscard]] bool interleaves() const { return schedule() == PipelineSchedule::interleaved; }
};

// The slowest stage works without a pause once it starts. Before and after that, one chunk of each
// other stage runs. With too few micro-batches to keep it busy, one's whole path sets the time.
inline Seconds bubble_time(Seconds slowest, Seconds all_stages, const Pipeline& pipeline) {
  const Seconds fill_and_drain = std::max(all_stages - slowest, Seconds{}) / pipeline.vpp;
  const Seconds starved = all_stages - pipeline.micro_batches * slowest;
  return fill_and_drain + std::max(starved, Seconds{}) * (1 - 1.0 / pipeline.vpp);
}

inline Seconds pipeline_time(Seconds slowest, Seconds all_stages, const Pipeline& pipeline) {
  return pipeline.micro_batches * slowest + bubble_time(slowest, all_stages, pipeline);
}

// The slowest stage under the best split of like layers, where the last stage also has `output`.
inline Seconds best_split_time(double layers, Seconds layer, Seconds output, int pp) {
  if (pp == 1) {
    return layers * layer + output;
  }
  const auto with_last = [&](double last) {
    return std::max(last * layer + output, std::ceil((layers - last) / (pp - 1)) * layer);
  };
  const double even = std::floor(std::max((layers - (pp - 1) * (output / layer)) / pp, 0.0));
  return std::min(with_last(even), with_last(even + 1));
}

// Where an interleaved pipeline has laps of short chunks and laps of long ones, short chunks catch
// up with the long ones ahead and wait. The warm-up's lead and each lighter stage absorb some of
// it. This is the wait in layers for each micro-batch; its form is read off the event simulation.
inline double lap_wait_layers(const StageSplit& split, const Pipeline& pipeline,
                              double output_layers) {
  const int pp = pipeline.pp;
  if (!pipeline.interleaves() || pp <= 3) {
    return 0;
  }
  const int middle = pp * pipeline.vpp - 2;
  const int rest = split.layers - split.first - split.last;
  const int short_chunk = rest / middle;
  const int long_chunks = rest % middle;
  if (long_chunks == 0 || long_chunks > pp * (pipeline.vpp - 1)) {
    return 0;
  }
  const double absorbed = (short_chunk + 2.0) / pp;
  const double last_excess = std::clamp(split.last + output_layers - short_chunk, 0.0, 1.0);
  const int with_extra = long_chunks % pp;
  const double relief = with_extra == 0 ? last_excess : (pp - with_extra - last_excess) * absorbed;
  return std::max(1 - absorbed - relief, 0.0);
}

// The forward passes, of one chunk each, that a stage runs before its first backward pass.
inline double chunks_in_flight(int stage, const Pipeline& pipeline) {
  return std::min<double>(
      warm_up_chunks(stage, pipeline.pp, pipeline.vpp) + (pipeline.ep_overlap ? 2 : 1),
      pipeline.micro_batches * pipeline.vpp);
}

// Each chunk passes a micro-batch on, and its gradient back. A rank sends its part of the
// residual stream.
inline Exchange stage_transfers(int vpp, const MicroBatch& batch, bool crosses_nodes,
                                const Setup& setup) {
  const Bytes part{half_bytes * setup.residual_streams * batch.tokens * batch.hidden /
                   batch.tensor.ranks};
  return send(2.0 * vpp, part, crosses_nodes, setup.fabric);
}

// Only an interleaved schedule has other work to do while it waits.
inline double transfer_hidden_share(int vpp, const Setup& setup) {
  return pipeline_schedule_for(vpp) == PipelineSchedule::interleaved
             ? setup.overlap(setup.shared.pipeline_overlap)
             : 0;
}

// The first and last stages each hold a tied embedding, and sum its gradient once a step.
inline Exchange tied_exchange(const Parameters& table, bool crosses_nodes, const Setup& setup) {
  return send(setup.job.model.tied_embeddings && table.trained > 0 ? 1 : 0,
              reduced_gradients(table, setup.zero[1][0]), crosses_nodes, setup.fabric);
}

}  // namespace shardshift::transformer
