#pragma once

#include "base/input_error.hpp"
#include "io/json.hpp"

namespace shardshift::api {

// {"error": {"field": …, "message": …}}
Json error_json(const InputError& error);

}  // namespace shardshift::api
