#include "search/search.hpp"

#include <array>
#include <limits>
#include <map>

#include "search/layout_space.hpp"

namespace shardshift {
namespace {

constexpr double lowest_floor = std::numeric_limits<double>::min();  // above what does not fit

// Scores the layouts that can still reach a floor, which may rise as it goes.
class BoundedSearch : public LayoutVisitor {
 public:
  BoundedSearch(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                bool prunes)
      : space_(model, workload, limits),
        scorer_(model.scorer(workload)),
        prunes_(prunes && space_.is_bounded()) {}

  // The most promising degrees go first, so that the floor rises early.
  void run(const std::vector<Degrees>& all) {
    std::vector<std::pair<double, const Degrees*>> queue;
    for (const Degrees& degrees : all) {
      if (!prunes_) {
        space_.walk(degrees, *this);
      } else if (space_.check(degrees) == Rejection::none) {
        const double bound = bound_of(space_.outline(degrees), Depth::degrees);
        if (bound >= floor_) {
          queue.emplace_back(bound, &degrees);
        }
      }
    }
    std::ranges::make_heap(queue);
    for (; !queue.empty() && queue.front().first >= floor_; queue.pop_back()) {
      std::ranges::pop_heap(queue);
      space_.walk(*queue.back().second, *this);
    }
  }

  bool enter(const Layout& layout, Depth depth) final {
    return !prunes_ || bound_of(layout, depth) >= floor_;
  }

  void visit(const Layout& layout) final {
    const std::array stages{StageChoice::of(layout)};
    const std::array zero{ZeroChoice::of(layout)};
    score_all(layout, {stages, zero});
  }

  void visit_all(const Layout& layout, const Variants& variants) final {
    if (!prunes_) {
      score_all(layout, variants);
      return;
    }
    for (const StageChoice& stages : variants.stages) {
      if (enter(stages.applied_to(layout), Depth::stages)) {
        score_all(layout, {{&stages, 1}, variants.zero});
      }
    }
  }

  [[nodiscard]] bool hears_rejections() const final { return false; }

  // Rates that round to the same nine digits stay above the floor.
  void raise_floor(double tokens_per_s) {
    floor_ = std::max(floor_, tokens_per_s * (1 - rate_resolution));
  }

  [[nodiscard]] const LayoutSpace& space() const { return space_; }
  [[nodiscard]] Count evaluated() const { return evaluated_; }

 private:
  virtual void keep(const Scored& scored) = 0;

  double bound_of(const Layout& layout, Depth depth) {
    return space_.tokens_per_s_bound(*scorer_, layout, depth, floor_ > lowest_floor ? floor_ : 0);
  }

  void score_all(const Layout& layout, const Variants& variants) {
    const std::size_t count = variants.size();
    scorer_->score_all(layout, variants, scores_);
    evaluated_ += static_cast<Count>(count);
    const std::span<const Score> scored(scores_.data(), count);
    for (const Score& score : scored) {
      if (score.tokens_per_s >= floor_) [[unlikely]] {
        keep({variants.applied_to(layout, &score - scored.data()), score});
      }
    }
  }

  LayoutSpace space_;
  std::unique_ptr<Scorer> scorer_;
  std::vector<Score> scores_;
  bool prunes_;
  double floor_ = lowest_floor;
  Count evaluated_ = 0;
};

class TopSearch final : public BoundedSearch {
 public:
  TopSearch(const CostModel& model, const Workload& workload, const AxisLimits& limits,
            SearchOptions options)
      : BoundedSearch(model, workload, limits, !options.exhaustive),
        leaders_(options.top > 0 ? options.top : std::numeric_limits<std::size_t>::max(),
                 ranks_before) {}

  SearchResult result() {
    run(space().full_degrees());
    raise_floor(best_full_rate_);
    run(space().idle_degrees());
    return {.layouts = leaders_.take_sorted(), .evaluated = evaluated()};
  }

 private:
  void keep(const Scored& scored) override {
    if (scored.layout.idle_gpus == 0) {
      best_full_rate_ = std::max(best_full_rate_, scored.score.tokens_per_s);
    } else if (!faster(scored.score.tokens_per_s, best_full_rate_)) {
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
    run(space().full_degrees());
    run(space().idle_degrees());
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

class LeanestSearch final : public LayoutVisitor {
 public:
  explicit LeanestSearch(std::unique_ptr<Scorer> scorer) : scorer_(std::move(scorer)) {}

  // A micro-batch above the least never needs less memory.
  bool enter(const Layout& layout, Depth depth) override {
    if (depth == Depth::experts) {
      least_micro_batch_ = std::numeric_limits<int>::max();
    }
    return depth != Depth::kernels || layout.micro_batch <= least_micro_batch_;
  }

  void visit(const Layout& layout) override {
    least_micro_batch_ = std::min(least_micro_batch_, layout.micro_batch);
    const Score score = scorer_->score(layout);
    if (!leanest || score.required_memory < leanest->score.required_memory) {
      leanest = {layout, score};
    }
  }

  [[nodiscard]] bool hears_rejections() const override { return false; }

  std::optional<Scored> leanest;

 private:
  std::unique_ptr<Scorer> scorer_;
  int least_micro_batch_ = 0;
};

}  // namespace

SearchResult search(const CostModel& model, const Workload& workload, const AxisLimits& limits,
                    SearchOptions options) {
  return TopSearch(model, workload, limits, options).result();
}

std::optional<Scored> best_layout(const CostModel& model, const Workload& workload,
                                  const AxisLimits& limits) {
  const SearchResult result = search(model, workload, limits, {.top = 1});
  return result.layouts.empty() ? std::nullopt : std::optional(result.layouts.front());
}

std::vector<Scored> best_of_each_sharding(const CostModel& model, const Workload& workload,
                                          const AxisLimits& limits, double least_tokens_per_s) {
  ShardingSearch search(model, workload, limits, true);
  search.raise_floor(least_tokens_per_s);
  return search.result();
}

std::optional<Scored> retune(const CostModel& model, const Workload& workload,
                             const AxisLimits& limits, const Layout& sharding) {
  return best_layout(model, workload, limits.overridden_by(pin_sharding(sharding)));
}

std::optional<Scored> leanest_layout(const CostModel& model, const Workload& workload,
                                     const AxisLimits& limits) {
  LayoutSpace space(model, workload, limits);
  LeanestSearch search(model.scorer(workload));
  for (const Degrees& degrees : space.full_degrees()) {
    space.walk(degrees, search);
  }
  if (!search.leanest) {
    for (const Degrees& degrees : space.idle_degrees()) {
      space.walk(degrees, search);
    }
  }
  return search.leanest;
}

}  // namespace shardshift
