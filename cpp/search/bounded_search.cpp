#include "search/bounded_search.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

namespace shardshift {
namespace {

// Only where the bounds are loose, as for thousands of GPUs on a slow network, do more degrees than
// twice this pass them. Walking them all could then take minutes.
constexpr std::size_t max_unoffered_walks = 2000;

// A smaller dp may split the batch far better than those on offer. There are too many to list, so
// only the fastest is looked for. This is why a GPU more is never slower.
class UnofferedSearch final : public BoundedSearch {
 public:
  UnofferedSearch(const CostModel& model, const Workload& workload, const AxisLimits& limits)
      : BoundedSearch(model, workload, limits, true) {}

  std::optional<Scored> fastest(const std::vector<Degrees>& heads, double min_tokens_per_s) {
    raise_floor(min_tokens_per_s);
    run_unoffered(heads);
    return fastest_;
  }

 private:
  void keep(const Scored& scored) override {
    if (!fastest_ || ranks_before(scored, *fastest_)) {
      fastest_ = scored;
      raise_floor(scored.score.tokens_per_s);
    }
  }

  std::optional<Scored> fastest_;
};

}  // namespace

// The most promising degrees go first, so that the floor rises early.
void BoundedSearch::run(std::span<const Degrees> all, std::size_t max_walks,
                        const Progress& progress) {
  std::vector<std::pair<double, const Degrees*>> queue;
  for (const Degrees& degrees : all) {
    if (!prunes_) {
      progress.count(&degrees - all.data(), all.size(), "factorisations searched");
      space_.walk(degrees, *this);
    } else if (space_.check(degrees) == Rejection::none) {
      const double bound = bound_of(space_.outline(degrees), Depth::degrees);
      if (bound >= floor_) {
        queue.emplace_back(bound, &degrees);
      }
    }
  }
  std::ranges::make_heap(queue);
  const std::size_t unwalked = queue.size() - std::min(queue.size(), max_walks);
  for (; queue.size() > unwalked && queue.front().first >= floor_; queue.pop_back()) {
    progress.count(all.size() - queue.size(), all.size(), "factorisations searched");
    std::ranges::pop_heap(queue);
    space_.walk(*queue.back().second, *this);
  }
}

void BoundedSearch::run_idle() {
  const std::optional<IdleDegrees> idle = space_.idle();
  // Documents split over any dp, so a smaller one than those on offer has nothing to gain.
  if (!idle || idle->offers_every_dp() || !space_.is_bounded() || workload_.documents != nullptr) {
    run(space_.idle_degrees());
    return;
  }
  std::vector<Degrees> heads = idle->heads();
  if (prunes_) {
    std::erase_if(heads, [&](const Degrees& head) { return !family_reaches_floor(head); });
  }
  std::vector<Degrees> offered;
  for (const Degrees& head : heads) {
    idle->add_offered(head, offered);
  }
  run(offered);
  if (heads.empty()) {
    return;
  }
  const auto found =
      UnofferedSearch(*model_, workload_, *limits_).fastest(heads, std::max(best_rate_, floor_));
  if (found && faster(found->score.tokens_per_s, best_rate_)) {
    space_.walk(Degrees::of(found->layout), *this);
  }
}

void BoundedSearch::run_unoffered(const std::vector<Degrees>& heads) {
  std::vector<Degrees> others;
  if (const std::optional<IdleDegrees> idle = space_.idle()) {
    for (const Degrees& head : heads) {
      if (family_reaches_floor(head)) {
        add_unoffered(*idle, head, others);
      }
    }
  }
  // Loose bounds say little of which is fastest, so those that use the most GPUs are sure of a
  // walk.
  const auto largest =
      others.begin() + static_cast<std::ptrdiff_t>(std::min(others.size(), max_unoffered_walks));
  std::ranges::nth_element(others, largest, std::greater{}, [](const Degrees& degrees) {
    return std::pair(degrees.dp * degrees.replica_gpus(), degrees);
  });
  run({others.begin(), largest});
  run({largest, others.end()}, max_unoffered_walks);
}

// An expert grid is given up once no smaller dp can reach the floor on it.
void BoundedSearch::add_unoffered(const IdleDegrees& idle, Degrees degrees,
                                  std::vector<Degrees>& found) {
  constexpr double bounded_again_below = 0.95;  // of the dp that was last bounded
  std::vector<Degrees> offered;
  idle.add_offered(degrees, offered);
  const double per_replica =
      degrees.replica_gpus() * scorer_->per_gpu_bound(space_.outline(degrees));
  struct ExpertGrid {
    Layout layout;
    double next_bounded_dp;
  };
  std::vector<ExpertGrid> grids;
  for (const Layout& layout : space_.expert_grids(degrees)) {
    grids.push_back({layout, static_cast<double>(degrees.dp)});
  }
  // Grids are bounded only until one is found that may reach the floor with this dp.
  const auto any_grid_reaches_floor = [&] {
    for (auto grid = grids.begin(); grid != grids.end();) {
      Layout& layout = grid->layout;
      layout.dp = degrees.dp;
      if (degrees.dp * degrees.cp * degrees.tp % (layout.ep * layout.etp) != 0) {
        ++grid;
      } else if (degrees.dp > grid->next_bounded_dp) {
        return true;
      } else if (space_.family_bound(*scorer_, layout, Depth::experts, hinted_floor()) < floor_) {
        grid = grids.erase(grid);
      } else {
        grid->next_bounded_dp = bounded_again_below * degrees.dp;
        return true;
      }
    }
    return false;
  };
  for (; degrees.dp > 0 && degrees.dp * per_replica >= floor_ && !grids.empty();
       degrees.dp = idle.dp_below(degrees)) {
    if (!std::ranges::contains(offered, degrees) && any_grid_reaches_floor()) {
      found.push_back(degrees);
    }
  }
}

bool BoundedSearch::enter(const Layout& layout, Depth depth) {
  return !prunes_ || bound_of(layout, depth) >= floor_;
}

void BoundedSearch::visit(const Layout& layout) {
  const std::array stages{StageChoice::of(layout)};
  const std::array zero{ZeroChoice::of(layout)};
  score_all(layout, {stages, zero});
}

void BoundedSearch::visit_all(const Layout& layout, const Variants& variants) {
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

inline double BoundedSearch::bound_of(const Layout& layout, Depth depth) {
  return space_.tokens_per_s_bound(*scorer_, layout, depth, hinted_floor());
}

bool BoundedSearch::family_reaches_floor(const Degrees& degrees) {
  return space_.check(degrees) == Rejection::none &&
         space_.family_bound(*scorer_, space_.outline(degrees), Depth::degrees, hinted_floor()) >=
             floor_;
}

inline void BoundedSearch::score_all(const Layout& layout, const Variants& variants) {
  const std::size_t count = variants.size();
  scorer_->score_all(layout, variants, scores_);
  evaluated_ += static_cast<Count>(count);
  const std::span<const Score> scored(scores_.data(), count);
  for (const Score& score : scored) {
    if (score.tokens_per_s >= floor_) [[unlikely]] {
      best_rate_ = std::max(best_rate_, score.tokens_per_s);
      keep({variants.applied_to(layout, &score - scored.data()), score});
    }
  }
}

}  // namespace shardshift
