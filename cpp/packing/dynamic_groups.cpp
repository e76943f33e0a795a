#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "packing/least_loaded.hpp"
#include "packing/placement.hpp"
#include "packing/waiting_documents.hpp"

// The rules of Megatron's `--dynamic-context-parallel` (`next_hdp_group_packing_aware`, dev branch,
// d48bd6be). Each micro-batch starts from the longest document left, on the fewest ranks that hold
// it. Every other goes, longest first, where it least raises the heaviest rank's length² / ranks,
// and among equals to the smallest group. Megatron takes the first of that size, by a scan of all
// of them. This takes the lightest, from a heap.
namespace shardshift::packing {
namespace {

// No rank's load passes that of one filled with the longest document by more than this.
constexpr double load_cap_slack = 0.05;

struct DynamicGroup {
  int ranks = 1;
  double tokens = 0;
  double load = 0;  // Σ length² / ranks
};

// The ids of one micro-batch's groups.
using Round = std::vector<int>;

class DynamicScheduler {
 public:
  DynamicScheduler(const DrawnStep& step, const Ranks& ranks)
      : step_(&step),
        ranks_(ranks),
        waiting_(step),
        levels_(std::bit_width(static_cast<unsigned>(widest_group(ranks.count)))),
        group_of_(step.size()) {}

  Placement place() {
    std::vector<Round> rounds;
    while (waiting_.from(0) != waiting_.end()) {
      rounds.push_back(next_round());
    }
    split_to_unit(rounds);
    return laid_out(rounds);
  }

 private:
  // The groups of one size. Those too full for the document at hand wait, roomiest first.
  struct Level {
    LeastLoaded open;
    LeastLoaded full;  // by the negative of the longest document that each can take
  };
  struct Choice {
    double peak = std::numeric_limits<double>::infinity();
    int level = -1;
    bool is_new = false;
  };

  Round next_round() {
    const auto first_group = static_cast<int>(groups_.size());
    for (Level& level : levels_) {
      level.open.reset(0);
      level.full.reset(0);
    }
    free_ = ranks_.count;
    int position = waiting_.from(0);
    const int longest = waiting_.length(position);
    cap_ = static_cast<double>(ranks_.tokens) * longest * (1 + load_cap_slack);
    peak_ = 0;
    add(position, {.level = min_level(longest, ranks_), .is_new = true});
    for (position = waiting_.from(position); position != waiting_.end();) {
      if (const Choice choice = choose(waiting_.length(position)); choice.level >= 0) {
        add(position, choice);
        position = waiting_.from(position);
      } else {
        position = waiting_.within(position, longest_that_may_fit());
      }
    }
    Round round;
    for (auto level = static_cast<int>(levels_.size()) - 1; level >= 0; --level) {
      for (int id = first_group; id < std::ssize(groups_); ++id) {
        if (groups_[id].ranks == 1 << level) {
          round.push_back(id);
        }
      }
    }
    widen(round);
    return round;
  }

  [[nodiscard]] double token_room(const DynamicGroup& group) const {
    return static_cast<double>(ranks_.tokens) * group.ranks - group.tokens;
  }
  [[nodiscard]] double squares_room(const DynamicGroup& group) const {
    return (cap_ - group.load) * group.ranks;
  }

  // Leaves the lightest group that can take the document at the top of `open`.
  void sort_for(Level& level, double length) {
    for (; !level.full.empty() && -level.full.top().load >= length; level.full.pop()) {
      level.open.push({groups_[level.full.top().id].load, level.full.top().id});
    }
    for (; !level.open.empty(); level.open.pop()) {
      const DynamicGroup& group = groups_[level.open.top().id];
      if (length <= token_room(group) && length * length <= squares_room(group)) {
        break;
      }
      const double room =
          std::min(token_room(group), std::sqrt(std::max(squares_room(group), 0.0)));
      level.full.push({-room, level.open.top().id});
    }
  }

