#pragma once

#include <optional>
#include <vector>

#include "analysis/remedies/remedies.hpp"
#include "analysis/trust.hpp"
#include "control/plan/plans.hpp"

namespace shardshift {

// The layout with which one schedule does most of a phase's work.
struct PhaseLayout {
  std::optional<Scored> scored;  // its best tuning, or the one that comes nearest to fitting
  std::optional<Layout> held;    // where it cannot run at all, the layout as it last ran
  bool lacks_margin = false;     // it fits, but is not safe where others are, so the schedule stops

  [[nodiscard]] bool fits() const { return scored && scored->score.fits; }
  [[nodiscard]] bool runs() const { return fits() && !lacks_margin; }
};

struct PhaseSummary {
  Workload workload;  // the one that does most of its work
  PhaseLayout adaptive;
  PhaseLayout static_small;
  PhaseLayout static_robust;
  std::optional<double> gain;  // adaptive's throughput over static-robust's
  std::optional<Trust> trust;
  std::optional<Shortfall> shortfall;  // for the first phase in which nothing fits
};

std::vector<PhaseSummary> phase_summaries(Plans& plans);

}  // namespace shardshift
