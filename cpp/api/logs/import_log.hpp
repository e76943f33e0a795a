#pragma once

#include <optional>

#include "api/api.hpp"
#include "io/field.hpp"

// `import` and `calibrate`, where they are given a log. Each is empty where there is none.
namespace shardshift::api {

// The request's other files come first, so that a script gives the job of a log that states none.
std::optional<Json> import_with_log(const Field& request, const Host& host);

std::optional<Json> calibrate_with_log(const Field& request, const Host& host);

}  // namespace shardshift::api
