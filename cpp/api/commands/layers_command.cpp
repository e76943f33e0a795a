#include <numeric>

#include "analysis/cost_models.hpp"
#include "api/commands.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "base/input_error.hpp"
#include "domain/model/layer_order.hpp"

namespace shardshift::api {
namespace {

Json layer_kind_json(const LayerGroup& group, const ModelShape& model) {
  Json blocks = Json::array();
  for (const Block& block : block_table()) {
    if (block.is_in(group)) {
      blocks.push(Json::object({{"name", block.name}, {"label", block.label}}));
    }
  }
  const Attention& attention = group.attention;
  return Json::object({{"count", group.count},
                       {"params", layer_params(group, model)},
                       {"window", attention.window > 0 ? attention.window : attention.chunk},
                       {"blocks", std::move(blocks)}});
}

}  // namespace

Json layers_command(const Field& request, const Host& /*host*/) {
  allow_workload_and(request, {"layout"});
  const Scenario scenario = requested_scenario(request);
  if (!capabilities_of(scenario).real_job) {
    throw InputError("cost_model", "the teaching formula has no layers; use \"transformer\"");
  }
  const Workload workload = requested_workload(request, scenario);
  const auto model = make_cost_model(scenario);
  const ModelShape& shape = scenario.job.model;
  const std::optional<Scored> scored =
      requested_or_best_layout(request["layout"], scenario, *model, workload);
  // A model that has no valid layout still has its layers.
  Layout layout;
  layout.split = even_split(shape.layers(), 1);
  layout = scored ? scored->layout : layout;

  const std::vector<int> kinds = layer_order(shape);
  const std::vector<double> costs = model->layer_costs(workload);
  const double whole = std::accumulate(costs.begin(), costs.end(), 0.0);
  std::vector<double> stage_shares(layout.pp);
  stage_shares.back() = costs.back() / whole;
  Json layers = Json::array();
  const int chunks = layout.pp * layout.vpp;
  for (int chunk = 0, layer = 0; chunk < chunks; ++chunk) {
    const int stage = chunk % layout.pp;
    for (const int end = layer + layout.split.chunk_layers(chunk, chunks); layer < end; ++layer) {
      stage_shares[stage] += costs[layer] / whole;
      layers.push(Json::object({{"kind", kinds[layer]},
                                {"stage", stage},
                                {"chunk", chunk},
                                {"time_share", costs[layer] / whole}}));
    }
  }
  return Json::object({
      {"model", shape.name},
      {"seq", workload.seq},
      {"label", scored ? Json(sharding_label(layout)) : Json()},
      {"vpp", layout.vpp},
      {"kinds",
       Json::array(shape.groups,
                   [&](const LayerGroup& group) { return layer_kind_json(group, shape); })},
      {"layers", std::move(layers)},
      {"output_time_share", costs.back() / whole},
      {"mtp_layers", scenario.job.training.mtp_layers},
      {"stage_time_shares", Json::array(stage_shares, [](double share) { return share; })},
  });
}

}  // namespace shardshift::api
