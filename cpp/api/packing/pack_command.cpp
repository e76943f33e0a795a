#include <algorithm>
#include <memory>
#include <utility>

#include "analysis/cost_models.hpp"
#include "analysis/trust.hpp"
#include "api/commands.hpp"
#include "api/packing/pack_json.hpp"
#include "api/packing/pack_text.hpp"
#include "api/reports/plan_json.hpp"
#include "api/request.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/length_sampler.hpp"
#include "domain/limits.hpp"

namespace shardshift::api {
namespace {

int packed_phase(const Field& request, const Scenario& scenario) {
  if (!capabilities_of(scenario.cost_model).real_job) {
    throw InputError("cost_model", "the teaching formula knows no documents; choose transformer");
  }
  const auto first = std::ranges::find_if(
      scenario.phases, [](const Phase& phase) { return phase.workload.documents != nullptr; });
  int phase =
      first == scenario.phases.end() ? 0 : static_cast<int>(first - scenario.phases.begin());
  request["phase"].read(phase, 0, static_cast<int>(scenario.phases.size()) - 1);
  if (scenario.phases[phase].workload.documents == nullptr) {
    throw InputError(fill("phases[{}].documents", {std::to_string(phase)}),
                     R"(is missing; give "long-tail", or such as {"median": 1024, "sigma": 1.5})");
  }
  return phase;
}

// A phase with documents, and the model that plans it.
struct PackRequest {
  explicit PackRequest(const Field& request)
      : scenario(requested_scenario(request)),
        phase(packed_phase(request, scenario)),
        owned(make_cost_model(scenario)) {}

  [[nodiscard]] const Workload& workload() const { return scenario.phases[phase].workload; }
  [[nodiscard]] const packing::DocumentModel& model() const {
    return packing::document_model_of(*owned);
  }

  Scenario scenario;
  int phase;
  std::unique_ptr<CostModel> owned;
};

Json unavailable_json(const packing::PackingComparison& comparison) {
  const std::string& why = comparison.why_no_dynamic;
  return why.empty() ? Json() : Json(capitalised(why) + ".");
}

Json curve_point_json(double sigma, const packing::PackingComparison& comparison) {
  Json rates = Json::object();
  for (const Packing packing : packing::compared_packings) {
    const packing::Strategy& strategy = comparison[packing];
    rates.set(packing_names[std::to_underlying(packing)],
              strategy.run && strategy.scored ? Json(strategy.scored->score.tokens_per_s) : Json());
  }
  Json point = Json::object({{"sigma", sigma}, {"tokens_per_s", std::move(rates)}});
  point.merge(gains_json(comparison));
  return point;
}

}  // namespace

Json pack_command(const Field& request, const Host& host) {
  request.allow_only({"scenario", "phase", "sample"});
  bool with_sample = true;
  request["sample"].read(with_sample);
  const PackRequest asked(request);
  const Workload& workload = asked.workload();
  const auto corpus = asked.model().corpus(workload);
  const packing::PackingComparison comparison =
      compare_packings(asked.model(), workload, asked.scenario.search, host.progress);
  Json report = Json::object({
      {"engine_version", engine_version},
      {"phase", asked.phase},
      {"workload", workload_json(workload)},
      {"documents", document_figures_json(*workload.documents, corpus->draws)},
      {"draws", corpus->draws.size()},
      {"text", pack_text(comparison, tie_band(asked.scenario))},
      {"notes", pack_notes(asked.scenario.job, asked.scenario.phases[asked.phase], comparison,
                           corpus->draws)},
      {"unavailable", unavailable_json(comparison)},
      {"bound_tokens_per_s", comparison.bound_tokens_per_s},
  });
  report.merge(gains_json(comparison));
  report.merge(strategies_json(asked.model(), comparison, with_sample));
  return report;
}

Json pack_curve_command(const Field& request, const Host& host) {
  constexpr int max_points = 64;
  request.allow_only({"scenario", "phase", "points", "max_sigma"});
  int points = 11;
  request["points"].read(points, 2, max_points);
  double max_sigma = 2.5;
  request["max_sigma"].read(max_sigma, 0.01, limits::document_sigma);
  const PackRequest asked(request);
  const AxisLimits& search = asked.scenario.search;

  Documents documents = *asked.workload().documents;
  Workload stretched = asked.workload();
  stretched.documents = &documents;
  Json curve = Json::array();
  for (int point = 0; point < points; ++point) {
    host.progress.count(point, points + 1, "tails planned");
    const double sigma = max_sigma * point / (points - 1);
    documents.sigma = sigma;
    stretched.seq = planned_seq(documents, asked.scenario.phases[asked.phase].stated_seq);
    curve.push(
        curve_point_json(sigma, compare_packings(asked.model().afresh(), stretched, search)));
  }
  host.progress.count(points, points + 1, "tails planned");
  const packing::PackingComparison current =
      compare_packings(asked.model(), asked.workload(), search);
  return Json::object(
      {{"phase", asked.phase},
       {"points", std::move(curve)},
       {"current", curve_point_json(asked.model().corpus(asked.workload())->draws.sigma, current)},
       {"unavailable", unavailable_json(current)}});
}

}  // namespace shardshift::api
