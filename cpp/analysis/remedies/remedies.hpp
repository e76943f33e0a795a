#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/scenario.hpp"
#include "search/search.hpp"

namespace shardshift {

enum class RemedyKind : std::uint8_t {
  lift_limits,
  more_gpus,
  shorter_sequences,
  fused_loss,
  more_memory,
  larger_batch,
  recompute,
  offload,
  eight_bit_state,
  more_host_memory,
  lora,
  qlora,
};
inline constexpr std::array<std::string_view, 12> remedy_kind_names{
    "lift_limits",  "more_gpus", "shorter_sequences", "fused_loss",      "more_memory",
    "larger_batch", "recompute", "offload",           "eight_bit_state", "more_host_memory",
    "lora",         "qlora"};

// The run then trains adapters and not the model, so this is only ever the user's to choose.
inline bool changes_what_is_learned(RemedyKind kind) {
  return kind == RemedyKind::lora || kind == RemedyKind::qlora;
}

// One change under which the workload fits and the whole run completes. One to the training may
// bring cheaper ones with it, where it needs them.
struct Remedy {
  RemedyKind kind = RemedyKind::more_gpus;
  Scenario scenario;  // with the change made
  Workload workload;  // what the one that did not fit becomes
};

// Why nothing fits at a workload, and what would.
struct Shortfall {
  std::optional<Scored> nearest;  // to fitting; empty where no layout is valid
  std::string rejection;          // in that case, the framework's own words
  std::vector<Remedy> remedies;   // from what costs least; those that change what is learned last
};

// Whether a workload is one that the run meets, or one that was asked about beside it.
enum class WorkloadOrigin : bool { run, asked };

// It costs some tens of searches.
Shortfall shortfall_at(const Scenario& scenario, const CostModel& model, const Workload& workload,
                       WorkloadOrigin origin);

}  // namespace shardshift
