#pragma once

#include <optional>

#include "io/json.hpp"
#include "packing/comparison.hpp"

namespace shardshift::api {

// {low, expected, high}, or null.
Json spread_json(const std::optional<packing::OverDraws>& spread);

// {gain, gain_over_packed}
Json gains_json(const packing::PackingComparison& comparison);

// {strategies, sample, picture}. The last two are of one draw.
Json strategies_json(const packing::DocumentModel& model,
                     const packing::PackingComparison& comparison, bool with_sample);

Json document_figures_json(const Documents& documents, const packing::Draws& draws);

}  // namespace shardshift::api
