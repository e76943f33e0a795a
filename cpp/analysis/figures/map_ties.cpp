#include "analysis/figures/map_ties.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "analysis/cost_models.hpp"
#include "analysis/trust.hpp"
#include "search/search.hpp"

namespace shardshift {
namespace {

// A region may step over a row or a column whose size suits it badly.
constexpr int tie_reach = 2;
constexpr int smoothing_passes = 3;
// A family that wins less of the map is a speck, and gets only the cells that no other can have.
constexpr double min_family_share = 0.02;

// Each degree, rounded up to a power of two.
Layout rounded_degrees(const Layout& layout) {
  Layout family;
  for (const AxisRow& row : mapped_degrees()) {
    row.member.set(family,
                   static_cast<int>(std::bit_ceil(static_cast<unsigned>(row.value_in(layout)))));
  }
  return family;
}

AxisLimits family_limits(const Layout& family) {
  AxisLimits limits;
  for (const AxisRow& row : mapped_degrees()) {
    for (int degree = row.value_in(family); 2 * degree > row.value_in(family); --degree) {
      limits[row.axis].insert(limits[row.axis].begin(), degree);
    }
  }
  return limits;
}

// The layout by which a family ties in a cell.
struct TiedMember {
  Layout layout;
  double loss = 0;
};

class TieMerger {
 public:
  TieMerger(Scenario scenario, const SearchedMap& map)
      : map_(&map),
        limits_(scenario.search),
        band_(tie_band(scenario)),
        columns_(static_cast<int>(map.seqs.size())),
        rows_(static_cast<int>(map.values.size())),
        drawn_(map.region.size(), -1) {
    for (const double value : map.values) {
      set_value(map.axis, scenario, value);
      models_.push_back(make_cost_model(scenario));
      for (const int seq : map.seqs) {
        workloads_.push_back(scenario.workload_at(seq));
      }
    }
    for (const int region : map.region) {
      winner_.push_back(region < 0 ? -1
                                   : index_in(families_, rounded_degrees(map.regions[region])));
    }
  }

  // Among ties the simpler layout is the better, so the families of the smallest replicas go first.
  void spread(const Progress& progress) {
    std::vector<std::tuple<bool, int, std::ptrdiff_t, int>> order;
    for (int family = 0; std::cmp_less(family, families_.size()); ++family) {
      const std::ptrdiff_t wins = std::ranges::count(winner_, family);
      const bool is_speck = static_cast<double>(wins) < min_family_share * cells();
      order.emplace_back(is_speck, is_speck ? 0 : families_[family].replica_gpus(), -wins, family);
    }
    std::ranges::sort(order);
    for (const auto& ranked : order) {
      spread_from_wins(std::get<3>(ranked), progress);
    }
  }

  // Each cell joins the family that most of its neighbours have, of those that tie in it.
  void smooth() {
    for (int cell = 0; cell < cells(); ++cell) {
      std::map<int, int> votes;
      for (const int other : around(cell)) {
        ++votes[drawn_[other]];
      }
      const int own_votes = votes[drawn_[cell]];
      votes.erase(-1);
      std::vector<std::pair<int, int>> ranked(votes.begin(), votes.end());
      std::ranges::stable_sort(ranked, std::greater{}, &std::pair<int, int>::second);
      for (const auto& [family, count] : ranked) {
        if (count > own_votes && member_in(cell, family)) {
          drawn_[cell] = family;
          break;
        }
      }
    }
  }

  TiedMap result() {
    TiedMap tied;
    std::vector<int> used;
    for (int cell = 0; cell < cells(); ++cell) {
      const std::optional<TiedMember> member = member_in(cell, drawn_[cell]);
      if (!member) {
        tied.cells.emplace_back();
        continue;
      }
      const int index = index_in(used, drawn_[cell]);
      if (index == std::ssize(tied.regions)) {
        tied.regions.push_back({.min = families_[drawn_[cell]], .max = {}});
      }
      auto& [min, max] = tied.regions[index];
      for (const AxisRow& row : mapped_degrees()) {
        row.member.set(min, std::min(row.value_in(min), row.value_in(member->layout)));
        row.member.set(max, std::max(row.value_in(max), row.value_in(member->layout)));
      }
      tied.cells.push_back({index, member->loss});
    }
    return tied;
  }

