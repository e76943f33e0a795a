#pragma once

#include <array>

#include "domain/scenario.hpp"
#include "io/field.hpp"

namespace shardshift {

// The scenario's top-level fields that read_control_settings reads.
inline constexpr std::array<std::string_view, 2> control_keys{"switch", "controller"};

inline ControlSettings read_control_settings(const Field& /*scenario*/, CostModelKind /*kind*/) {
  return {};
}
inline Json to_json(const ControlSettings& /*settings*/) { return Json::object(); }

}  // namespace shardshift
