#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

namespace shardshift::transformer {

// The values that have been made since it last forgot, which it does when half its slots are taken.
// Its storage is used again, so unlike a std::unordered_map it soon stops allocating.
template <typename Key, typename Value, std::size_t slots>
class Memo {
  static_assert(std::has_single_bit(slots) && slots <= 1 << 16);

 public:
  // The value stays where it is until the next call.
  template <typename Make>
  Value& get(const Key& key, Make make) {
    const auto fold = [](auto... parts) {
      unsigned hash = 0;
      return ((hash = hash * 1021 + static_cast<unsigned>(parts)), ...);
    };
    return get(std::apply(fold, key), key, make);
  }

  template <typename Make>
  Value& get(unsigned hash, const Key& key, Make make) {
    std::size_t slot = first_slot(hash);
    for (; places_[slot] != 0; slot = (slot + 1) % slots) {
      if (Entry& entry = entries_[places_[slot] - 1]; entry.key == key) [[likely]] {
        return entry.value;
      }
    }
    return add(hash, slot, key, make);
  }

  void forget() {
    for (const Entry& entry : entries_) {
      places_[entry.slot] = 0;
    }
    entries_.clear();
  }

 private:
  struct Entry {
    // Makes the value in its place: in WASM, a large copy is a call out of the module.
    template <typename Make>
    Entry(const Key& given, std::size_t taken, Make make)
        : key(given), slot(taken), value(make()) {}

    Key key;
    std::size_t slot;
    Value value;
  };

  // Fibonacci hashing spreads keys that are mostly powers of two.
  static std::size_t first_slot(std::uint32_t hash) {
    return hash * 0x9E3779B1U >> (32 - std::countr_zero(slots));
  }

  template <typename Make>
  [[gnu::noinline]] Value& add(unsigned hash, std::size_t slot, Key key, Make make) {
    if (entries_.size() == slots / 2) {
      forget();
      slot = first_slot(hash);
    }
    Entry& entry = entries_.emplace_back(key, slot, make);
    places_[slot] = static_cast<std::uint16_t>(entries_.size());
    return entry.value;
  }

  std::array<std::uint16_t, slots> places_{};  // in `entries_`, from 1; 0 in a free slot
  std::vector<Entry> entries_;
};

}  // namespace shardshift::transformer
