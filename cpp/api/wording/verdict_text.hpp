#pragma once

#include <optional>
#include <string>

#include "analysis/verdict.hpp"

namespace shardshift::api {

// The answer, in a sentence or two.
std::string verdict_text(const Plans& plans, const Verdict& verdict);

// What a switch costs and may cost. Empty where there is nothing to say.
std::string switch_cost_text(const Plans& plans, const Verdict& verdict);

// Where the break-even comes from a rule and not from the gain fading, that rule.
std::optional<std::string> break_even_note(const Plans& plans);

}  // namespace shardshift::api
