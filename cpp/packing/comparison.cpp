#include "packing/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "packing/dynamic_rules.hpp"
#include "search/recommended.hpp"

namespace shardshift::packing {
namespace {

OverDraws spread_of(const std::vector<double>& draws, double expected) {
  const auto [low, high] = std::ranges::minmax(draws);
  return {.low = std::min(low, expected), .expected = expected, .high = std::max(high, expected)};
}

std::vector<double> draw_gains(const TimedRun& a, const TimedRun& b) {
  std::vector<double> gains(a.steps.size());
  std::ranges::transform(
      a.steps, b.steps, gains.begin(),
      [](const TimedStep& of_a, const TimedStep& of_b) { return of_b.total() / of_a.total(); });
  return gains;
}

Strategy best_strategy(const DocumentModel& model, const Workload& workload,
                       const AxisLimits& limits) {
  if (const std::optional<Scored> best = recommended_layout(model, workload, limits)) {
    return strategy_in(model, workload, best->layout);
  }
  // A layout that Megatron's scheduler refuses may need little memory, which would mislead.
  return {.workload = workload,
          .scored = may_regroup(workload.packing) ? std::nullopt
                                                  : min_memory_layout(model, workload, limits)};
}

}  // namespace

Strategy strategy_in(const DocumentModel& model, const Workload& workload, const Layout& layout) {
  auto [score, run] = model.document_scorer(workload).outcome(layout);
  return {.workload = workload,
          .scored = Scored{layout, score},
          .run = score.fits ? std::move(run) : std::nullopt};
}

OverDraws throughput_of(const Strategy& strategy) {
  std::vector<double> rates;
  for (const TimedStep& step : strategy.run.value().steps) {
    rates.push_back(static_cast<double>(strategy.workload.batch_tokens) / step.total().value);
  }
  return spread_of(rates, strategy.scored.value().score.tokens_per_s);
}

std::optional<OverDraws> gain_of(const Strategy& a, const Strategy& b) {
  if (!a.run || !b.run || !a.scored || !b.scored) {
    return std::nullopt;
  }
  return spread_of(draw_gains(*a.run, *b.run),
                   a.scored->score.tokens_per_s / b.scored->score.tokens_per_s);
}

int PackingComparison::typical_draw() const {
  const std::optional<TimedRun>& balanced = (*this)[Packing::balanced].run;
  const std::optional<TimedRun>& dynamic = (*this)[Packing::dynamic].run;
  int typical = 0;
  double nearest = std::numeric_limits<double>::infinity();
  for (int draw = 0; balanced && draw < std::ssize(balanced->steps); ++draw) {
    const Seconds step = balanced->steps[draw].total();
    const double ratio = step / balanced->mean_step();
    const double off = std::abs(
        (dynamic ? ratio * (dynamic->mean_step() / dynamic->steps[draw].total()) : ratio) - 1);
    if (off < nearest - rate_resolution) {
      nearest = off;
      typical = draw;
    }
  }
  return typical;
}

PackingComparison compare_packings(const DocumentModel& model, const Workload& workload,
                                   const AxisLimits& limits, const Progress& progress) {
  const Packing scheduler =
      workload.packing == Packing::hybrid ? Packing::hybrid : Packing::dynamic;
  PackingComparison comparison{.why_no_dynamic =
                                   why_no_regrouping(*model.job(), workload.gpus, scheduler)};
  for (std::size_t index = 0; index < compared_packings.size(); ++index) {
    progress.count(index, compared_packings.size(), "packings searched");
    Workload packed = workload;
    packed.packing = may_regroup(compared_packings[index]) ? scheduler : compared_packings[index];
    if (may_regroup(packed.packing) && !comparison.why_no_dynamic.empty()) {
      continue;
    }
    const Strategy& strategy = comparison.strategies[index] = best_strategy(model, packed, limits);
    if (strategy.run && strategy.scored) {
      const StepTimer timer(model.setup(), packed, model.corpus(packed));
      constexpr double rounding = 1 + 1e-9;
      comparison.bound_tokens_per_s =
          std::max(comparison.bound_tokens_per_s,
                   rounding * timer.draws().step_tokens /
                       timer.min_step(strategy.scored->layout, strategy.run->optimizer).value);
    }
  }
  return comparison;
}

}  // namespace shardshift::packing
