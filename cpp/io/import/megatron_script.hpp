#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domain/scenario.hpp"
#include "io/json.hpp"

namespace shardshift {

// The job that a script launches. What the script does not say is the current scenario's.
struct ScriptJob {
  ModelShape model;
  Json cluster;   // the members that the script sets
  Json training;  // likewise
  Json layout;
  int seq = 0;  // 0: not given
  double tokens = 0;
  int global_batch = 0;  // 0: not given
  std::vector<std::string> unresolved;
  std::vector<std::string> ignored;
  std::vector<std::string> warnings;
};

// Parses a Megatron launch script or command line. It runs nothing.
ScriptJob read_megatron_script(std::string_view text, const Scenario& current);

}  // namespace shardshift
