#include "api/cost_models.hpp"

#include "cost/teaching/teaching_model.hpp"
#include "cost/transformer/transformer_model.hpp"
#include "fit/calibrated.hpp"

namespace shardshift::api {

std::unique_ptr<CostModel> make_cost_model(const Scenario& scenario) {
  if (scenario.cost_model == CostModelKind::teaching) {
    return std::make_unique<TeachingModel>(scenario.teaching, scenario.job.cluster.gpus_per_node);
  }
  return std::make_unique<TransformerModel>(
      scenario.job, transformer::fitted_constants(),
      fit::Calibrated(scenario.calibration, scenario.job.cluster.accelerator).slowdowns());
}

}  // namespace shardshift::api
