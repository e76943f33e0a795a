#pragma once

#include <memory>

#include "control/learn/advice.hpp"
#include "control/learn/controller_state.hpp"
#include "domain/scenario.hpp"

namespace shardshift {

struct ControllerOptions {
  bool knows_phases = false;  // else it reads no phase but the first
  // False for a job that is only watched: it is taken to go on as it is, whatever the advice.
  bool job_follows = true;
};

// A Controller beside a real job. It learns from the job's steps, and only advises.
//
//   JobController controller(scenario);
//   Advice advice = controller.observe({.workload = controller.workload_at(8192)});
//   advice = controller.observe({.workload = controller.workload_at(8192),
//                                .measured = MeasuredSteps{.steps = 50, .step_time = {7.4}}});
class JobController {
 public:
  // With the `state()` of another for the same scenario, it goes on exactly as that would.
  explicit JobController(Scenario scenario, ControllerOptions options = {},
                         ControllerState state = {});
  JobController(JobController&&) noexcept;
  JobController& operator=(JobController&&) noexcept;
  ~JobController();

  // Throws InputError, having changed nothing, where the observation makes no sense.
  Advice observe(const Observation& observation);

  [[nodiscard]] ControllerState state() const;
  [[nodiscard]] const Scenario& scenario() const;
  // A length on the scenario's cluster and batch; or, told the phases, on those of its phase.
  [[nodiscard]] Workload workload_at(int seq) const;

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace shardshift
