#pragma once

#include <string_view>

#include "io/shell/variables.hpp"

namespace shardshift::shell {

// Just past the quoted string, escape or substitution that starts at `at`, or past the one
// character there. It is npos where a quote or bracket is never closed.
std::size_t end_of_piece(std::string_view text, std::size_t at);

// A word as written, with its quotes removed and its variables filled in. What a variable outside
// quotes holds is cut into several words.
Words expand(std::string_view word, Variables& variables);

// The same, never cut, as on the right of an assignment.
std::string expand_whole(std::string_view word, Variables& variables);

}  // namespace shardshift::shell
