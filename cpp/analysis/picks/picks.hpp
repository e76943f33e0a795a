#pragma once

#include <optional>
#include <vector>

#include "analysis/verdict.hpp"
#include "search/plain.hpp"

// What an engineer asks of the advised layouts before launching them: what the margin of memory
// costs, and whether a plain layout would do.
namespace shardshift {

struct Pick {
  int phase = 0;
  Workload workload;
  Scored scored;
  double time_share = 0;  // of the run
  bool weighed = false;   // it has been searched for the other layouts below
  bool safe = false;
  bool is_own = false;  // it is not safe, and is held as the user's own layout

  std::optional<Scored> passed_over;  // the fastest that fits, where that is not safe
  double margin_cost = 0;             // the share of its speed that the fastest safe one gives up

  Oddities oddities;
  std::optional<Scored> plain;  // the fastest plain layout, beside a pick that is odd
  double plain_loss = 0;        // the share of the pick's speed that it gives up
};

struct Picks {
  std::vector<Pick> phases;       // those in which something fits, the longest-running first
  bool holds_one_layout = false;  // they are static-robust's, and not the optimal schedule's
  std::optional<Bytes> own_tight_memory;  // what the user's job needs, where that is not safe
  bool all_weighed = true;      // else the shortest have not been searched for other layouts
  bool has_margin_cost = true;  // else it was not asked for
  double margin = 0;            // a share of a GPU's memory
  double margin_cost = 0;       // a share of the whole run's speed
  bool can_be_plain = false;    // some pick is odd, and each odd one has a plain layout
};

enum class MarginCost : bool { skip, find };

// Of the schedule that the verdict advises. Empty for a model that scores no real job.
std::optional<Picks> picks_of(Plans& plans, const Verdict& verdict,
                              MarginCost wanted = MarginCost::find);

}  // namespace shardshift
