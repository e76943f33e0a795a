#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fit/calibrated.hpp"

namespace shardshift::fit {

struct NextRun {
  std::size_t candidate = 0;
  std::size_t term = 0;  // of calibrated_terms: the one that it would teach the most about
};

// Picks `count` candidates in turn, each the one that most narrows the times of the targets.
std::vector<NextRun> most_informative(Calibrated calibrated, std::span<const TermShares> candidates,
                                      std::span<const TermShares> targets, std::size_t count);

// All of a step's time in one term.
TermShares only(std::size_t term);

}  // namespace shardshift::fit
