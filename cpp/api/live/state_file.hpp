#pragma once

#include <string>
#include <string_view>

#include "control/learn/controller_state.hpp"
#include "domain/scenario.hpp"
#include "io/field.hpp"

// A controller's state as text. docs/reference/live-control.md describes the format.
namespace shardshift::api {

inline constexpr int controller_state_version = 1;

// The parts of a scenario, as it was given, that say which job a state is of.
Json job_identity(const Field& given_scenario);

std::string write_controller_state(const ControllerState& state, const Scenario& scenario,
                                   const Json& identity);

// Text that is damaged, of another job or of a later version is bad input in `state`.
ControllerState read_controller_state(std::string_view text, const Scenario& scenario,
                                      const Json& identity);

}  // namespace shardshift::api
