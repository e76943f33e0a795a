#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <utility>

namespace shardshift::transformer {

// Keeps the last value that was made for each slot, without allocating. A search comes back to the
// same few splits and shardings for every micro-batch.
template <typename Key, typename Value, std::size_t slots>
class Memo {
 public:
  template <typename Make>
  const Value& get(unsigned hash, const Key& key, Make make) {
    auto& entry = entries_[hash % slots];
    if (!entry || entry->first != key) {
      entry.emplace(key, make());
    }
    return entry->second;
  }

 private:
  std::array<std::optional<std::pair<Key, Value>>, slots> entries_;
};

}  // namespace shardshift::transformer
