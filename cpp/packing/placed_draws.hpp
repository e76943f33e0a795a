#pragma once

#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "packing/placement.hpp"

namespace shardshift::packing {

// Micro-batches within a few percent of each other, on groups of one size. The cost model times
// their mean, and each takes that time in proportion to its work.
struct LoadClass {
  int ranks = 1;
  double tokens = 0;
  std::vector<double> attention;  // of a token, for each kind of layer, as in DrawnStep
  double count = 0;
};

struct ClassedLoad : Load {
  int load_class = -1;  // none, where it has no document
  double tokens = 0;
  double weight = 0;  // its work over its class's mean
};

struct PlacedStep {
  std::vector<ClassedLoad> loads;  // as in its Placement
  int rounds = 0;
};

// Every draw under one placement, reduced to what a layout needs to time it.
struct PlacedDraws {
  PlacedDraws(const Draws& draws, const Ranks& offered, std::span<const Placement> placements);

  Ranks ranks;
  bool shapes_vary;  // never in fixed groups, whose loader joins documents into whole sequences
  std::vector<PlacedStep> steps;
  std::vector<LoadClass> classes;
  int max_group = 0;
};

// A workload's draws, and the placements that its layouts have needed so far.
class Corpus {
 public:
  explicit Corpus(Draws drawn) : draws(std::move(drawn)) {}

  std::shared_ptr<const PlacedDraws> placed(const Ranks& ranks, Packing packing);

  // The documents of all draws by the fewest ranks that hold them, as full micro-batches.
  const std::vector<LoadClass>& by_ranks_needed(Count rank_tokens);

  const Draws draws;

 private:
  std::map<std::pair<Packing, Ranks>, std::shared_ptr<const PlacedDraws>> placed_;
  std::map<Count, std::vector<LoadClass>> by_ranks_needed_;
  std::size_t kept_loads_ = 0;
};

}  // namespace shardshift::packing
