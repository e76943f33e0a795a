#include "io/tables/cell.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "io/json.hpp"
#include "io/measure.hpp"
#include "io/number.hpp"

namespace shardshift {
namespace {

using CellText = std::expected<std::string, std::string>;

constexpr auto nowhere = std::string_view::npos;
constexpr std::size_t max_number_cell_bytes = 200;

// "8,192" and "8.192" could each be thousands or decimals.
bool has_ambiguous_mark(std::string_view number) {
  const std::size_t mark = number.find_first_of(",.");
  return mark >= 1 && mark <= 3 && is_digit(number.front()) && number.front() != '0' &&
         number.find_first_of(",.", mark + 1) == nowhere &&
         std::min(number.find_first_not_of("0123456789", mark + 1), number.size()) == mark + 4;
}

// The decimal mark that a number shows its table to use; 0 if it shows nothing.
char decimal_mark(std::string_view number) {
  const std::size_t last = number.find_last_of(",.");
  if (last == nowhere || has_ambiguous_mark(number)) {
    return 0;
  }
  const bool repeats = number.find(number[last]) != last;
  return (number[last] == ',') != repeats ? ',' : '.';
}

bool cannot_have_decimals(std::string_view number, const Heading& heading) {
  return heading.column->kind != CellKind::real && heading.unit.empty() && is_digit(number.back());
}

// A no-break space that was saved in Windows-1252 arrives as U+FFFD.
std::string with_plain_spaces(std::string cell) {
  for (std::size_t at = cell.find(lost_character); at != nowhere;
       at = cell.find(lost_character, at + 1)) {
    // Before a letter it may be the µ of µs.
    const std::size_t next = at + lost_character.size();
    if (next == cell.size() || !is_letter(cell[next])) {
      cell.replace(at, lost_character.size(), " ");
    }
  }
  return std::string(trimmed(cell));
}

// "4,096 tokens" gives "4,096".
std::string without_noun(std::string cell, const Column& column) {
  const std::size_t space = cell.rfind(' ');
  if (space != nowhere && has_word(column.unit, lower_case(cell.substr(space + 1)))) {
    cell = std::string(trimmed(std::string_view(cell).substr(0, space)));
  }
  return cell;
}

CellText ambiguous_cell(std::string_view cell, std::string_view why) {
  return std::unexpected(fill("{} is ambiguous: {}", {in_quotes(cell), why}));
}

// Under "Tokens (billions)", 200 is 200B, and 1.5T speaks for itself.
CellText scaled_count(std::string cell, const Heading& heading) {
  if (heading.unit.empty()) {
    return cell;
  }
  if (is_digit(cell.back())) {
    return cell + " " + heading.unit;
  }
  if (lower_case(cell).ends_with('k') && !has_word("k thousands", lower_case(heading.unit))) {
    return ambiguous_cell(cell, fill("the heading {} has a scale too", {in_quotes(heading.text)}));
  }
  return cell;
}

CellText converted_measure(std::string cell, const Heading& heading) {
  const std::string_view own_unit = heading.column->unit;
  if (cell.ends_with('M') && own_unit == "s") {
    return ambiguous_cell(cell, "write min for minutes, or e6 for millions of seconds");
  }
  const auto bare = parse_number(cell, Suffixes::decimal);
  const bool states_unit = !bare || !(is_digit(cell.back()) || lower_case(cell).ends_with('k'));
  if (!states_unit && heading.needs_unit) {
    return ambiguous_cell(cell, fill("neither it nor the heading {} has a unit; write \"{} ({})\"",
                                     {in_quotes(heading.text), heading.text, own_unit}));
  }
  if (!states_unit && heading.unit.empty()) {
    return cell;
  }
  const auto amount =
      parse_measure(states_unit ? cell : Json(*bare).dump() + " " + heading.unit, own_unit);
  if (amount) {
    return Json(*amount).dump();
  }
  if (cell.contains(':')) {
    return std::unexpected(amount.error());
  }
  if (is_digit(cell.front()) && is_letter(cell.back())) {
    return std::unexpected(
        fill("{} is not a number with a unit like {}", {in_quotes(cell), own_unit}));
  }
  return cell;
}

std::string flag_text(std::string word) {
  if (has_word("yes y on enabled ✓", word)) {
    return "true";
  }
  return has_word("no n off disabled ✗", word) ? "false" : std::move(word);
}

}  // namespace

bool is_blank(std::string_view cell) {
  return cell.empty() || (!is_digit(cell.front()) && has_word("- -- – —", cell));
}

void CellReader::observe(std::string_view cell, const Heading& heading) {
  char mark = decimal_mark(cell);
  if (mark == 0 && cell.contains(',') && cannot_have_decimals(cell, heading)) {
    mark = '.';
  }
  saw_decimal_comma_ = saw_decimal_comma_ || mark == ',';
  saw_decimal_point_ = saw_decimal_point_ || mark == '.';
}

CellText CellReader::with_decimal_point(std::string cell, const Heading& heading) const {
  bool decimal_comma = decimal_mark(cell) == ',';
  if (has_ambiguous_mark(cell)) {
    const bool has_comma = cell.contains(',');
    const bool known = saw_decimal_comma_ != saw_decimal_point_;
    // Commas between cells speak for a decimal point, and semicolons against one.
    const bool doubtful =
        cannot_have_decimals(cell, heading)
            ? !has_comma
            : delimiter_ == ';' || saw_decimal_comma_ || (has_comma && delimiter_ != ',');
    if (!known && doubtful) {
      return ambiguous_cell(
          cell, fill("nothing in the table shows whether its {} marks thousands or decimals; leave "
                     "out a thousands mark, or add a 0 to the decimals",
                     {has_comma ? "comma" : "point"}));
    }
    decimal_comma = known && saw_decimal_comma_;
  }
  if (decimal_comma) {
    for (char& letter : cell) {
      letter = letter == ',' ? '.' : letter == '.' ? ',' : letter;
    }
  }
  return cell;
}

CellText CellReader::read(std::string cell, const Heading& heading) const {
  const Column& column = *heading.column;
  if (!column.is_numeric()) {
    if (column.kind == CellKind::text) {
      return cell;
    }
    return column.kind == CellKind::flag ? flag_text(lower_case(cell)) : lower_case(cell);
  }
  const bool is_plain =
      heading.unit.empty() && !heading.needs_unit && std::ranges::all_of(cell, is_digit);
  if (is_plain || cell.size() > max_number_cell_bytes) {
    return cell;
  }
  cell = with_plain_spaces(std::move(cell));
  if (std::ranges::none_of(cell, is_digit)) {
    return cell;
  }
  const bool is_measure = is_measure_unit(column.unit);
  CellText number = with_decimal_point(
      is_measure ? std::move(cell) : without_noun(std::move(cell), column), heading);
  if (!number) {
    return number;
  }
  return is_measure ? converted_measure(std::move(*number), heading)
                    : scaled_count(std::move(*number), heading);
}

std::optional<double> CellReader::number(std::string cell, const Heading& heading) const {
  const CellText text = read(std::move(cell), heading);
  if (!text) {
    return std::nullopt;
  }
  const auto value = parse_number(
      *text, heading.column->kind == CellKind::whole ? Suffixes::binary : Suffixes::decimal);
  return value ? std::optional(*value) : std::nullopt;
}

}  // namespace shardshift
