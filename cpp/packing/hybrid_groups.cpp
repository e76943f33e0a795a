#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "packing/least_loaded.hpp"
#include "packing/placement.hpp"
#include "packing/waiting_documents.hpp"

// The outline of Megatron's `--hybrid-context-parallel` (`BalancedCPScheduler`, d98e8a64). It packs
// nothing: each document is a micro-batch, on the fewest ranks that hold it. Longest first, a
// document opens a group while ranks are free, and then joins the lightest of its size by length².
// One with no such group waits for the next wave, and a barrier ends each wave. Megatron also ends
// a wave early once it is level, which this leaves out.
namespace shardshift::packing {

Placement place_hybrid(const DrawnStep& step, const Ranks& ranks) {
  Placement placement{.load_of = std::vector<int>(step.size())};
  WaitingDocuments waiting(step);
  for (int wave = 0; waiting.from(0) != waiting.end(); ++wave) {
    const std::size_t first_load = placement.loads.size();
    std::vector<int> sizes;
    std::vector<int> passes;
    LeastLoaded groups;  // of the size at hand
    int free = ranks.count;
    for (int position = waiting.from(0); position != waiting.end();) {
      const double length = waiting.length(position);
      const int size = 1 << min_level(waiting.length(position), ranks);
      if (!sizes.empty() && sizes.back() != size) {
        groups.reset(0);
      }
      if (free >= size) {
        free -= size;
        groups.push({.id = static_cast<int>(sizes.size())});
        sizes.push_back(size);
        passes.push_back(0);
      } else if (groups.empty()) {
        break;
      }
      const int group = groups.top().id;
      groups.add_to_top(length * length);
      placement.load_of[step.longest_first[position]] = static_cast<int>(placement.loads.size());
      // Its group stands in for its first rank, until the groups have their sizes.
      placement.loads.push_back(
          {.first_rank = group, .round = placement.rounds + passes[group]++, .wave = wave});
      waiting.take(position);
      position = waiting.from(position);
    }
    widen_to_fill(sizes, ranks.count);
    std::vector<int> first_ranks(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), first_ranks.begin(), 0);
    for (Load& load : std::span(placement.loads).subspan(first_load)) {
      load.ranks = sizes[load.first_rank];
      load.first_rank = first_ranks[load.first_rank];
    }
    placement.rounds += std::ranges::max(passes);
  }
  return placement;
}

}  // namespace shardshift::packing
