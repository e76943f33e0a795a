#pragma once

#include <cstddef>
#include <string>

namespace shardshift::api {

// "a, b and c", of strings or views of them.
template <typename Words>
std::string listed(const Words& words) {
  std::string text;
  for (std::size_t index = 0; index < words.size(); ++index) {
    text += index == 0 ? "" : (index + 1 == words.size() ? " and " : ", ");
    text += words[index];
  }
  return text;
}

}  // namespace shardshift::api
