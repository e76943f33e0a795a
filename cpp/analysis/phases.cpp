#include "analysis/phases.hpp"

namespace shardshift {
namespace {

// The search for the layout nearest to fitting is costly, so only so many phases get one.
constexpr int max_misfits_shown = 6;

PhaseLayout phase_layout(Run& run, const DominantLayout& dominant,
                         const std::optional<Scored>& nearest_of_all) {
  if (dominant.sharding == no_sharding) {
    return {.scored = nearest_of_all};
  }
  std::optional<Scored> scored = run.rates.tuned(dominant.condition, dominant.sharding);
  const Workload workload = run.rates.condition(dominant.condition).workload;
  const Layout held = run.rates.first_tuning(dominant.sharding);
  if (!scored && held.used_gpus() <= workload.gpus) {
    scored = min_memory_layout(run.model, workload,
                               run.scenario.search.overridden_by(pin_sharding(held)));
    if (scored && scored->score.fits) {
      return {.scored = scored, .lacks_margin = true};
    }
  }
  return scored ? PhaseLayout{.scored = scored} : PhaseLayout{.held = held};
}

}  // namespace

std::vector<PhaseSummary> phase_summaries(Plans& plans) {
  Run& run = plans.run;
  const std::vector<DominantLayout> adaptive = dominant_layouts(run, plans.optimal.schedule);
  Plans& statics = plans.statics();
  const std::vector<DominantLayout> small = dominant_layouts(statics.run, statics.small.schedule);
  const std::vector<DominantLayout> robust = dominant_layouts(statics.run, statics.robust.schedule);
  std::vector<PhaseSummary> summaries(adaptive.size());
  int misfits = 0;
  for (std::size_t index = 0; index < summaries.size(); ++index) {
    PhaseSummary& phase = summaries[index];
    const ConditionId condition = adaptive[index].condition;
    phase.workload = run.rates.condition(condition).workload;
    const bool misfit = !run.rates.best(condition).runs() && phase.workload.gpus > 0 &&
                        ++misfits <= max_misfits_shown;
    const auto nearest =
        misfit ? min_memory_layout(run.model, phase.workload, run.scenario.search) : std::nullopt;
    phase.adaptive = phase_layout(run, adaptive[index], nearest);
    phase.static_small = phase_layout(statics.run, small[index], nearest);
    phase.static_robust = phase_layout(statics.run, robust[index], nearest);
    if (phase.adaptive.runs()) {
      const Scored& moving = *phase.adaptive.scored;
      phase.trust = trust_in(run.scenario, run.model, phase.workload, moving);
      if (phase.static_robust.runs()) {
        phase.gain = moving.score.tokens_per_s / phase.static_robust.scored->score.tokens_per_s;
      }
    }
    if (misfit && misfits == 1) {
      phase.shortfall = shortfall_at(run.scenario, run.model, phase.workload, WorkloadOrigin::run);
    }
  }
  return summaries;
}

}  // namespace shardshift
