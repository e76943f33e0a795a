#pragma once

#include <optional>
#include <string>

#include "search/layout_space.hpp"

namespace shardshift {

struct RuledOut {
  Layout layout;  // settled only as far as the rule that it breaks
  Rejection rejection = Rejection::none;
  Depth depth = Depth::degrees;
};

// Why these degrees have no layout at all: the rule that stops those that get furthest. Empty where
// they have one.
std::optional<RuledOut> why_ruled_out(LayoutSpace& space, const Degrees& degrees);

// Why a search under these limits has no layout to score, in a clause.
std::string why_no_layout(const CostModel& model, const Workload& workload,
                          const AxisLimits& limits);

}  // namespace shardshift
