#include "api/cost_models.hpp"

#include "cost/teaching/teaching_model.hpp"
#include "domain/input_error.hpp"

namespace shardshift::api {

std::unique_ptr<CostModel> make_cost_model(const Scenario& scenario) {
  if (scenario.cost_model == CostModelKind::teaching) {
    return std::make_unique<TeachingModel>(scenario.teaching, scenario.job.cluster.gpus_per_node);
  }
  throw InputError("cost_model", "the transformer model is not built yet");
}

}  // namespace shardshift::api
