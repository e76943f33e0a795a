#include "io/logs/line_scan.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/ascii.hpp"

namespace shardshift::logs {
namespace {

constexpr char escape = '\x1b';

std::size_t digits_at(std::string_view text, std::size_t from) {
  std::size_t end = from;
  while (end < text.size() && is_digit(text[end])) {
    ++end;
  }
  return end - from;
}

// Appends the digits at the front of the text to `value`, and counts them.
int take_digits(std::string_view& text, double& value) {
  const std::size_t count = digits_at(text, 0);
  for (const char digit : text.substr(0, count)) {
    value = 10 * value + (digit - '0');
  }
  text.remove_prefix(count);
  return static_cast<int>(count);
}

int take_exponent(std::string_view& text) {
  std::string_view rest = text;
  if (!take_prefix(rest, "e") && !take_prefix(rest, "E")) {
    return 0;
  }
  const bool negative = !take_prefix(rest, "+") && take_prefix(rest, "-");
  double size = 0;
  if (take_digits(rest, size) == 0) {
    return 0;
  }
  text = rest;
  return static_cast<int>(std::min(size, 999.0)) * (negative ? -1 : 1);
}

bool has_shape(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() &&
         std::equal(shape.begin(), shape.end(), text.begin(), [](char wanted, char letter) {
           return wanted == '0' ? is_digit(letter) : wanted == '?' || wanted == letter;
         });
}

}  // namespace

std::string_view without_colours(std::string_view line, std::string& storage) {
  storage.clear();
  std::size_t kept = 0;
  for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
    std::size_t end = at + 1;
    while (end < line.size() && (is_digit(line[end]) || line[end] == ';')) {
      ++end;
    }
    const bool escaped = at > kept && line[at - 1] == escape;
    if (end < line.size() && (escaped ? is_letter(line[end]) : line[end] == 'm' && end > at + 1)) {
      storage.append(line.substr(kept, at - kept - (escaped ? 1 : 0)));
      kept = end + 1;
    }
  }
  constexpr std::string_view no_break_space = "\xC2\xA0";
  if (kept == 0 && !line.contains(no_break_space)) {
    return line;
  }
  storage.append(line.substr(kept));
  for (std::size_t at = storage.find(no_break_space); at != std::string::npos;
       at = storage.find(no_break_space, at)) {
    storage.replace(at, no_break_space.size(), " ");
  }
  return storage;
}

std::optional<std::string_view> text_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  return trimmed(line.substr(at + label.size()));
}

std::optional<double> take_number(std::string_view& text) {
  double digits = 0;
  if (take_digits(text, digits) == 0) {
    return std::nullopt;
  }
  while (text.starts_with(',') && digits_at(text, 1) == 3) {
    text.remove_prefix(1);
    take_digits(text, digits);
  }
  int exponent = take_prefix(text, ".") ? -take_digits(text, digits) : 0;
  exponent += take_exponent(text);
  const double scale = std::pow(10.0, std::abs(exponent));
  const double value = exponent < 0 ? digits / scale : digits * scale;
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<double> number_after(std::string_view line, std::string_view label, bool may_be_cut) {
  std::string_view rest = text_after(line, label).value_or("");
  const std::optional<double> number = take_number(rest);
  const bool cut_in_group = rest.starts_with(',') && (rest.size() == 1 || is_digit(rest[1]));
  const bool ends = rest.empty() ? !may_be_cut : !is_letter(rest.front()) && rest.front() != '[';
  return ends && !cut_in_group ? number : std::nullopt;
}

std::optional<Count> as_count(std::optional<double> number, Count max) {
  const bool whole = number && *number >= 0 && *number <= static_cast<double>(max) &&
                     *number == std::floor(*number);
  return whole ? std::optional(static_cast<Count>(*number)) : std::nullopt;
}

double clock_in(std::string_view line) {
  constexpr std::string_view shape = "0000?00?00?00:00:00";
  constexpr std::size_t colon = shape.find(':');
  for (std::size_t at = line.find(':', colon); at != std::string_view::npos;
       at = line.find(':', at + 1)) {
    const std::string_view stamp = line.substr(at - colon);
    if (!has_shape(stamp, shape)) {
      continue;
    }
    const auto part = [stamp](std::size_t from, std::size_t size) {
      std::string_view text = stamp.substr(from, size);
      double value = 0;
      take_digits(text, value);
      return static_cast<unsigned>(value);
    };
    const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(part(0, 4))),
                                           std::chrono::month(part(5, 2)),
                                           std::chrono::day(part(8, 2))};
    if (!date.ok()) {
      continue;
    }
    std::string_view rest = stamp.substr(shape.size(), 10);
    double fraction = 0;
    const int places =
        take_prefix(rest, ".") || take_prefix(rest, ",") ? take_digits(rest, fraction) : 0;
    const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
    return std::max(0.0, days * seconds_per_day + part(11, 2) * seconds_per_hour +
                             part(14, 2) * 60.0 + part(17, 2) + fraction / std::pow(10.0, places));
  }
  return 0;
}

}  // namespace shardshift::logs
