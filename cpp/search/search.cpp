#include "search/search.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "search/bounded_search.hpp"

namespace shardshift {
namespace {

class TopSearch final : public BoundedSearch {
 public:
  TopSearch(const CostModel& model, const Workload& workload, const AxisLimits& limits,
            const SearchOptions& options)
      : BoundedSearch(model, workload, limits, !options.exhaustive),
        leaders_(options.top > 0 ? options.top : std::numeric_limits<std::size_t>::max(),
                 ranks_before) {}

  SearchResult result(const Progress& progress) {
    run_full(progress);
    best_full_rate_ = best_rate();
    raise_floor(best_full_rate_);
    run_idle();
    return {.layouts = leaders_.take_sorted(), .evaluated = evaluated()};
  }

  // For the fastest layout alone, which may be offered twice.
  void start_from(const Layout& layout) { run_like(layout); }

  // Only what beats the best of a smaller cluster is wanted, and that must use more GPUs.
  void look_beyond(const BestLayouts::OnCluster& smaller) {
    bounds().pass_over_fewer_gpus_than(smaller.gpus + 1);
    raise_floor(smaller.best ? smaller.best->score.tokens_per_s : 0);
  }

 private:
  void keep(const Scored& scored) override {
    if (space().idles(scored.layout) && !faster(scored.score.tokens_per_s, best_full_rate_)) {
      return;
    }
    leaders_.offer(scored);
    if (leaders_.full()) {
      raise_floor(leaders_.last().score.tokens_per_s);
    }
  }

  Leaders<Scored, decltype(&ranks_before)> leaders_;
  double best_full_rate_ = 0;
};

class ShardingSearch final : public BoundedSearch {
 public:
  using BoundedSearch::BoundedSearch;

  // `fastest` is of every layout, where that is known.
  std::vector<Scored> result(const std::optional<Scored>& fastest) {
    run_full();
    if (fastest) {
      run_idle_beside(*fastest);
    } else {
      run_idle();
    }
    Leaders<Scored, decltype(&ranks_before)> ranked(best_.size(), ranks_before);
    for (const auto& [sharding, scored] : best_) {
      ranked.offer(scored);
    }
    return ranked.take_sorted();
  }

 private:
  void keep(const Scored& scored) override {
    const auto [entry, is_new] = best_.try_emplace(sharding_of(scored.layout), scored);
    if (!is_new && ranks_before(scored, entry->second)) {
      entry->second = scored;
    }
  }

  std::map<Layout, Scored> best_;
};

class MinMemorySearch final : public LayoutVisitor {
 public:
  explicit MinMemorySearch(std::unique_ptr<Scorer> scorer) : scorer_(std::move(scorer)) {}

  // A micro-batch above the least never needs less memory.
  bool enter(const Layout& layout, Depth depth) override {
    if (depth == Depth::experts) {
      min_micro_batch_ = std::numeric_limits<int>::max();
    }
    return depth != Depth::micro_batch || layout.micro_batch <= min_micro_batch_;
  }

  void visit(const Layout& layout) override {
    min_micro_batch_ = std::min(min_micro_batch_, layout.micro_batch);
    const Score score = scorer_->score(layout);
    if (!smallest || score.required_memory < smallest->score.required_memory) {
      smallest = {layout, score};
    }
  }

  [[nodiscard]] bool hears_rejections() const override { return false; }

  std::optional<Scored> smallest;

