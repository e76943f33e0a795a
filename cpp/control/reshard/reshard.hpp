#pragma once

#include <vector>

#include "control/reshard/shards.hpp"

namespace shardshift {

struct Reshard {
  std::vector<Bytes> received;  // by each rank of the new layout
  Bytes moved;                  // their sum
  Bytes most;                   // their largest
  Bytes from_checkpoint;        // state of which only lost ranks had a copy
};

// The shards that each rank of `to` lacks. Ranks keep their numbers, and the last `lost_gpus` ranks
// of `from` have failed, so whatever takes their place holds nothing.
Reshard reshard(const StateMap& state, const Layout& from, const Layout& to, int lost_gpus);

// The same with only `most` and `from_checkpoint`, which set a switch's time. It looks at few
// ranks.
Reshard busiest_of_reshard(const StateMap& state, const Layout& from, const Layout& to,
                           int lost_gpus);

}  // namespace shardshift
