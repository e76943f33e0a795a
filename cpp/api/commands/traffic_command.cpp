#include "analysis/fine_tuning/overflow.hpp"
#include "api/commands.hpp"
#include "api/reports/traffic_json.hpp"
#include "api/request.hpp"

namespace shardshift::api {

Json traffic_command(const Field& request, const Host& /*host*/) {
  const auto [scenario, workload, model] = read_workload_request(request, {"layout"});
  const auto scored = requested_or_best_layout(request["layout"], scenario, *model, workload);
  if (!scored) {
    return Json::object({{"matrix", nullptr},
                         {"crossover", nullptr},
                         {"fits", nullptr},
                         {"out_of_host_memory", false}});
  }
  const Breakdown breakdown = model->explain(workload, scored->layout);
  return Json::object({{"matrix", drawn_matrix_json(*model, scored->layout, breakdown)},
                       {"crossover", crossover_json(*model, breakdown)},
                       {"fits", breakdown.score.fits},
                       {"out_of_host_memory", overflow_of(*model, breakdown.score).of_host()}});
}

}  // namespace shardshift::api
