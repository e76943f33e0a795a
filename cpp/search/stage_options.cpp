#include "search/stage_options.hpp"

#include <algorithm>
#include <optional>

#include "domain/model/layer_order.hpp"
#include "search/balanced_split.hpp"

namespace shardshift {
namespace {

constexpr int max_offered_vpp = 16;
// The layers' costs shift with the length, so stages are balanced at each of these.
constexpr int balanced_lengths[]{4 << 10, 32 << 10, 256 << 10, 2 << 20};
// A split is offered where it takes this much off the slowest stage of those already on offer.
constexpr double min_balancing_gain = 0.01;

int divided_up(int number, int divisor) { return (number + divisor - 1) / divisor; }

// Each vpp that shortens the longest chunk. The embedding and the loss may each fill a chunk.
std::vector<int> offered_vpps(int layers, int pp) {
  std::vector<int> vpps{1};
  for (int vpp = 2; pp > 1 && vpp <= max_offered_vpp && pp * vpp <= layers + 2; ++vpp) {
    if (divided_up(layers, pp * vpp) < divided_up(layers, pp * (vpp - 1)) ||
        divided_up(layers + 2, pp * vpp) < divided_up(layers + 2, pp * (vpp - 1))) {
      vpps.push_back(vpp);
    }
  }
  return vpps;
}

// Each stage's layers, shared evenly among its chunks. The last stage's shortest has the loss.
std::optional<StageSplit> spread_over_chunks(const std::vector<int>& stages, int vpp) {
  std::vector<int> chunks;
  for (int lap = 0; lap < vpp; ++lap) {
    for (const int& layers : stages) {
      chunks.push_back((layers + (&layers == &stages.back() ? vpp - 1 - lap : lap)) / vpp);
    }
  }
  return split_of(chunks);
}

// The split that gives each stage the stated number of layers.
std::optional<StageSplit> stated_split(const std::vector<int>& stages, int vpp, int layers,
                                       const std::vector<StageSplit>& defaults) {
  const int pp = static_cast<int>(stages.size());
  for (const StageSplit& split : defaults) {
    if (split.by_stage(pp, vpp) == stages) {
      return split;
    }
  }
  // Try the end chunks that leave the rest of the end stages nearest to an even share.
  const int rest = (vpp - 1) * (layers / (pp * vpp));
  for (int first = stages.front() - rest + vpp - 1; first > stages.front() - rest - vpp; --first) {
    for (int last = stages.back() - rest + vpp - 1; last > stages.back() - rest - vpp; --last) {
      const StageSplit split{.layers = layers, .first = first, .last = last};
      const bool covers = pp * vpp > 2 ? first + last <= layers : first + last == layers;
      if (first >= 0 && last >= 0 && covers && split.stage_layers(0, pp, vpp) == stages.front() &&
          split.stage_layers(pp - 1, pp, vpp) == stages.back() &&
          split.by_stage(pp, vpp) == stages) {
        return split;
      }
    }
  }
  const std::optional<StageSplit> spread = spread_over_chunks(stages, vpp);
  return spread && spread->layers == layers ? spread : std::nullopt;
}

// The last stage holds the fewest micro-batches, and is passed over.
ScheduleOffer fullest_stage(const ModelShape& shape, int pp, int vpp, const StageSplit& split) {
  ScheduleOffer fullest{.min_vpp = vpp, .max_vpp = vpp};
  if (pp == 1 || Count{pp} * vpp > shape.layers() + 2) {
    return fullest;
  }
  int leading = 0;
  for (const LayerGroup& group : shape.groups) {
    leading += group.leading ? group.count : 0;
  }
  std::vector<int> body_layers(pp);
  for (int chunk = 0, start = 0; chunk < pp * vpp; ++chunk) {
    const int end = std::min(start + split.chunk_layers(chunk, pp * vpp), shape.layers());
    body_layers[chunk % pp] += std::max(end - std::max(start, leading), 0);
    start = end;
  }
  for (int stage = 0; stage + 1 < pp; ++stage) {
    const double held = body_layers[stage] * (warm_up_chunks(stage, pp, vpp) + 1.0) / vpp;
    if (held > fullest.held_layers) {
      fullest.held_layers = held;
      fullest.layers = body_layers[stage];
    }
  }
  return fullest;
}

// Makes an offer hold for one more split.
void widen(ScheduleOffer& offer, const ScheduleOffer& added) {
  offer = offer.is_offered() ? ScheduleOffer{std::min(offer.min_vpp, added.min_vpp),
                                             std::max(offer.max_vpp, added.max_vpp),
                                             std::min(offer.layers, added.layers),
                                             std::min(offer.held_layers, added.held_layers)}
                             : added;
}

}  // namespace

StageOptions::StageOptions(const CostModel& model, const AxisLimits& limits)
    : model_(&model), limits_(&limits), joined_(joined_layers(model.job()->model)) {
  if (!limits[Axis::vpp].empty() || !limits.splits.empty() || !limits.stage_layers.empty()) {
    limited_offers_ = std::make_unique<PipelineOffers>();
  }
}

std::vector<StageSplit> StageOptions::default_splits(int pp, int vpp) const {
  const ModelShape& shape = model_->job()->model;
  const StageSplit even = even_split(shape.layers(), pp * vpp);
  std::vector<StageSplit> defaults{even};
  const StageSplit lightened = head_balanced_split(shape.layers(), pp, vpp, head_layers(shape));
  if (lightened != even) {
    defaults.push_back(lightened);
  }
  if (pp == 1 || shape.groups.size() == 1 || pp * vpp > shape.layers() + 1) {
    return defaults;
  }
  std::erase_if(defaults,
                [&](const StageSplit& split) { return cuts_any(split, pp * vpp, joined_); });
  if (layer_costs_.empty()) {
    for (const int seq : balanced_lengths) {
      layer_costs_.push_back(model_->layer_costs({.seq = seq}));
    }
  }
  for (const std::vector<double>& costs : layer_costs_) {
    const std::optional<StageSplit> split =
        costs.empty() ? std::nullopt : balanced_split(pp, vpp, costs, joined_);
    if (!split) {
      continue;
    }
    // A layout states only each stage's layers, so no two on offer may have the same.
    const double slowest = slowest_stage(*split, pp, vpp, costs);
    const auto is_as_good = [&](const StageSplit& known) {
      return slowest_stage(known, pp, vpp, costs) * (1 - min_balancing_gain) <= slowest ||
             known.by_stage(pp, vpp) == split->by_stage(pp, vpp);
    };
    if (std::ranges::none_of(defaults, is_as_good)) {
      defaults.push_back(*split);
    }
  }
  // The rules then say why it cannot run.
  return defaults.empty() ? std::vector{even} : defaults;
}

std::vector<StageSplit> StageOptions::splits_of(int pp, int vpp) const {
  const AxisLimits& limits = *limits_;
  if (!limits.splits.empty()) {
    return limits.splits;
  }
  std::vector<StageSplit> defaults = default_splits(pp, vpp);
  if (limits.stage_layers.empty()) {
    return defaults;
  }
  std::vector<StageSplit> stated;
  for (const std::vector<int>& stages : limits.stage_layers) {
    if (std::cmp_equal(stages.size(), pp)) {
      if (const auto split = stated_split(stages, vpp, model_->job()->model.layers(), defaults)) {
        stated.push_back(*split);
      }
    }
  }
  return stated;
}

const PipelineOffer& StageOptions::for_pipeline(int pp) const {
  return (limited_offers_ ? *limited_offers_ : model_->search_memory().pipelines).get(pp, [&] {
    const ModelShape& shape = model_->job()->model;
    const std::vector<int>& listed = (*limits_)[Axis::vpp];
    PipelineOffer offer{.plain = {.max_vpp = 0}, .interleaved = {.max_vpp = 0}};
    for (const int vpp : listed.empty() ? offered_vpps(shape.layers(), pp) : listed) {
      for (const StageSplit& split : splits_of(pp, vpp)) {
        offer.options.push_back({.vpp = vpp, .split = split});
        widen(vpp > 1 ? offer.interleaved : offer.plain, fullest_stage(shape, pp, vpp, split));
      }
    }
    return offer;
  });
}

}  // namespace shardshift
