#include "packing/placed_draws.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <unordered_map>

#include "packing/waiting_documents.hpp"

namespace shardshift::packing {
namespace {

// A positive double's exponent and first bits: its logarithm, in 2^bits steps to a doubling.
std::uint64_t log_step(double value, int bits) {
  return std::bit_cast<std::uint64_t>(value) >> (52 - bits);
}

std::uint64_t class_key(const ClassedLoad& load) {
  return static_cast<std::uint64_t>(load.ranks) << 32 | log_step(load.tokens, 3) << 16 |
         log_step(load.weight / load.tokens, 3);
}

}  // namespace

PlacedDraws::PlacedDraws(const Draws& draws, const Ranks& offered,
                         std::span<const Placement> placements)
    : ranks(offered), shapes_vary(offered.group == 0 && draws.lengths_vary()) {
  const auto kinds = static_cast<std::size_t>(draws.kinds);
  std::unordered_map<std::uint64_t, int> class_of;
  std::vector<double> class_work;
  std::vector<double> attention;
  for (const Placement& placement : placements) {
    const DrawnStep& drawn = draws.steps[steps.size()];
    PlacedStep& step = steps.emplace_back(PlacedStep{.rounds = placement.rounds});
    step.loads.reserve(placement.loads.size());
    for (const Load& load : placement.loads) {
      step.loads.push_back({load});
    }
    attention.assign(step.loads.size() * kinds, 0);
    for (std::size_t document = 0; document < drawn.lengths.size(); ++document) {
      const int index = placement.load_of[document];
      step.loads[index].tokens += drawn.lengths[document];
      step.loads[index].weight += drawn.work[document];
      for (std::size_t kind = 0; kind < kinds; ++kind) {
        attention[index * kinds + kind] += drawn.attention[document * kinds + kind];
      }
    }
    for (std::size_t index = 0; index < step.loads.size(); ++index) {
      ClassedLoad& load = step.loads[index];
      if (load.tokens == 0) {
        continue;
      }
      const auto [entry, is_new] =
          class_of.try_emplace(class_key(load), static_cast<int>(classes.size()));
      if (is_new) {
        classes.push_back({.ranks = load.ranks, .attention = std::vector<double>(kinds)});
        class_work.push_back(0);
        max_group = std::max(max_group, load.ranks);
      }
      load.load_class = entry->second;
      LoadClass& like = classes[load.load_class];
      like.count += 1;
      like.tokens += load.tokens;
      class_work[load.load_class] += load.weight;
      for (std::size_t kind = 0; kind < kinds; ++kind) {
        like.attention[kind] += attention[index * kinds + kind];
      }
    }
  }
  for (PlacedStep& step : steps) {
    for (ClassedLoad& load : step.loads) {
      if (load.load_class >= 0) {
        load.weight *= classes[load.load_class].count / class_work[load.load_class];
      }
    }
  }
  for (LoadClass& like : classes) {
    for (double& share : like.attention) {
      share /= like.tokens;
    }
    like.tokens /= like.count;
  }
}

const std::vector<LoadClass>& Corpus::by_ranks_needed(Count rank_tokens) {
  std::vector<LoadClass>& classes = by_ranks_needed_[rank_tokens];
  if (!classes.empty()) {
    return classes;
  }
  const Ranks ranks{.tokens = rank_tokens};
  const auto kinds = static_cast<std::size_t>(draws.kinds);
  for (int level = 0; level <= min_level(draws.longest, ranks); ++level) {
    classes.push_back({.ranks = 1 << level, .attention = std::vector<double>(kinds)});
  }
  for (const DrawnStep& step : draws.steps) {
    for (std::size_t document = 0; document < step.lengths.size(); ++document) {
      LoadClass& like = classes[min_level(step.lengths[document], ranks)];
      like.tokens += step.lengths[document];
      for (std::size_t kind = 0; kind < kinds; ++kind) {
        like.attention[kind] += step.attention[document * kinds + kind];
      }
    }
  }
  std::erase_if(classes, [](const LoadClass& like) { return like.tokens == 0; });
  for (LoadClass& like : classes) {
    for (double& share : like.attention) {
      share /= like.tokens;
    }
    const auto full = static_cast<double>(rank_tokens * like.ranks);
    like.count = like.tokens / full;
    like.tokens = full;
  }
  return classes;
}

std::shared_ptr<const PlacedDraws> Corpus::placed(const Ranks& ranks, Packing packing) {
  constexpr std::size_t max_kept_loads = 2'000'000;  // 80 MB
  if (const auto known = placed_.find({packing, ranks}); known != placed_.end()) {
    return known->second;
  }
  if (kept_loads_ > max_kept_loads) {
    placed_.clear();
    kept_loads_ = 0;
  }
  std::vector<Placement> placements;
  placements.reserve(draws.steps.size());
  for (const DrawnStep& step : draws.steps) {
    kept_loads_ += placements.emplace_back(place(step, ranks, packing)).loads.size();
  }
  return placed_[{packing, ranks}] = std::make_shared<PlacedDraws>(draws, ranks, placements);
}

}  // namespace shardshift::packing
