#pragma once

#include <string>
#include <vector>

#include "control/plan/plans.hpp"
#include "io/json.hpp"

namespace shardshift::api {

// What a plan says of its phases with documents.
struct WithinStep {
  Json phases;
  std::string text;  // follows the verdict's, and starts with a space
  std::vector<std::string> notes;
};

// For a scenario with documents. The core module links its own in place of this.
WithinStep within_step(Plans& plans);

}  // namespace shardshift::api
