#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/remedies/better_batch.hpp"
#include "analysis/remedies/remedies.hpp"
#include "analysis/sizing.hpp"
#include "analysis/trust.hpp"

// Sentences on what to change, how large a cluster to take, and how far to trust an answer.
namespace shardshift::api {

std::string shortfall_text(const CostModel& model, const Workload& workload,
                           const Shortfall& shortfall);
// "activations and optimizer"
std::string offloaded_text(const Offload& offload);
std::string remedy_text(const Scenario& before, const Remedy& remedy);
std::string better_batch_text(const Workload& before, const BetterBatch& better);

std::string sizing_text(const SizingCurve& curve, int own_gpus, std::optional<Seconds> deadline);
// Why a calibrated curve cannot be ranked against the others as it stands.
std::optional<std::string> calibration_note(const SizingCurve& curve);

struct TrustNote {
  std::string_view kind;
  std::string text;
};

std::vector<TrustNote> trust_notes(const Job& job, const Workload& workload, const Score& score,
                                   const Trust& trust);

}  // namespace shardshift::api
