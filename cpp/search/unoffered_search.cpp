#include "search/unoffered_search.hpp"

#include <algorithm>
#include <functional>

namespace shardshift {

std::optional<Scored> UnofferedSearch::fastest(std::vector<BoundedGrid> families,
                                               std::span<const Degrees> offered,
                                               double min_tokens_per_s) {
  raise_floor(min_tokens_per_s);
  offered_.insert(offered.begin(), offered.end());
  std::ranges::sort(families, std::greater{});
  for (const BoundedGrid& family : families) {
    descend(family);
  }
  return fastest_;
}

void UnofferedSearch::descend(BoundedGrid family) {
  constexpr double bounded_again_below = 0.95;  // of the dp that was last bounded
  // Only where the bounds are loose, as for thousands of GPUs on a slow network, do more grids than
  // this pass them. Walking them all could then take minutes.
  constexpr int max_walks = 4000;
  Degrees& degrees = family.degrees;
  for (int bounded_dp = degrees.dp;
       degrees.used_gpus() >= bounds().min_gpus() &&
       std::min(family.tokens_per_s, family.per_gpu * degrees.used_gpus()) >= floor();
       degrees.dp = idle_->dp_below(degrees, family.dp_unit())) {
    if (degrees.dp <= bounded_again_below * bounded_dp) {
      bounded_dp = degrees.dp;
      family.tokens_per_s = bounds().family_bound(family, *idle_, hinted_floor());
    }
    if (family.tokens_per_s >= floor() && !offered_.contains(degrees) &&
        bounds().bound(family, hinted_floor()) >= floor()) {
      walk(family);
      if (++walks_ > max_walks) {
        return;  // each later family still gets one walk
      }
    }
  }
}

void UnofferedSearch::keep(const Scored& scored) {
  if (!fastest_ || ranks_before(scored, *fastest_)) {
    fastest_ = scored;
    raise_floor(scored.score.tokens_per_s);
  }
}

}  // namespace shardshift
