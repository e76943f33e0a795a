#pragma once

#include <vector>

namespace shardshift {

// Rising, 1 and the number itself included.
inline std::vector<int> divisors(int number) {
  std::vector<int> all;
  for (int divisor = 1; divisor <= number / divisor; ++divisor) {
    if (number % divisor == 0) {
      all.push_back(divisor);
    }
  }
  for (std::size_t small = all.size(); small-- > 0;) {
    if (all[small] != number / all[small]) {
      all.push_back(number / all[small]);
    }
  }
  return all;
}

}  // namespace shardshift
