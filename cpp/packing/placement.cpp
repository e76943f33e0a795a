#include "packing/placement.hpp"

#include <array>
#include <utility>

namespace shardshift::packing {

Ranks Ranks::of(const Layout& layout, int seq, Packing packing) {
  Ranks ranks{.count = layout.dp * layout.cp,
              .group = layout.cp,
              .tokens = Count{layout.micro_batch} * seq,
              .sequences = layout.micro_batch,
              .round_unit = layout.pp > 1 && layout.interleaves() ? layout.pp : 1};
  if (may_regroup(packing)) {
    ranks.group = ranks.sequences = 0;
    ranks.tokens = tokens_per_rank(layout, seq);
  }
  return ranks;
}

Placement place(const DrawnStep& step, const Ranks& ranks, Packing packing) {
  constexpr std::array by_packing{place_padded, place_packed, place_balanced, place_dynamic,
                                  place_hybrid};
  return by_packing.at(std::to_underlying(packing))(step, ranks);
}

}  // namespace shardshift::packing
