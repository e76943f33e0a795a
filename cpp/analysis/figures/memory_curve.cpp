#include "analysis/figures/memory_curve.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <string_view>

#include "analysis/phases.hpp"
#include "analysis/trust.hpp"
#include "base/ladder.hpp"
#include "domain/limits.hpp"
#include "search/recommended.hpp"

namespace shardshift {
namespace {

// The plan's layouts by length, in the phases that have the first one's GPUs and batch.
std::map<Count, Scored> planned_layouts(const Scenario& scenario, const CostModel& model,
                                        const Progress& progress) {
  Plans plans(model, scenario, Plans::BreakEven::skip, progress);
  const Workload& first = scenario.phases.front().workload;
  std::map<Count, Scored> planned;
  for (const PhaseSummary& phase : phase_summaries(plans)) {
    if (phase.adaptive.runs() && phase.workload.gpus == first.gpus &&
        phase.workload.batch_tokens == first.batch_tokens) {
      planned.try_emplace(phase.workload.seq, *phase.adaptive.scored);
    }
  }
  return planned;
}

std::vector<Count> curve_lengths(const Scenario& scenario, const CostModel& model) {
  const auto [shortest, longest] = std::ranges::minmax(
      scenario.phases, {}, [](const Phase& phase) { return phase.workload.seq; });
  // A fixed batch must be whole sequences, so there the lengths in between only add noise.
  const int per_doubling = model.capabilities().fixed_batch ? 2 : 8;
  // Of a run at one length, so that the curve has somewhere to go.
  constexpr Count min_span = 16;
  const Count min_seq = std::max(shortest.workload.seq / 2, 1);
  const Count max_seq = std::max(Count{longest.workload.seq} * 3 / 2, min_seq * min_span);
  std::vector<Count> lengths = ladder(min_seq, std::min<Count>(max_seq, limits::seq), per_doubling);
  for (const Phase& phase : scenario.phases) {
    lengths.push_back(phase.workload.seq);
  }
  std::ranges::sort(lengths);
  lengths.erase(std::ranges::unique(lengths).begin(), lengths.end());
  return lengths;
}

FilledLayout filled(const CostModel& model, const Workload& workload, const Layout& layout) {
  constexpr std::array<std::string_view, 4> state_terms{"state", "weights", "gradients",
                                                        "optimizer"};
  const Breakdown breakdown = model.explain(workload, layout);
  MemoryParts parts;
  for (const Term<Bytes>& term : breakdown.memory) {
    if (std::ranges::contains(state_terms, term.name)) {
      parts.state += term.amount;
    } else if (term.name == "activations") {
      parts.activations += term.amount;
    }
  }
  parts.other =
      std::max(breakdown.score.required_memory - parts.state - parts.activations, Bytes{});
  return {{layout, breakdown.score}, parts};
}

// The first of the favoured shardings that ties with the best, or else the best.
std::optional<Scored> layout_to_hold(const Scenario& scenario, const CostModel& model,
                                     const Workload& workload, std::span<const Layout> favoured) {
  const std::optional<Scored> best = recommended_layout(model, workload, scenario.search);
  if (!best) {
    return best;
  }
  const double min_rate = best->score.tokens_per_s * (1 - tie_band(scenario));
  for (const Layout& sharding : favoured) {
    const std::optional<Scored> tuned =
        retune(model.within_margin(), workload, scenario.search, sharding);
    if (tuned && !faster(min_rate, tuned->score.tokens_per_s)) {
      return tuned;
    }
  }
  return best;
}

// The global batch follows the length, and is no choice.
bool same_but_batch(Layout a, const Layout& b) {
  a.global_batch = b.global_batch;
  return a == b;
}

}  // namespace

std::vector<MemoryPoint> memory_curve(const Scenario& scenario, const CostModel& model,
                                      const Progress& progress) {
  const std::vector<Count> lengths = curve_lengths(scenario, model);
  const std::map<Count, Scored> planned = planned_layouts(scenario, model, progress.part(0, 0.5));
  std::vector<MemoryPoint> points;
  std::optional<Layout> held;
  std::optional<Layout> former;
  for (const Count seq : lengths) {
    MemoryPoint& point = points.emplace_back();
    point.workload = scenario.phases.front().workload;
    point.workload.seq = static_cast<int>(seq);
    const auto ahead = planned.lower_bound(seq);
    std::vector<Layout> favoured;
    if (held) {
      favoured.push_back(*held);
    }
    if (ahead != planned.end()) {
      favoured.push_back(ahead->second.layout);
    }
    const std::optional<Scored> next =
        ahead != planned.end() && ahead->first == seq
            ? ahead->second
            : layout_to_hold(scenario, model, point.workload, favoured);
    point.changes = held && !(next && same_but_batch(*held, next->layout));
    if (point.changes) {
      former = held;
    }
    held = next.transform([](const Scored& scored) { return scored.layout; });
    const auto fill_here = [&](const Layout& layout) {
      return filled(model, point.workload, layout);
    };
    point.held = held.transform(fill_here);
    point.former = former.transform(fill_here);
    progress.part(0.5, 1).count(points.size(), lengths.size(), "lengths searched");
  }
  return points;
}

}  // namespace shardshift
