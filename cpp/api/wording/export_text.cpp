#include "api/wording/export_text.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "frameworks/rules.hpp"

namespace shardshift::api {
namespace {

std::string refused_text(const Refusal& refusal) {
  return fill("At {} tokens, {} is refused: {}.",
              {grouped(refusal.launch.workload.seq), sharding_label(refusal.launch.scored->layout),
               refusal.reason});
}

}  // namespace

std::string refusal_text(const Refusal& refusal, const std::optional<Scored>& offered) {
  const std::string start = refused_text(refusal);
  if (!offered) {
    return start + " Nothing that this target can express fits.";
  }
  return fill("{} The best that it can express is {}, at {} of the speed.",
              {start, sharding_label(offered->layout),
               percent(offered->score.tokens_per_s / refusal.launch.scored->score.tokens_per_s)});
}

std::string refusal_text(const Refusal& refusal, const std::vector<PlannedLaunch>& offered,
                         const std::vector<Refusal>& still_refused) {
  const auto in_its_place = [&refused = refusal.launch](const PlannedLaunch& launch) {
    return launch.phase == refused.phase && launch.workload == refused.workload;
  };
  if (std::ranges::any_of(still_refused, in_its_place, &Refusal::launch)) {
    return refused_text(refusal) +
           " No layouts that fit can load each other's checkpoints, so this switch needs a "
           "converter of your own.";
  }
  const auto launch = std::ranges::find_if(offered, in_its_place);
  const std::optional<Scored> layout = launch == offered.end() ? std::nullopt : launch->scored;
  if (layout && sharding_label(layout->layout) == sharding_label(refusal.launch.scored->layout)) {
    return refused_text(refusal) +
           " It keeps these degrees, and the launches are planned again so that it can run.";
  }
  return refusal_text(refusal, layout);
}

std::vector<std::string> plan_warnings(const Target& target, const Scenario& scenario) {
  std::vector<std::string> warnings;
  if (const Framework planned = scenario.job.training.framework; planned != target.framework) {
    warnings.push_back(
        fill("The speed and memory were predicted for {}. Set training.framework to \"{}\" to plan "
             "for this target.",
             {rules_of(planned).label, framework_names[std::to_underlying(target.framework)]}));
  }
  if (scenario.control.workload.lengths) {
    warnings.emplace_back(
        "Lengths vary by step, so there is one launch for each bucket, as if the data were sorted "
        "by length.");
  }
  if (scenario.phase_unit == PhaseUnit::seconds) {
    warnings.emplace_back(
        "The phases are in seconds, so their steps follow from the predicted speed.");
  }
  return warnings;
}

}  // namespace shardshift::api
