#include "search/bounded_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <queue>

#include "search/unoffered_search.hpp"

namespace shardshift {

BoundedSearch::BoundedSearch(const CostModel& model, const Workload& workload,
                             const AxisLimits& limits, bool prunes)
    : area_(std::make_shared<Area>(model, workload, limits)),
      prunes_(prunes && area_->space.is_bounded()) {}

// The most promising grids go first, so that the floor rises early. Degrees wait under a quick
// bound, which costs less, and their grids are bounded only if the floor has not passed it.
void BoundedSearch::run(std::span<const Degrees> all, const Progress& progress) {
  std::priority_queue<std::pair<double, const Degrees*>> waiting;
  for (const Degrees& degrees : all) {
    if (!prunes_) {
      progress.count(&degrees - all.data(), all.size(), "factorisations searched");
      area_->space.walk(degrees, *this);
    } else if (area_->space.check(degrees) == Rejection::none) {
      if (const double quick = area_->bounds.quick_bound(degrees); quick >= floor_) {
        waiting.emplace(quick, &degrees);
      }
    }
  }
  std::priority_queue<BoundedGrid> grids;
  const auto walk_best = [&] {
    walk(grids.top());
    grids.pop();
  };
  for (unsigned opened = 1; !waiting.empty() && waiting.top().first >= floor_; ++opened) {
    progress.count(all.size() - waiting.size(), all.size(), "factorisations searched");
    const Degrees* degrees = waiting.top().second;
    waiting.pop();
    area_->bounds.each_grid(*degrees, hinted_floor(), [&](BoundedGrid grid) {
      if (grid.degrees.dp % grid.dp_unit() == 0) {
        grid.tokens_per_s = area_->bounds.bound(grid, hinted_floor());
        if (grid.tokens_per_s >= floor_) {
          grids.push(grid);
        }
      }
    });
    // A floor makes every later bound cheaper, so the best so far is tried now and then.
    if (!grids.empty() && (floor_ == lowest_floor || std::has_single_bit(opened))) {
      walk_best();
    }
  }
  while (!grids.empty() && grids.top().tokens_per_s >= floor_) {
    walk_best();
  }
}

// With the dp that fills the cluster, if one does.
void BoundedSearch::run_like(const Layout& layout) {
  for (const Degrees& degrees : area_->full_degrees) {
    if (degrees.tp == layout.tp && degrees.pp == layout.pp && degrees.cp == layout.cp) {
      run({&degrees, 1});
    }
  }
}

void BoundedSearch::walk(const BoundedGrid& grid) {
  reaching_.clear();
  area_->space.walk_grid(area_->bounds.layout_of(grid), *this);
}

void BoundedSearch::run_idle() {
  const std::optional<IdleDegrees> idle = area_->space.idle();
  // Documents split over any dp, so a smaller one than those on offer has nothing to gain.
  if (!idle || idle->offers_every_dp() || !area_->space.is_bounded() ||
      area_->workload.documents != nullptr) {
    run(area_->space.idle_degrees());
    return;
  }
  std::vector<BoundedGrid> families;
  std::vector<Degrees> offered;
  // An exhaustive search scores all that are on offer.
  const auto fewest_gpus = [&](int tp, int cp) {
    return prunes_ ? area_->bounds.fewest_gpus(tp, cp, area_->workload.gpus, hinted_floor()) : 1;
  };
  // Where the cluster divides badly the floor is still low. A sample of the degrees raises it, and
  // so makes the bounds of all the others cheaper.
  const std::vector<Degrees> heads = idle->heads(fewest_gpus);
  for (const bool in_sample : {true, false}) {
    const std::size_t offered_before = offered.size();
    for (const Degrees& head : heads) {
      if (std::has_single_bit(static_cast<unsigned>(head.replica_gpus())) != in_sample) {
        continue;
      }
      const std::size_t before = families.size();
      add_families(*idle, head, families);
      if (!prunes_ || families.size() > before) {
        idle->add_offered(head, offered);
      }
    }
    run(std::span(offered).subspan(offered_before));
  }
  if (const auto found = UnofferedSearch(area_, *idle)
                             .fastest(std::move(families), offered, std::max(best_rate_, floor_));
      found && faster(found->score.tokens_per_s, best_rate_)) {
    run(std::array{Degrees::of(found->layout)});
  }
}

void BoundedSearch::run_idle_beside(const Scored& fastest) {
  run(area_->space.idle_degrees());
  if (faster(fastest.score.tokens_per_s, best_rate_)) {
    run(std::array{Degrees::of(fastest.layout)});
  }
}

// A family is a grid with its largest dp and every smaller one.
void BoundedSearch::add_families(const IdleDegrees& idle, const Degrees& head,
                                 std::vector<BoundedGrid>& families) {
  if (area_->space.check(head) != Rejection::none) {
    return;
  }
  area_->bounds.each_grid(head, hinted_floor(), [&](BoundedGrid grid) {
    if (const int unit = grid.dp_unit(); head.dp % unit != 0) {
      grid.degrees.dp =
          idle.largest_dp(head.replica_gpus(), head.used_gpus(), unit, area_->bounds.min_gpus());
    }
    grid.tokens_per_s =
        grid.degrees.dp > 0 ? area_->bounds.family_bound(grid, idle, hinted_floor()) : 0;
    if (grid.tokens_per_s >= floor_) {
      families.push_back(grid);
    }
  });
}

bool BoundedSearch::enter(const Layout& layout, Depth depth) {
  return !prunes_ || area_->scorer->hinted_bound(
                         layout, depth, area_->bounds.hints_for(layout, hinted_floor())) >= floor_;
}

// The answer is the same for each dispatcher and each of cp's exchanges.
MicroBatchRange BoundedSearch::micro_batches_for(const Layout& layout) {
  if (!prunes_) {
    return {};
  }
  const RecomputeChoice choice = RecomputeChoice::of(layout);
  auto known = std::ranges::find(reaching_, choice, &Reaching::first);
  if (known == reaching_.end()) {
    known = reaching_.emplace(known, choice,
                              area_->scorer->micro_batches_that_reach_floor(
                                  layout, area_->bounds.hints_for(layout, hinted_floor())));
  }
  return known->second;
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

inline void BoundedSearch::score_all(const Layout& layout, const Variants& variants) {
  const std::size_t count = variants.size();
  area_->scorer->score_all(layout, variants, scores_);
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
