#pragma once

#include <cstddef>
#include <vector>

namespace shardshift::packing {

// A heap whose lightest entry takes more load in place. That is one pass down, where
// std::priority_queue needs a pop and a push, and it is most of what a placement does.
class LeastLoaded {
 public:
  struct Entry {
    double load = 0;
    int id = 0;
  };

  // Ids from 0, with no load.
  void reset(int count) {
    heap_.resize(count);
    for (int id = 0; id < count; ++id) {
      heap_[id] = {.id = id};
    }
  }

  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] int size() const { return static_cast<int>(heap_.size()); }
  [[nodiscard]] const Entry& top() const { return heap_.front(); }

  void add_to_top(double load) { sink({top().load + load, top().id}); }

  void push(Entry entry) {
    std::size_t at = heap_.size();
    heap_.push_back(entry);
    for (; at > 0 && entry.load < heap_[(at - 1) / 2].load; at = (at - 1) / 2) {
      heap_[at] = heap_[(at - 1) / 2];
    }
    heap_[at] = entry;
  }

  void pop() {
    const Entry last = heap_.back();
    heap_.pop_back();
    if (!empty()) {
      sink(last);
    }
  }

 private:
  void sink(Entry entry) {
    std::size_t at = 0;
    for (std::size_t child = 1; child < heap_.size(); child = 2 * at + 1) {
      child += child + 1 < heap_.size() && heap_[child + 1].load < heap_[child].load ? 1 : 0;
      if (entry.load <= heap_[child].load) {
        break;
      }
      heap_[at] = heap_[child];
      at = child;
    }
    heap_[at] = entry;
  }

  std::vector<Entry> heap_;
};

}  // namespace shardshift::packing
