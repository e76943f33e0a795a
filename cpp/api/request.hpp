#pragma once

#include <memory>

#include "domain/scenario.hpp"
#include "io/field.hpp"
#include "search/search.hpp"

// The parts that many commands' requests share.
namespace shardshift::api {

// The request's `scenario` as it was given: an object, or the text of one.
Json given_scenario(const Field& request);
std::optional<Json> scenario_if_given(const Field& request);
Scenario requested_scenario(const Field& request);

// Phase `phase`, counted from 0, or else the top-level cluster and batch. `seq`, `gpus` and
// `batch_tokens` override either.
Workload requested_workload(const Field& request, const Scenario& scenario);

// Refuses a request with members other than the scenario, the workload and `options`.
void allow_workload_and(const Field& request, std::initializer_list<std::string_view> options);

struct WorkloadRequest {
  Scenario scenario;
  Workload workload;
  std::unique_ptr<CostModel> model;
};

// What a command about one workload starts from. Its request may also have the members `options`.
WorkloadRequest read_workload_request(const Field& request,
                                      std::initializer_list<std::string_view> options);

// The recommended layout that agrees with a whole or partial one, or the one nearest to fitting. It
// is bad input where the framework accepts none.
Scored requested_layout(const Field& layout, const Scenario& scenario, const CostModel& model,
                        const Workload& workload);

// The same where a layout is given. Where none is, it is empty if the workload has no valid layout.
std::optional<Scored> requested_or_best_layout(const Field& layout, const Scenario& scenario,
                                               const CostModel& model, const Workload& workload);

}  // namespace shardshift::api
