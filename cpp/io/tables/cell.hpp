#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "io/tables/heading.hpp"

namespace shardshift {

// U+FFFD, which stands for bytes that were not UTF-8.
inline constexpr std::string_view lost_character = "\xEF\xBF\xBD";

// Empty, or a dash that stands for no value.
bool is_blank(std::string_view cell);

// Turns cells into text that a Field reads. "2,457" may be thousands or decimals, so it is first
// shown every number of the table, from which it learns the decimal mark.
class CellReader {
 public:
  explicit CellReader(char delimiter = ',') : delimiter_(delimiter) {}

  void observe(std::string_view cell, const Heading& heading);

  // With a decimal point, and in the column's unit. Text that is no number is left for the Field to
  // refuse, since the row may not need it. The error is why the cell is ambiguous.
  [[nodiscard]] std::expected<std::string, std::string> read(std::string cell,
                                                             const Heading& heading) const;
  // The same as a number, if it is one.
  [[nodiscard]] std::optional<double> number(std::string cell, const Heading& heading) const;

 private:
  [[nodiscard]] std::expected<std::string, std::string> with_decimal_point(
      std::string cell, const Heading& heading) const;

  char delimiter_;
  bool saw_decimal_comma_ = false;
  bool saw_decimal_point_ = false;
};

}  // namespace shardshift
