#pragma once

#include <vector>

#include "analysis/map_axis.hpp"
#include "base/progress.hpp"
#include "domain/layout/layout.hpp"

// Which degrees win a cell often turns on what divides its GPUs and its batch: cp 7 on 448 GPUs,
// and cp 8 on 512. So degrees within one doubling count as one family, and a searched map is
// redrawn in few, large regions, each of a family that ties with the best in every one of its
// cells.
namespace shardshift {

// Cells are at `row * seqs.size() + column`.
struct SearchedMap {
  MapAxis axis = MapAxis::gpus;
  std::vector<int> seqs;
  std::vector<double> values;
  std::vector<Layout> regions;  // degrees other than dp
  std::vector<int> region;      // the best's, or -1 where nothing fits
  std::vector<double> tokens_per_s;
};

// The least and the most of each degree other than dp, over a region's cells.
struct TiedRegion {
  Layout min;
  Layout max;
};

struct TiedCell {
  int region = -1;
  double loss = 0;  // the share of the best's speed that it gives up: at most the tie band
};

struct TiedMap {
  std::vector<TiedRegion> regions;
  std::vector<TiedCell> cells;
};

TiedMap merge_ties(const Scenario& scenario, const SearchedMap& map, const Progress& progress = {});

}  // namespace shardshift
