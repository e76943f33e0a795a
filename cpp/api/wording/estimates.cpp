#include "api/wording/estimates.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace shardshift::api {

std::string estimate(double value) {
  const double size = std::abs(value);
  const double unit = size > 0 ? std::pow(10.0, std::floor(std::log10(size)) - 1) : 1;
  return rounded(std::round(value / unit) * unit);
}

std::string duration_estimate(Seconds time) {
  const auto [amount, unit] = in_fitting_unit(time);
  return fill("{} {}", {estimate(amount), unit});
}

std::string token_estimate(double tokens) {
  constexpr std::array<std::string_view, 5> suffixes{"", "K", "M", "B", "T"};
  std::size_t thousands = 0;
  for (; std::abs(tokens) >= 995 && thousands + 1 < suffixes.size(); ++thousands) {
    tokens /= 1000;
  }
  return estimate(tokens).append(suffixes[thousands]);
}

std::string money_estimate(const Price& price, double amount) {
  const bool is_code =
      price.currency.size() > 1 && std::ranges::all_of(price.currency, [](char letter) {
        return letter >= 'A' && letter <= 'Z';
      });
  std::string figure = estimate(amount);
  if (figure.size() > 2 && figure[figure.size() - 2] == '.') {
    figure += '0';  // as cents are written
  }
  return is_code ? fill("{} {}", {figure, price.currency}) : price.currency + figure;
}

std::string duration_span(const Estimate& seconds) {
  const auto [low, low_unit] = in_fitting_unit({seconds.low});
  const auto [high, high_unit] = in_fitting_unit({seconds.high});
  const double low_in_high_unit = seconds.high > 0 ? high * seconds.low / seconds.high : low;
  return low_unit == high_unit || low_in_high_unit >= 1
             ? fill("{} {}", {span_text(estimate(low_unit == high_unit ? low : low_in_high_unit),
                                        estimate(high)),
                              high_unit})
             : span_text(duration_estimate({seconds.low}), duration_estimate({seconds.high}));
}

std::string span_text(const std::string& low, const std::string& high) {
  return low == high ? low : fill("{} to {}", {low, high});
}

}  // namespace shardshift::api
