#include "analysis/remedies/better_batch.hpp"
#include "api/commands.hpp"
#include "api/reports/advice_json.hpp"
#include "api/reports/result_json.hpp"
#include "api/request.hpp"
#include "api/wording/advice_text.hpp"
#include "search/recommended.hpp"

namespace shardshift::api {

Json advice_command(const Field& request, const Host& /*host*/) {
  const auto [scenario, workload, model] = read_workload_request(request, {});
  Json report = Json::object({{"shortfall", nullptr}, {"better_batch", nullptr}});
  const auto best = recommended_layout(*model, workload, scenario.search);
  if (!best) {
    const Shortfall shortfall = shortfall_at(scenario, *model, workload, WorkloadOrigin::asked);
    report.set("shortfall", shortfall_json(request, scenario, *model, workload, shortfall));
  } else if (const auto better = better_batch(scenario, *model, workload, *best)) {
    report.set("better_batch",
               Json::object({{"text", better_batch_text(workload, *better)},
                             {"patch", scenario_patch(request, scenario, better->scenario)},
                             {"batch_tokens", better->workload.batch_tokens},
                             {"gain", better->gain},
                             {"result", result_json(*model, better->workload, better->layout)}}));
  }
  return report;
}

}  // namespace shardshift::api
