#include "api/live/control_session.hpp"

#include <utility>

#include "analysis/cost_models.hpp"
#include "api/error_json.hpp"
#include "api/live/state_file.hpp"
#include "api/reports/control_json.hpp"
#include "api/reports/plan_json.hpp"
#include "api/request.hpp"
#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/layout_json.hpp"

namespace shardshift::api {
namespace {

constexpr Count max_steps = 1'000'000'000'000;

Json requested_identity(const Field& request) {
  requested_scenario(request);  // refuses a bad one before its parts are copied
  const Json given = given_scenario(request);
  return job_identity(Field(given));
}

JobController requested_controller(const Field& request, const Json& identity) {
  Scenario scenario = requested_scenario(request);
  if (scenario.control.baseline) {
    check_baseline(scenario, *make_cost_model(scenario));
  }
  ControllerOptions options;
  request["phases"].read(options.knows_phases);
  ControllerState state = request["state"]
                              ? read_controller_state(request["state"].text(), scenario, identity)
                              : ControllerState{};
  return JobController(std::move(scenario), options, std::move(state));
}

Observation read_observation(const Field& line, const JobController& controller) {
  if (!line.is_object()) {
    throw InputError("line", R"(must be a JSON object, such as {"seq": 4096})");
  }
  line.allow_only(
      {"seq", "gpus", "batch_tokens", "measured", "out_of_memory", "running", "remaining_steps"});
  Observation observation{.workload = controller.workload_at(line["seq"].integer(1, limits::seq))};
  line["gpus"].read(observation.workload.gpus, 1, limits::gpus);
  line["batch_tokens"].read(observation.workload.batch_tokens, 1, limits::batch_tokens);
  line["out_of_memory"].read(observation.out_of_memory);
  if (const Field measured = line["measured"]) {
    measured.allow_only({"seq", "steps", "step_time_s"});
    MeasuredSteps& steps = observation.measured.emplace();
    if (measured["seq"]) {
      steps.seq = measured["seq"].integer(1, limits::seq);
    }
    measured["steps"].read(steps.steps, 1, max_steps);
    steps.step_time = {measured["step_time_s"].number(1e-9, limits::phase_seconds)};
  }
  if (line["running"]) {
    observation.running = read_axis_limits(line["running"]);
  }
  if (line["remaining_steps"]) {
    observation.remaining_steps = line["remaining_steps"].number(0, max_steps);
  }
  return observation;
}

}  // namespace

ControlSession::ControlSession(const Field& request)
    : identity_(requested_identity(request)),
      controller_(requested_controller(request, identity_)) {}

Json ControlSession::answer(const Field& observation) {
  try {
    return control_advice_json(controller_.scenario(),
                               controller_.observe(read_observation(observation, controller_)));
  } catch (const InputError& error) {
    return error_json(error);
  }
}

std::string ControlSession::answer_line(std::string_view line) {
  try {
    if (line.size() > max_line_bytes) {
      throw InputError("line",
                       fill("is longer than the limit of {} bytes", {grouped(max_line_bytes)}));
    }
    if (trimmed(line).empty()) {
      throw InputError("line", R"(is blank; give a JSON object, such as {"seq": 4096})");
    }
    const Json observation = Json::parse(line, "line");
    return answer(Field(observation)).dump();
  } catch (const InputError& error) {
    return error_json(error).dump();
  }
}

std::string ControlSession::state() const {
  return write_controller_state(controller_.state(), controller_.scenario(), identity_);
}

}  // namespace shardshift::api
