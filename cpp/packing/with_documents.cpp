#include "packing/with_documents.hpp"

#include <string>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "packing/document_model.hpp"
#include "packing/dynamic_rules.hpp"

namespace shardshift::packing {

[[gnu::weak]] std::unique_ptr<CostModel> with_documents(
    const Scenario& scenario, std::shared_ptr<const TransformerModel> whole,
    std::shared_ptr<const TransformerModel> safe) {
  for (std::size_t index = 0; index < scenario.phases.size(); ++index) {
    const Workload& workload = scenario.phases[index].workload;
    if (workload.documents == nullptr || !may_regroup(workload.packing) ||
        workload.packing == Packing::best) {
      continue;
    }
    if (const std::string why = why_no_regrouping(scenario.job, workload.gpus, workload.packing);
        !why.empty()) {
      throw InputError(fill("phases[{}].packing", {std::to_string(index)}), why);
    }
  }
  return std::make_unique<DocumentModel>(std::move(whole), std::move(safe),
                                         scenario.control.workload.seed);
}

}  // namespace shardshift::packing