 private:
  std::unique_ptr<Scorer> scorer_;
  int min_micro_batch_ = 0;
};

std::optional<Scored> first_of(const SearchResult& result) {
  return result.layouts.empty() ? std::nullopt : std::optional(result.layouts.front());
}

// Whether a larger cluster has every layout of a smaller one, as IdleDegrees says.
bool clusters_nest(const AxisLimits& limits) {
  const auto is_free = [&](Axis axis) { return limits[axis].empty(); };
  const auto allows_one = [&](Axis axis) { return limits.allows(axis, 1); };
  return !limits.plain && limits[Axis::sequence_parallel].size() < 2 &&
         std::ranges::all_of(std::array{Axis::dp, Axis::idle_gpus, Axis::global_batch}, is_free) &&
         std::ranges::all_of(std::array{Axis::tp, Axis::pp, Axis::cp}, allows_one);
}

bool is_remembered(const CostModel& model, const Workload& workload, const AxisLimits& limits) {
  return model.capabilities().idles_gpus && workload.documents == nullptr && clusters_nest(limits);
}

std::optional<Scored> on_cluster(int gpus, std::optional<Scored> scored) {
  if (scored) {
    scored->layout.idle_gpus = gpus - scored->layout.used_gpus();
  }
  return scored;
}

std::optional<Scored> best_beside(const BestLayouts::Neighbours& near, const CostModel& model,
                                  const Workload& workload, const AxisLimits& limits) {
  const auto& [below, above, latest] = near;
  if (above && (!above->best || above->best->layout.used_gpus() <= workload.gpus)) {
    return on_cluster(workload.gpus, above->best);
  }
  TopSearch search(model, workload, limits, {.top = 1});
  if (below) {
    search.look_beyond(*below);
  }
  if (const std::optional<Layout> like = below && below->best ? below->best->layout : latest) {
    search.start_from(*like);
  }
  const std::optional<Scored> found = first_of(search.result({}));
  const std::optional<Scored> smaller =
      below ? on_cluster(workload.gpus, below->best) : std::nullopt;
  return found && !(smaller && faster(smaller->score.tokens_per_s, found->score.tokens_per_s))
             ? found
             : smaller;
}

}  // namespace

SearchResult search(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                    const SearchOptions& options) {
  return TopSearch(model, workload, limits, options).result(options.progress);
}

std::optional<Scored> best_layout(const CostModel& model, const Workload& workload,
                                  const AxisLimits& limits) {
  if (!is_remembered(model, workload, limits)) {
    TopSearch search(model, workload, limits, {.top = 1});
    // Documents are slow to place, and whole sequences, which need the same memory, are quick.
    Workload whole_sequences = workload;
    whole_sequences.documents = nullptr;
    if (is_remembered(model, whole_sequences, limits)) {
      if (const auto like = best_layout(model, whole_sequences, limits)) {
        search.start_from(like->layout);
      }
    }
    return first_of(search.result({}));
  }
  BestLayouts& known = model.search_memory().best_layouts;
  const BestLayouts::Neighbours near = known.around(workload, limits);
  if (near.at_or_below && near.at_or_below->gpus == workload.gpus) {
    return near.at_or_below->best;
  }
  const std::optional<Scored> best = best_beside(near, model, workload, limits);
  known.add(workload, limits, best);
  return best;
}

std::optional<Scored> best_layout_reaching(const CostModel& model, const Workload& workload,
                                           const AxisLimits& limits, double min_tokens_per_s) {
  BestLayouts& known = model.search_memory().best_layouts;
  const BestLayouts::Neighbours near = known.around(workload, limits);
  if (near.at_or_below && near.at_or_below->gpus == workload.gpus) {
    const std::optional<Scored>& best = near.at_or_below->best;
    return best && !faster(min_tokens_per_s, best->score.tokens_per_s) ? best : std::nullopt;
  }
  TopSearch search(model, workload, limits, {.top = 1});
  search.raise_floor(min_tokens_per_s);
  if (near.latest) {
    search.start_from(*near.latest);
  }
  const std::optional<Scored> best = first_of(search.result({}));
  if (best && is_remembered(model, workload, limits)) {
    known.add(workload, limits, best);
  }
  return best;
}

std::vector<Scored> best_of_each_sharding(const CostModel& model, const Workload& workload,
                                          const AxisLimits& limits, double min_tokens_per_s) {
  ShardingSearch search(model, workload, limits, true);
  search.raise_floor(min_tokens_per_s);
  const auto known = model.search_memory().best_layouts.around(workload, limits).at_or_below;
  return search.result(known && known->gpus == workload.gpus ? known->best : std::nullopt);
}

std::optional<Scored> retune(const CostModel& model, const Workload& workload,
                             const AxisLimits& limits, const Layout& sharding) {
  return best_layout(model, workload, limits.overridden_by(pin_sharding(sharding)));
}

std::optional<Scored> min_memory_layout(const CostModel& model, const Workload& workload,
                                        const AxisLimits& limits) {
  LayoutSpace space(model, workload, limits);
  MinMemorySearch search(model.scorer(workload));
  for (const Degrees& degrees : space.full_degrees()) {
    space.walk(degrees, search);
  }
  if (!search.smallest) {
    for (const Degrees& degrees : space.idle_degrees()) {
      space.walk(degrees, search);
    }
  }
  return search.smallest;
}

}  // namespace shardshift
