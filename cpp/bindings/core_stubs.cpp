#include <memory>

#include "analysis/remedies/remedies.hpp"
#include "api/packing/within_step.hpp"
#include "base/input_error.hpp"
#include "packing/with_documents.hpp"

// The planner of documents, and the search for what would make a job fit, are too large for the
// core module. These take the place of their entry points there.
namespace shardshift {
namespace {

// web/engine/worker/growing-runner.ts knows this field, and asks the full module.
[[noreturn]] void ask_full_module() { throw InputError("full_module", "is needed"); }

}  // namespace

std::unique_ptr<CostModel> packing::with_documents(
    const Scenario& /*scenario*/, std::shared_ptr<const TransformerModel> /*whole*/,
    std::shared_ptr<const TransformerModel> /*safe*/) {
  ask_full_module();
}

api::WithinStep api::within_step(Plans& /*plans*/) { return {}; }

Shortfall shortfall_at(const Scenario& /*scenario*/, const CostModel& /*model*/,
                       const Workload& /*workload*/, WorkloadOrigin /*origin*/) {
  ask_full_module();
}

}  // namespace shardshift
