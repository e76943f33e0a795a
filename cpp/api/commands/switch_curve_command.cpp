#include <utility>

#include "analysis/cost_models.hpp"
#include "analysis/switch_curve.hpp"
#include "api/commands.hpp"
#include "api/reports/plan_json.hpp"
#include "api/request.hpp"
#include "api/wording/verdict_text.hpp"

namespace shardshift::api {

Json switch_curve_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "points"});
  const Scenario scenario = requested_scenario(request);
  const auto count =
      request["points"] ? std::optional(request["points"].integer(2, 200)) : std::nullopt;
  const auto model = make_cost_model(scenario);
  check_baseline(scenario, *model);
  Plans plans(*model, scenario, Plans::BreakEven::find, host.progress.part(0, 0.5));
  const SwitchCurve curve = switch_curve(plans, count, host.progress.part(0.5, 1));
  const auto point_json = [](const SwitchCurvePoint& point) {
    return Json::object(
        {{"switch_seconds", point.cost}, {"speedup", point.speedup}, {"switches", point.switches}});
  };
  return Json::object({{"cost_model", cost_model_names[std::to_underlying(scenario.cost_model)]},
                       {"points", Json::array(curve.points, point_json)},
                       {"break_even_switch_seconds", plans.break_even},
                       {"break_even_note", break_even_note(plans)},
                       {"current", curve.own.transform(point_json)}});
}

}  // namespace shardshift::api
