#include <emscripten/em_js.h>

#include <cstring>
#include <memory>

#include "analysis/remedies/remedies.hpp"
#include "api/packing/within_step.hpp"
#include "base/input_error.hpp"
#include "packing/with_documents.hpp"

// For strtod. libc's own brings 128-bit arithmetic with it, and JavaScript rounds the same way. The
// engine only ever passes a whole decimal number.
// clang-format off
EM_JS(double, parse_float, (const char* text), { return parseFloat(UTF8ToString(text)); });
// clang-format on
extern "C" double __wrap_strtod(const char* text, char** end) {
  if (end != nullptr) {
    *end = const_cast<char*>(text) + std::strlen(text);
  }
  return parse_float(text);
}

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