 private:
  // Adds the item if the list lacks it.
  template <typename Item>
  static int index_in(std::vector<Item>& items, const Item& item) {
    const auto index = std::ranges::find(items, item) - items.begin();
    if (index == std::ssize(items)) {
      items.push_back(item);
    }
    return static_cast<int>(index);
  }

  [[nodiscard]] int cells() const { return rows_ * columns_; }

  void spread_from_wins(int family, const Progress& progress) {
    std::vector<int> reached;
    for (int cell = 0; cell < cells(); ++cell) {
      if (winner_[cell] == family) {
        reached.push_back(cell);
      }
    }
    while (!reached.empty()) {
      const int from = reached.back();
      reached.pop_back();
      for (const int cell : around(from)) {
        if (drawn_[cell] < 0 && member_in(cell, family)) {
          drawn_[cell] = family;
          reached.push_back(cell);
          progress.count(++claimed_, drawn_.size(), "cells merged");
        }
      }
    }
  }

  // With the cell itself.
  [[nodiscard]] std::vector<int> around(int cell) const {
    const int row = cell / columns_;
    const int column = cell % columns_;
    std::vector<int> near;
    for (int y = std::max(row - tie_reach, 0); y <= std::min(row + tie_reach, rows_ - 1); ++y) {
      for (int x = std::max(column - tie_reach, 0); x <= std::min(column + tie_reach, columns_ - 1);
           ++x) {
        near.push_back(y * columns_ + x);
      }
    }
    return near;
  }

  // Empty where the family has no safe layout that ties with the cell's best.
  std::optional<TiedMember> member_in(int cell, int family) {
    if (winner_[cell] < 0) {
      return std::nullopt;
    }
    if (winner_[cell] == family) {
      return TiedMember{.layout = map_->regions[map_->region[cell]]};
    }
    const auto [known, is_new] = members_.try_emplace({cell, family});
    if (is_new) {
      known->second = search_family(cell, families_[family]);
    }
    return known->second;
  }

  [[nodiscard]] std::optional<TiedMember> search_family(int cell, const Layout& family) const {
    const std::optional<AxisLimits> limits = limits_.narrowed_by(family_limits(family));
    if (!limits) {
      return std::nullopt;
    }
    const double best = map_->tokens_per_s[cell];
    const double min_rate = best * (1 - band_);
    const std::vector<Scored> tied = best_of_each_sharding(
        models_[cell / columns_]->within_margin(), workloads_[cell], *limits, min_rate);
    if (tied.empty() || faster(min_rate, tied.front().score.tokens_per_s)) {
      return std::nullopt;
    }
    const auto& [layout, score] = tied.front();
    return TiedMember{layout, std::max(0.0, 1 - score.tokens_per_s / best)};
  }

  const SearchedMap* map_;
  AxisLimits limits_;
  double band_;
  int columns_;
  int rows_;
  std::size_t claimed_ = 0;
  std::vector<std::shared_ptr<const CostModel>> models_;  // one to a row
  std::vector<Layout> families_;
  // These three have an entry for each cell.
  std::vector<Workload> workloads_;
  std::vector<int> winner_;
  std::vector<int> drawn_;
  std::map<std::pair<int, int>, std::optional<TiedMember>> members_;  // by cell and family
};

}  // namespace

TiedMap merge_ties(const Scenario& scenario, const SearchedMap& map, const Progress& progress) {
  TieMerger merger(scenario, map);
  merger.spread(progress);
  for (int pass = 0; pass < smoothing_passes; ++pass) {
    merger.smooth();
  }
  return merger.result();
}

}  // namespace shardshift
