#include <memory>

#include "api/packing/within_step.hpp"
#include "base/input_error.hpp"
#include "packing/with_documents.hpp"

// The planner of documents is too large for the core module, so these take the place of its two
// entry points there. web/engine/routing.ts sends a scenario with documents to the full module.
namespace shardshift {

std::unique_ptr<CostModel> packing::with_documents(
    const Scenario& /*scenario*/, std::shared_ptr<const TransformerModel> /*whole*/,
    std::shared_ptr<const TransformerModel> /*safe*/) {
  throw InputError("documents", "need the full module");
}

api::WithinStep api::within_step(Plans& /*plans*/) { return {}; }

}  // namespace shardshift
