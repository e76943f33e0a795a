#include "packing/timed_draws.hpp"

#include <algorithm>
#include <utility>

namespace shardshift::packing {
namespace {

void add_share(transformer::MicroBatchTime& sum, double share,
               const transformer::MicroBatchTime& time, std::size_t kinds) {
  using Time = transformer::MicroBatchTime;
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    sum.layer[kind] += share * time.layer[kind];
  }
  for (const auto part : {&Time::body_layer, &Time::embedding, &Time::output, &Time::whole_model,
                          &Time::whole_model_compute, &Time::whole_model_tensor_hidden}) {
    sum.*part += share * time.*part;
  }
}

}  // namespace

TimedDraws::TimedDraws(const transformer::Setup& setup, int seq, const Layout& layout,
                       std::shared_ptr<const PlacedDraws> placed)
    : TimedDraws(setup, seq, layout) {
  placed_ = std::move(placed);
  if (placed_->shapes_vary) {
    timer_.vary_shapes();
  }
  double rank_rounds = 0;
  for (const PlacedStep& step : placed_->steps) {
    rounds_.push_back(step.rounds);
    rank_rounds += 1.0 * step.rounds * placed_->ranks.count;
  }
  const std::size_t kinds = shard().kinds.size();
  double rank_tokens = 0;
  std::vector<double> attention;
  for (const LoadClass& like : placed_->classes) {
    const double tokens = pads_micro_batches(setup.job.training)
                              ? static_cast<double>(placed_->ranks.tokens)
                              : like.tokens;
    attention = like.attention;
    for (double& share : attention) {
      share *= like.tokens / tokens;
    }
    const transformer::MicroBatchTime time = timer_.time(like.ranks, tokens, attention);
    class_times_.push_back(time.whole_model);
    add_share(mean_, like.count * like.ranks / rank_rounds, time, kinds);
    rank_tokens += like.count * tokens / rank_rounds;
  }
  mean_.min_slowest = transformer::min_slowest_stage(mean_, shard(), pp_);
  mean_batch_ = timer_.batch(1, rank_tokens);
}

TimedDraws TimedDraws::padded(const transformer::Setup& setup, int seq, const Layout& layout,
                              const Draws& draws) {
  TimedDraws timed(setup, seq, layout);
  const Ranks ranks = Ranks::of(layout, seq, Packing::padded);
  for (const DrawnStep& step : draws.steps) {
    timed.rounds_.push_back(padded_rounds(step.size(), ranks));
  }
  const auto tokens = static_cast<double>(ranks.tokens);
  timed.mean_ = timed.timer_.time(layout.cp, tokens, std::vector<double>(draws.kinds, 1));
  timed.mean_.min_slowest = transformer::min_slowest_stage(timed.mean_, timed.shard(), layout.pp);
  timed.mean_batch_ = timed.timer_.batch(layout.cp, tokens);
  timed.slowdowns_.fill(std::vector<double>(draws.size(), 1));
  return timed;
}

// A group starts once all its ranks are free. Under 1F1B the first stage has pp micro-batches in
// flight, so one ends no sooner than a stage's work after the one before it, nor than its whole way
// through the model after the one pp before it. Equal ones give the plain pipeline's m + pp − 1.
Seconds run_loads(const PlacedStep& step, const Ranks& ranks, std::span<const Seconds> times,
                  int pp, bool lockstep, std::span<Seconds> starts) {
  const int unit = std::max(ranks.group, 1);
  const std::size_t lanes = ranks.count / unit;
  std::vector<Seconds> clocks(lanes);
  std::vector<Seconds> earlier(pp > 1 ? lanes * pp : 0);  // after each of the last pp waves
  Seconds last;
  for (std::size_t index = 0; index < step.loads.size(); ++index) {
    const ClassedLoad& load = step.loads[index];
    const std::size_t slot = load.wave % pp * lanes;
    const auto own = std::span(clocks).subspan(load.first_rank / unit, load.ranks / unit);
    const Seconds start = std::ranges::max(own);
    const Seconds time = times[index];
    Seconds end = start + time / pp;
    if (pp > 1) {
      const auto before = std::span(earlier).subspan(slot + load.first_rank / unit, own.size());
      end = std::max(end, std::ranges::max(before) + time);
    }
    std::ranges::fill(own, end);
    last = std::max(last, end);
    if (!starts.empty()) {
      starts[index] = start;
    }
    if (index + 1 == step.loads.size() || step.loads[index + 1].wave != load.wave) {
      if (lockstep) {
        std::ranges::fill(clocks, last);
      }
      if (pp > 1) {
        std::ranges::copy(clocks, std::span(earlier).subspan(slot).begin());
      }
    }
  }
  return last;
}

std::vector<Seconds> TimedDraws::times_of(const PlacedStep& step) const {
  std::vector<Seconds> times(step.loads.size());
  std::ranges::transform(step.loads, times.begin(), [this](const ClassedLoad& load) {
    if (load.load_class < 0) {
      return Seconds{};
    }
    return placed_ ? load.weight * class_times_[load.load_class] : mean_.whole_model;
  });
  return times;
}

double TimedDraws::slowdown(int draw, bool lockstep) {
  std::vector<double>& slowdowns = slowdowns_[lockstep ? 1 : 0];
  if (slowdowns.empty()) {
    for (const PlacedStep& step : placed_->steps) {
      Seconds busy;
      const std::vector<Seconds> times = times_of(step);
      for (std::size_t index = 0; index < times.size(); ++index) {
        busy += step.loads[index].ranks * times[index];
      }
      slowdowns.push_back(std::max(run_loads(step, placed_->ranks, times, pp_, lockstep) * pp_ /
                                       (step.rounds + pp_ - 1),
                                   busy / placed_->ranks.count / step.rounds) /
                          mean_.whole_model);
    }
  }
  return slowdowns[draw];
}

}  // namespace shardshift::packing
