#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "packing/step_timeline.hpp"

// A step's timeline, cut down to what can be drawn: ranks run down and time runs across.
namespace shardshift::packing {

enum class BlockKind : std::uint8_t { documents, padding, traffic, update };
inline constexpr std::array<std::string_view, 4> block_kind_names{"documents", "padding", "traffic",
                                                                  "update"};

struct PictureBlock {
  BlockKind kind = BlockKind::documents;
  Seconds start;
  Seconds end;
  int row = 0;
  int rows = 1;
  int ranks = 1;
  int documents = 0;
  Count tokens = 0;
  int longest = 0;
};

// A row is a rank. Of more ranks than this, as many are shown, evenly spaced.
inline int picture_rows(int ranks) { return std::min(ranks, 64); }

// Blocks stop at `scale`. Neighbours too narrow to see are joined, so there are a few thousand at
// most, however many ranks and documents the step has.
std::vector<PictureBlock> blocks_of(const StepTimeline& timeline, const DrawnStep& step,
                                    const Placement& placement, Seconds scale);

// The next of 1, 1.5, 2, 3, 4, 6 and 8 times a power of ten, which holds still as a slider moves.
Seconds round_scale(Seconds longest);

}  // namespace shardshift::packing
