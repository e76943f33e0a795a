#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/units.hpp"

// Finding things anywhere in a line of a log, so that no launcher's prefix needs to be known.
namespace shardshift::logs {

// Without terminal escapes, and the "[31m" that is left of one when a log is pasted, and with
// plain spaces. It refers to `line`, or where that has to change, to `storage`.
std::string_view without_colours(std::string_view line, std::string& storage);

// What follows the first `label`, from its first character that is no space.
std::optional<std::string_view> text_after(std::string_view line, std::string_view label);

// Removes a number such as "7,034" or "1.5E+03" from the front. It has no sign.
std::optional<double> take_number(std::string_view& text);

// The number after `label`. Empty where a letter or a broken group of digits follows it, as when a
// job was killed in mid-line, and where it ends a line that `may_be_cut`.
std::optional<double> number_after(std::string_view line, std::string_view label,
                                   bool may_be_cut = false);

// The number as a step or a batch; empty where it is no whole number from 0 to `max`.
std::optional<Count> as_count(std::optional<double> number, Count max);

// The line's first "2026-03-01 12:00:07.25", in seconds since 1970 in its own time zone; else 0.
double clock_in(std::string_view line);

}  // namespace shardshift::logs
