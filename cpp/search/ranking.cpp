#include "search/ranking.hpp"

#include <cmath>

namespace shardshift {
namespace {

double to_nine_digits(double rate) {
  if (rate <= 0) {
    return 0;
  }
  const double unit = std::pow(10.0, std::floor(std::log10(rate)) - 8);
  return std::round(rate / unit) * unit;
}

}  // namespace

bool faster(double a_tokens_per_s, double b_tokens_per_s) {
  if (a_tokens_per_s <= b_tokens_per_s) {
    return false;
  }
  return a_tokens_per_s > b_tokens_per_s * (1 + rate_resolution) ||
         to_nine_digits(a_tokens_per_s) > to_nine_digits(b_tokens_per_s);
}

bool ranks_before(const Scored& a, const Scored& b) {
  if (faster(a.score.tokens_per_s, b.score.tokens_per_s)) {
    return true;
  }
  return !faster(b.score.tokens_per_s, a.score.tokens_per_s) && a.layout < b.layout;
}

}  // namespace shardshift
