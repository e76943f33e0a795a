#pragma once

#include "cost/breakdown.hpp"
#include "domain/layout/layout.hpp"

namespace shardshift {

struct Scored {
  Layout layout;
  Score score;
};

}  // namespace shardshift
