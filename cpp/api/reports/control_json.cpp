#include "api/reports/control_json.hpp"

#include <utility>

#include "api/wording/control_text.hpp"
#include "io/layout_json.hpp"

namespace shardshift::api {

Json finding_json(const std::optional<Finding>& finding) {
  if (!finding) {
    return {};
  }
  return Json::object({{"kind", finding->name},
                       {"label", finding->label},
                       {"factor", finding->factor},
                       {"probability", finding->probability}});
}

Json control_advice_json(const Scenario& scenario, const Advice& advice) {
  const std::optional<Layout>& layout = advice.layout;
  return Json::object({
      {"action", action_names[std::to_underlying(advice.action)]},
      {"layout", layout ? to_json(*layout, scenario.cost_model) : Json()},
      {"predicted_step_time_s", layout ? Json(advice.step_time) : Json()},
      {"why", control_why(advice)},
      {"reason", advice_reason_names[std::to_underlying(advice.reason)]},
      {"label", layout ? Json(sharding_label(*layout)) : Json()},
      {"measured",
       advice.taken ? Json(steps_taken_names[std::to_underlying(*advice.taken)]) : Json()},
      {"finding", finding_json(advice.finding)},
  });
}

}  // namespace shardshift::api
