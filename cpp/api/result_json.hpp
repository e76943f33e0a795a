#pragma once

#include <optional>

#include "cost/cost_model.hpp"
#include "io/json.hpp"
#include "search/ranking.hpp"

namespace shardshift::api {

Json layout_json(const CostModel& model, const Layout& layout);

// {layout, label, fits, tokens_per_s, step_time_s, peak_memory_gib, mfu}. Without a layout, it says
// that nothing fits.
Json result_json(const CostModel& model, const Workload& workload,
                 const std::optional<Scored>& scored);

}  // namespace shardshift::api
