#include "analysis/launching/document_legs.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/packing_of.hpp"
#include "packing/document_model.hpp"

namespace shardshift {

void count_in_samples(Leg& leg, const CostModel& model, const Scored& planned) {
  const std::optional<Packing> packing = packing_of(model, leg.workload, planned);
  if (!packing) {
    return;
  }
  Layout& layout = leg.layout;
  leg.workload.packing = *packing;
  if (may_regroup(*packing)) {
    leg.tokens_per_rank = packing::tokens_per_rank(layout, leg.workload.seq);
    layout.micro_batch = 1;
  }
  const auto batch_tokens = static_cast<double>(leg.workload.batch_tokens);
  if (leg.samples_are_documents()) {
    const auto corpus = packing::document_model_of(model).corpus(leg.workload);
    leg.document_tokens = batch_tokens / corpus->draws.documents_per_step();
  }
  const double unit = 1.0 * layout.dp * layout.micro_batch * (layout.interleaves() ? layout.pp : 1);
  layout.global_batch =
      static_cast<int>(unit * std::max(std::round(batch_tokens / leg.sample_tokens() / unit), 1.0));
  const double tokens = static_cast<double>(leg.steps()) * batch_tokens;
  leg.last_step = leg.first_step - 1 +
                  saturated_count(std::ceil(tokens / static_cast<double>(leg.step_tokens())));
}

}  // namespace shardshift
