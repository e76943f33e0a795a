#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace shardshift::transformer {

// The values that have been made since it last forgot, which it does when it holds `most` of them.
// Its storage is used again, so unlike a std::unordered_map it soon stops allocating.
template <typename Key, typename Value, std::size_t most>
class Memo {
  static_assert(most > 0 && most < 1 << 16);

 public:
  // The key is a tuple of integers. The value stays where it is until the next call.
  template <typename Make>
  Value& get(const Key& key, Make make) {
    const auto fold = [](auto... parts) {
      unsigned hash = 0;
      ((hash = hash * 1021 + static_cast<unsigned>(parts)), ...);
      return hash;
    };
    return get(std::apply(fold, key), key, make);
  }

  template <typename Make>
  Value& get(unsigned hash, const Key& key, Make make) {
    for (std::size_t slot = first_slot(hash); places_[slot] != 0; slot = next_slot(slot)) {
      if (Entry& entry = entries_[places_[slot] - 1]; entry.key == key) [[likely]] {
        return entry.value;
      }
    }
    return add(hash, key, make);
  }

  [[nodiscard]] std::size_t bytes() const {
    return places_.size() * sizeof(places_[0]) + entries_.size() * sizeof(Entry);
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
    Entry(Key given, unsigned hashed, Make make)
        : key(std::move(given)), hash(hashed), value(make()) {}

    Key key;
    unsigned hash;
    std::uint32_t slot = 0;
    Value value;
  };

  // Fibonacci hashing spreads keys that are mostly powers of two.
  [[nodiscard]] std::size_t first_slot(std::uint32_t hash) const {
    return hash * 0x9E3779B1U >> (32 - slot_bits_);
  }
  [[nodiscard]] std::size_t next_slot(std::size_t slot) const {
    return (slot + 1) & (places_.size() - 1);
  }

  void place(std::size_t index) {
    std::size_t slot = first_slot(entries_[index].hash);
    while (places_[slot] != 0) {
      slot = next_slot(slot);
    }
    entries_[index].slot = static_cast<std::uint32_t>(slot);
    places_[slot] = static_cast<std::uint16_t>(index + 1);
  }

  template <typename Make>
  [[gnu::noinline]] Value& add(unsigned hash, const Key& key, Make make) {
    if (entries_.size() == most) {
      forget();
    }
    // It starts small, since most searches retune one sharding.
    if (entries_.size() == places_.size() / slots_per_entry) {
      places_.assign(std::size_t{1} << ++slot_bits_, 0);
      for (std::size_t index = 0; index < entries_.size(); ++index) {
        place(index);
      }
    }
    entries_.reserve(places_.size() / slots_per_entry);
    Entry& entry = entries_.emplace_back(key, hash, make);
    place(entries_.size() - 1);
    return entry.value;
  }

  static constexpr std::size_t slots_per_entry = 8;
  int slot_bits_ = 8;
  // In `entries_`, from 1; 0 in a free slot.
  std::vector<std::uint16_t> places_ = std::vector<std::uint16_t>(std::size_t{1} << slot_bits_);
  std::vector<Entry> entries_;
};

}  // namespace shardshift::transformer
