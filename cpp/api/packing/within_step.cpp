#include "api/packing/within_step.hpp"

#include <algorithm>
#include <utility>

#include "analysis/trust.hpp"
#include "api/packing/pack_json.hpp"
#include "api/packing/pack_text.hpp"
#include "api/wording/estimates.hpp"
#include "base/text.hpp"

namespace shardshift::api {
namespace {

packing::Strategy strategy_at(Run& run, const DominantLayout& stay) {
  const Workload workload = run.rates.condition(stay.condition).workload;
  const std::optional<Scored> scored = run.rates.tuned(stay.condition, stay.sharding);
  return scored && workload.documents != nullptr
             ? strategy_in(packing::document_model_of(run.model), workload, scored->layout)
             : packing::Strategy{};
}

Json packing_json(const packing::Strategy& strategy) {
  return strategy.run ? Json(packing_names[std::to_underlying(strategy.run->packing)]) : Json();
}

void add_once(std::vector<std::string>& notes, const std::string& note) {
  if (!note.empty() && !std::ranges::contains(notes, note)) {
    notes.push_back(note);
  }
}

std::string within_step_text(const Plans& plans, const packing::OverDraws& gain, int draws,
                             std::string_view where) {
  const std::string speed = fill(
      "giving each document only the GPUs that it needs{} runs at {} the speed of balanced "
      "packing on the best fixed layout",
      {where, gain_text(gain, draws)});
  if (const double error = tie_band(plans.run.scenario); gain.expected <= 1 + error) {
    return fill(" Within the step, {}. That is no clear gain, given the prediction's error of {}%.",
                {speed, estimate(100 * error)});
  }
  return fill(" {} comes from within the step: {}.",
              {plans.optimal.outcome.switches > 0 ? "Part of the gain" : "The gain", speed});
}

}  // namespace

[[gnu::weak]] WithinStep within_step(Plans& plans) {
  Plans& statics = plans.statics();
  const std::vector<DominantLayout> moving = dominant_layouts(plans.run, plans.optimal.schedule);
  const std::vector<DominantLayout> held = dominant_layouts(statics.run, statics.robust.schedule);
  WithinStep within{.phases = Json::array()};
  Seconds longest;
  for (int phase = 0; phase < std::ssize(moving); ++phase) {
    const packing::Strategy adaptive = strategy_at(plans.run, moving[phase]);
    if (!adaptive.run || !adaptive.scored) {
      continue;
    }
    // Where the plan has several phases, static-robust is also held back by the others.
    const packing::Strategy best_fixed = strategy_at(
        statics.run,
        {held[phase].condition, statics.run.rates.best(held[phase].condition).sharding});
    const bool regroups = may_regroup(adaptive.run->packing);
    const std::optional<packing::OverDraws> gain =
        regroups ? gain_of(adaptive, best_fixed) : std::nullopt;
    const auto draws = static_cast<int>(adaptive.run->steps.size());
    within.phases.push(
        Json::object({{"phase", phase},
                      {"packing", packing_json(adaptive)},
                      {"tokens_per_rank",
                       packing::tokens_per_rank(adaptive.scored->layout, adaptive.workload.seq)},
                      {"draws", draws},
                      {"spread", spread_json(throughput_of(adaptive))},
                      {"gain", spread_json(gain)}}));
    add_once(within.notes, shorter_sequences_note(plans.run.scenario.phases[phase]));
    add_once(within.notes, packing_requirement(adaptive.run->packing));
    add_once(within.notes,
             packing_requirement(statics.run.scenario.phases[phase].workload.packing));
    if (const Seconds time = plans.optimal.outcome.phases[phase].time; gain && time > longest) {
      longest = time;
      within.text = within_step_text(
          plans, *gain, draws,
          moving.size() > 1 ? fill(" at {}", {counted(adaptive.workload.seq, "token")}) : "");
    }
  }
  return within;
}

}  // namespace shardshift::api
