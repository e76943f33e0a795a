#include "io/lengths/length_range.hpp"

#include <cmath>
#include <cstddef>
#include <string>

#include "base/ascii.hpp"
#include "io/number.hpp"
#include "io/tables/cell.hpp"

namespace shardshift {
namespace {

std::optional<double> range_edge(std::string_view text) {
  const auto number = parse_number(trimmed(text), Suffixes::binary);
  return number ? std::optional(*number) : std::nullopt;
}

std::optional<LengthRange> half_open_range(std::string_view text) {
  struct Sign {
    std::string_view text;
    bool is_lower;
    int step;  // to the nearest length that is included
  };
  constexpr Sign signs[]{{"<=", false, 0}, {"≤", false, 0},      {"up to", false, 0},
                         {"<", false, -1}, {"under", false, -1}, {">=", true, 0},
                         {"≥", true, 0},   {">", true, 1},       {"over", true, 1}};
  for (const Sign& sign : signs) {
    if (!text.starts_with(sign.text)) {
      continue;
    }
    const auto edge = range_edge(text.substr(sign.text.size()));
    if (!edge) {
      return std::nullopt;
    }
    return sign.is_lower ? LengthRange{.from = *edge + sign.step}
                         : LengthRange{.to = *edge + sign.step};
  }
  const auto from =
      text.ends_with('+') ? range_edge(text.substr(0, text.size() - 1)) : std::nullopt;
  return from ? std::optional(LengthRange{.from = from}) : std::nullopt;
}

std::optional<LengthRange> range_between(std::string_view text, std::string_view mark) {
  // From 1, since pandas starts its first bin just below 0.
  const std::size_t at = text.find(mark, 1);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view upper = trimmed(text.substr(at + mark.size()));
  const LengthRange range{range_edge(text.substr(0, at)), range_edge(upper)};
  return range.from && (range.to || has_word("inf ∞", upper)) ? std::optional(range) : std::nullopt;
}

std::optional<LengthRange> interval(std::string_view text) {
  const std::string_view inside = text.substr(1, text.size() - 2);
  for (const std::string_view mark : {";", ", ", ",", "-"}) {
    std::optional<LengthRange> range = range_between(inside, mark);
    if (!range) {
      continue;
    }
    if (range->from && text.starts_with('(')) {
      range->from = std::floor(*range->from) + 1;
    }
    if (range->to && text.ends_with(')')) {
      range->to = std::ceil(*range->to) - 1;
    }
    return range;
  }
  return std::nullopt;
}

}  // namespace

std::optional<LengthRange> parse_length_range(std::string_view text) {
  const std::string lower = lower_case(text);
  std::string_view label = trimmed(lower);
  if (constexpr std::string_view noun = "tokens"; label.ends_with(noun)) {
    label = trimmed(label.substr(0, label.size() - noun.size()));
  }
  if (label.size() < 2 || range_edge(label)) {
    return std::nullopt;
  }
  if (std::string_view("[(").contains(label.front()) &&
      std::string_view("])").contains(label.back())) {
    return interval(label);
  }
  // A dash that was saved in Windows-1252 is lost.
  constexpr std::string_view dashes[]{"–", "—", lost_character, " to ", "..", "~", "-"};
  for (const std::string_view mark : dashes) {
    if (const auto range = range_between(label, mark)) {
      return range;
    }
  }
  return half_open_range(label);
}

}  // namespace shardshift
