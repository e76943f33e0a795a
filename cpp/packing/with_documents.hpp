#pragma once

#include <memory>

#include "cost/transformer/transformer_model.hpp"
#include "domain/scenario.hpp"

namespace shardshift::packing {

// A DocumentModel for the scenario. It is bad input where a phase asks for a packing that its job
// cannot run. The core module, which has no room for the planner, links its own in place of this.
std::unique_ptr<CostModel> with_documents(const Scenario& scenario,
                                          std::shared_ptr<const TransformerModel> whole,
                                          std::shared_ptr<const TransformerModel> safe);

}  // namespace shardshift::packing
