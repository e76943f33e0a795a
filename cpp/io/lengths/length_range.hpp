#pragma once

#include <optional>
#include <string_view>

namespace shardshift {

// Both ends are included, and one may be open.
struct LengthRange {
  std::optional<double> from;
  std::optional<double> to;
};

// A bin's label as tables and plotting libraries write it: "0-1024", "1k–2k", "(512, 1024]",
// "512 to 1024", "<1k", "≥ 128k", "128k+". Nothing for any other text, or for a plain number.
std::optional<LengthRange> parse_length_range(std::string_view text);

}  // namespace shardshift
