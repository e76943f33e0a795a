#pragma once

#include "io/shell/variables.hpp"

namespace shardshift::shell {

struct Outcome {
  bool holds = false;
  bool guessed = true;  // it rests on a file, a command or an unresolved variable
};

// Whether a command is `[ … ]`, `[[ … ]]` or `test …`.
bool is_test(const Words& command);

// Compares strings or numbers, with unknown text taken as empty. Any other test fails.
Outcome run_test(const Words& command, Variables& variables);

}  // namespace shardshift::shell
