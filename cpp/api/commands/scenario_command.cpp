#include <utility>

#include "api/commands.hpp"
#include "api/request.hpp"
#include "domain/length_sampler.hpp"
#include "io/scenario/cluster_json.hpp"
#include "io/scenario/model_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift::api {

namespace {

Json own_sigma_json(const Phase& phase) {
  const Documents* documents = phase.workload.documents;
  return documents == nullptr || documents->median ? Json()
                                                   : Json(LengthSampler(*documents).own_sigma());
}

}  // namespace

Json scenario_command(const Field& request, const Host& /*host*/) {
  request.allow_only({"scenario"});
  Json given = given_scenario(request);
  const Scenario scenario = scenario_in(given);
  const ModelShape& model = scenario.job.model;
  Json accelerator = to_json(scenario.job.cluster.accelerator);
  accelerator.set("label", scenario.job.cluster.accelerator.label);
  Json report = Json::object({
      {"engine_version", engine_version},
      {"scenario", resolved_json(scenario, Field(given))},
      {"phase_unit", phase_unit_names[std::to_underlying(scenario.phase_unit)]},
      {"model", Json::object({{"name", model.name},
                              {"shape", to_json(model)},
                              {"total_params", total_params(model)},
                              {"active_params", active_params(model)}})},
      {"accelerator", std::move(accelerator)},
      {"own_sigmas", Json::array(scenario.phases, own_sigma_json)},
  });
  report.set("given", std::move(given));
  return report;
}

}  // namespace shardshift::api