  Choice choose(int length) {
    Choice best;
    double load = 1.0 * length * length / (1 << min_level(length, ranks_));
    for (int index = min_level(length, ranks_); index < std::ssize(levels_) && best.peak > peak_;
         ++index, load /= 2) {
      Level& level = levels_[index];
      sort_for(level, length);
      const auto consider = [&](double before, bool is_new) {
        if (const double peak = std::max(peak_, before + load); peak < best.peak) {
          best = {.peak = peak, .level = index, .is_new = is_new};
        }
      };
      if (!level.open.empty()) {
        consider(level.open.top().load, false);
      }
      if (free_ >= 1 << index) {
        consider(0, true);
      }
    }
    return best;
  }

  void add(int position, Choice choice) {
    LeastLoaded& open = levels_[choice.level].open;
    const double length = waiting_.length(position);
    const double load = length * length / (1 << choice.level);
    const int id = choice.is_new ? static_cast<int>(groups_.size()) : open.top().id;
    if (choice.is_new) {
      groups_.push_back({.ranks = 1 << choice.level});
      free_ -= groups_.back().ranks;
      open.push({load, id});
    } else {
      open.add_to_top(load);
    }
    groups_[id].tokens += length;
    groups_[id].load += load;
    peak_ = std::max(peak_, groups_[id].load);
    group_of_[step_->longest_first[position]] = id;
    waiting_.take(position);
  }

  [[nodiscard]] double longest_that_may_fit() const {
    const auto tokens = static_cast<double>(ranks_.tokens);
    double longest = tokens * std::bit_floor(static_cast<unsigned>(free_));
    for (int index = 0; index < std::ssize(levels_); ++index) {
      const Level& level = levels_[index];
      longest = std::max({longest, level.open.empty() ? 0 : tokens * (1 << index),
                          level.full.empty() ? 0 : -level.full.top().load});
    }
    return longest;
  }

  void widen(const Round& round) {
    std::vector<int> sizes;
    sizes.reserve(round.size());
    for (const int id : round) {
      sizes.push_back(groups_[id].ranks);
    }
    widen_to_fill(sizes, ranks_.count);
    for (std::size_t index = 0; index < round.size(); ++index) {
      groups_[round[index]].ranks = sizes[index];
    }
  }

  // An interleaved pipeline needs more micro-batches, so the last ones are halved by their ranks.
  void split_to_unit(std::vector<Round>& rounds) {
    auto index = std::ssize(rounds);
    for (std::ptrdiff_t passed = 0;
         rounds.size() % ranks_.round_unit != 0 && passed < std::ssize(rounds);) {
      index = (index > 0 ? index : std::ssize(rounds)) - 1;
      Round& round = rounds[index];
      if (round.size() < 2) {
        ++passed;
        continue;
      }
      auto half = round.begin();
      for (int ranks = 0; ranks < ranks_.count / 2 && half + 1 != round.end(); ++half) {
        ranks += groups_[*half].ranks;
      }
      Round front(round.begin(), half);
      round.erase(round.begin(), half);
      widen(round);
      widen(front);
      rounds.push_back(std::move(front));
      passed = 0;
    }
  }

  Placement laid_out(const std::vector<Round>& rounds) {
    Placement placement{.load_of = std::move(group_of_),
                        .rounds = round_up(static_cast<int>(rounds.size()), ranks_.round_unit)};
    std::vector<int> load_of_group(groups_.size());
    for (int round = 0; round < std::ssize(rounds); ++round) {
      int rank = 0;
      for (const int id : rounds[round]) {
        load_of_group[id] = static_cast<int>(placement.loads.size());
        placement.loads.push_back(
            {.first_rank = rank, .ranks = groups_[id].ranks, .round = round, .wave = round});
        rank += groups_[id].ranks;
      }
    }
    for (int& load : placement.load_of) {
      load = load_of_group[load];
    }
    return placement;
  }

  const DrawnStep* step_;
  Ranks ranks_;
  WaitingDocuments waiting_;
  std::vector<Level> levels_;
  std::vector<DynamicGroup> groups_;
  std::vector<int> group_of_;
  // Of the micro-batch that is being filled.
  int free_ = 0;
  double cap_ = 0;
  double peak_ = 0;
};

}  // namespace

Placement place_dynamic(const DrawnStep& step, const Ranks& ranks) {
  return DynamicScheduler(step, ranks).place();
}

}  // namespace shardshift::packing
