#include "analysis/cost_models.hpp"

#include <array>
#include <utility>

#include "cost/teaching/teaching_model.hpp"
#include "cost/transformer/transformer_model.hpp"
#include "domain/documents.hpp"
#include "fit/calibrated.hpp"
#include "packing/with_documents.hpp"

namespace shardshift {
namespace {

std::unique_ptr<CostModel> make_transformer(const Scenario& scenario) {
  const transformer::Slowdowns slowdowns =
      fit::Calibrated(scenario.calibration, scenario.job.cluster.accelerator).slowdowns();
  const auto with_memory = [&](double share) {
    Job job = scenario.job;
    job.cluster.accelerator.memory = share * job.cluster.accelerator.memory;
    return std::make_unique<TransformerModel>(std::move(job), transformer::fitted_constants(),
                                              slowdowns);
  };
  auto model = with_memory(1);
  const double margin = fit::calibrated_memory_margin(scenario.job, scenario.calibration);
  auto safe = margin > 0 ? with_memory(1 - margin) : nullptr;
  if (has_documents(scenario)) {
    return packing::with_documents(scenario, std::move(model), std::move(safe));
  }
  model->keep_margin(std::move(safe));
  return model;
}

std::unique_ptr<CostModel> make_teaching(const Scenario& scenario) {
  return std::make_unique<TeachingModel>(scenario.teaching, scenario.job.cluster.gpus_per_node);
}

// In the order of CostModelKind.
constexpr std::array cost_model_makers{make_transformer, make_teaching};
static_assert(cost_model_makers.size() == cost_model_names.size());

}  // namespace

std::unique_ptr<CostModel> make_cost_model(const Scenario& scenario) {
  return cost_model_makers[std::to_underlying(scenario.cost_model)](scenario);
}

Capabilities capabilities_of(const Scenario& scenario) {
  return capabilities_of(scenario.cost_model);
}

}  // namespace shardshift
