#include "search/search.hpp"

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

  std::vector<Scored> result() {
    run_full();
    run_idle();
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

}  // namespace

SearchResult search(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                    const SearchOptions& options) {
  return TopSearch(model, workload, limits, options).result(options.progress);
}

std::optional<Scored> best_layout(const CostModel& model, const Workload& workload,
                                  const AxisLimits& limits) {
  const SearchResult result = search(model, workload, limits, {.top = 1});
  return result.layouts.empty() ? std::nullopt : std::optional(result.layouts.front());
}

std::vector<Scored> best_of_each_sharding(const CostModel& model, const Workload& workload,
                                          const AxisLimits& limits, double min_tokens_per_s) {
  ShardingSearch search(model, workload, limits, true);
  search.raise_floor(min_tokens_per_s);
  return search.result();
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
