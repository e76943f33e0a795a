#pragma once

#include <string>

#include "control/learn/advice.hpp"

namespace shardshift::api {

// What was hidden from a simulated controller, and what it made of it.
std::string fault_text(std::string_view label, double factor, const std::optional<Finding>& finding,
                       Seconds found_at);

// Why a controller advises as it does, in one sentence.
std::string control_why(const Advice& advice);

}  // namespace shardshift::api
