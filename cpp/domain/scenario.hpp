#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "domain/calibration.hpp"
#include "domain/capabilities.hpp"
#include "domain/control_settings.hpp"
#include "domain/job.hpp"
#include "domain/layout/axis_limits.hpp"
#include "domain/teaching_constants.hpp"

namespace shardshift {

inline constexpr int scenario_version = 1;
inline constexpr std::string_view engine_version = "1.1.0";

// Phases in tokens ask for the least time, and phases in seconds for the most tokens.
enum class PhaseUnit : std::uint8_t { tokens, seconds };
inline constexpr std::array<std::string_view, 2> phase_unit_names{"tokens", "seconds"};

struct Phase {
  Workload workload;
  double amount = 0;                           // in the scenario's phase_unit
  std::shared_ptr<const Documents> documents;  // what `workload.documents` points to
  int stated_seq = 0;  // with documents, the longest that `workload.seq` may be
};

struct Scenario {
  std::string name;
  CostModelKind cost_model = CostModelKind::transformer;
  Job job;
  TeachingConstants teaching;
  PhaseUnit phase_unit = PhaseUnit::tokens;
  std::vector<Phase> phases;
  AxisLimits search;
  ControlSettings control;
  Calibration calibration;

  // A length on the top-level cluster and batch.
  [[nodiscard]] Workload workload_at(int seq) const {
    return {.seq = seq, .gpus = job.cluster.gpus, .batch_tokens = job.training.batch_tokens};
  }

  // Of the whole run, in `phase_unit`.
  [[nodiscard]] double run_amount() const {
    double amount = 0;
    for (const Phase& phase : phases) {
      amount += phase.amount;
    }
    return amount;
  }
};

}  // namespace shardshift
