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

  // Fixed groups run whole sequences, into which a loader joins the documents.
  [[nodiscard]] bool shapes_vary() const { return ranks.group == 0 && classes.size() > 1; }

  Ranks ranks;
  std::vector<PlacedStep> steps;
  std::vector<LoadClass> classes;
  int max_rounds = 0;
  int max_group = 0;
};

// A workload's draws, and the placements that its layouts have needed so far.
class Corpus {
 public:
  explicit Corpus(Draws drawn) : draws(std::move(drawn)) {}

  std::shared_ptr<const PlacedDraws> placed(const Ranks& ranks, Packing packing);

  const Draws draws;

 private:
  std::map<std::pair<Packing, Ranks>, std::shared_ptr<const PlacedDraws>> placed_;
  std::size_t kept_loads_ = 0;
};

}  // namespace shardshift::packing
