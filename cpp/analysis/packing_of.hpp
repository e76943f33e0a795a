#pragma once

#include <optional>

#include "cost/cost_model.hpp"
#include "search/ranking.hpp"

namespace shardshift {

// The packing that gave a layout its score, which is never `best`. Empty without documents.
inline std::optional<Packing> packing_of(const CostModel& model, const Workload& workload,
                                         const Scored& scored) {
  if (workload.documents == nullptr || !model.capabilities().real_job) {
    return std::nullopt;
  }
  if (!may_regroup(workload.packing) || !scored.score.fits) {
    return workload.packing == Packing::best ? Packing::balanced : workload.packing;
  }
  // A static strategy's score is that of fixed groups, whatever the workload allows.
  Workload other = workload;
  other.packing = Packing::balanced;
  if (model.scorer(other)->score(scored.layout).tokens_per_s != scored.score.tokens_per_s) {
    return workload.packing == Packing::best ? Packing::dynamic : workload.packing;
  }
  const bool asked_ties =
      workload.packing != Packing::best &&
      model.scorer(workload)->score(scored.layout).tokens_per_s == scored.score.tokens_per_s;
  return asked_ties ? workload.packing : Packing::balanced;
}

}  // namespace shardshift
