#pragma once

#include <vector>

#include "domain/layout/layout.hpp"
#include "packing/draws.hpp"

// Which ranks take each document of a step, and in which micro-batch. Placing goes by lengths and
// work alone, and timed_draws.hpp times the result.
namespace shardshift::packing {

// What a layout offers a step's documents: its dp · cp ranks, and how much each holds.
struct Ranks {
  int count = 1;
  int group = 1;       // cp; 0 where the groups change from one micro-batch to the next
  Count tokens = 0;    // in a micro-batch: of a group, or of a rank where `group` is 0
  int sequences = 1;   // that a group holds, where they are padded
  int round_unit = 1;  // the micro-batches are a multiple of this

  static Ranks of(const Layout& layout, int seq, Packing packing);

  auto operator<=>(const Ranks&) const = default;
};

// The most tokens that a rank of a layout holds in a micro-batch.
inline Count tokens_per_rank(const Layout& layout, int seq) {
  return (Count{layout.micro_batch} * seq + layout.cp - 1) / layout.cp;
}

// A load is one micro-batch on a group of neighbouring ranks. A round is a micro-batch's place in
// the step, and a wave is the loads between two points at which all ranks may have to meet.
struct Load {
  int first_rank = 0;
  int ranks = 1;
  int round = 0;  // among the micro-batches of the step
  int wave = 0;   // where ranks keep in step, they meet after each wave
};

struct Placement {
  std::vector<Load> loads;   // by wave. One may have no document
  std::vector<int> load_of;  // for each document, its index in `loads`
  int rounds = 0;
};

Placement place_padded(const DrawnStep& step, const Ranks& ranks);
Placement place_packed(const DrawnStep& step, const Ranks& ranks);
Placement place_balanced(const DrawnStep& step, const Ranks& ranks);
Placement place_dynamic(const DrawnStep& step, const Ranks& ranks);
Placement place_hybrid(const DrawnStep& step, const Ranks& ranks);

// Any packing but `best`.
Placement place(const DrawnStep& step, const Ranks& ranks, Packing packing);

inline int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }

inline int padded_rounds(int documents, const Ranks& ranks) {
  const Count unit = Count{ranks.count} / ranks.group * ranks.sequences * ranks.round_unit;
  return static_cast<int>((documents + unit - 1) / unit) * ranks.round_unit;
}

// Megatron's groups are powers of two, which tile the ranks.
inline int widest_group(int ranks) { return ranks & -ranks; }

}  // namespace shardshift::packing
