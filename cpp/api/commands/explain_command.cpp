#include "api/commands.hpp"
#include "api/reports/advice_json.hpp"
#include "api/reports/result_json.hpp"
#include "api/reports/traffic_json.hpp"
#include "api/request.hpp"
#include "api/wording/why_text.hpp"

namespace shardshift::api {
namespace {

double shown(Seconds time) { return time.value; }
double shown(Bytes bytes) { return in_gib(bytes); }

template <typename Amount>
Json amounts_json(const std::vector<Term<Amount>>& terms) {
  Json amounts = Json::object();
  for (const Term<Amount>& term : terms) {
    amounts.set(term.name, shown(term.amount));
  }
  return amounts;
}

Json input_json(const TermInput& input) {
  return Json::object({{"symbol", input.symbol}, {"value", input.value}, {"unit", input.unit}});
}

template <typename Amount>
Json terms_json(const std::vector<Term<Amount>>& terms) {
  return Json::array(terms, [](const Term<Amount>& term) {
    return Json::object({{"name", term.name},
                         {"label", term.label},
                         {"axis", axis_json(term.axis)},
                         {"amount", shown(term.amount)},
                         {"formula", term.formula},
                         {"inputs", Json::array(term.inputs, input_json)}});
  });
}

}  // namespace

Json explain_command(const Field& request, const Host& /*host*/) {
  const auto [scenario, workload, model] = read_workload_request(request, {"layout", "matrix"});
  const Scored scored = requested_layout(request["layout"], scenario, *model, workload);
  const Breakdown breakdown = model->explain(workload, scored.layout);
  bool with_matrix = true;
  request["matrix"].read(with_matrix);

  const Job* const job = model->job();
  Json report = result_json(*model, workload, scored);
  report.merge(Json::object({
      // The terms are timed even where the layout does not fit, and must sum to this.
      {"step_time_s", breakdown.score.step_time},
      {"engine_version", engine_version},
      {"seq", workload.seq},
      {"gpus", workload.gpus},
      {"gpus_per_node", model->gpus_per_node()},
      {"micro_batches", breakdown.micro_batches},
      {"time_s", amounts_json(breakdown.time)},
      {"memory_gib", amounts_json(breakdown.memory)},
      {"overhead_gib", amounts_json(breakdown.overhead)},
      {"capacity_gib", in_gib(model->capacity())},
      {"host_memory_gib", amounts_json(breakdown.host)},
      {"host_capacity_gib", job != nullptr ? Json(in_gib(breakdown.host_capacity)) : Json()},
      {"trainable_params", job != nullptr ? Json(trainable_params(*job)) : Json()},
      {"terms", Json::object({{"time", terms_json(breakdown.time)},
                              {"memory", terms_json(breakdown.memory)},
                              {"overhead", terms_json(breakdown.overhead)},
                              {"host", terms_json(breakdown.host)}})},
      {"trust",
       trust_json(scenario, workload, scored.score, trust_in(scenario, *model, workload, scored))},
      {"why", layout_reason_text(*model, breakdown,
                                 why_layout(*model, workload, scenario.search, scored))},
      {"traffic", traffic_json(*model, workload, scored.layout, breakdown, with_matrix)},
  }));
  return report;
}

}  // namespace shardshift::api
