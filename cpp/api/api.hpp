#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/progress.hpp"

namespace shardshift {
class Field;
class Json;
}  // namespace shardshift

namespace shardshift::api {

// What the engine may ask of its caller, since it reads no clock and no global itself.
struct Host {
  std::function<double()> now_seconds = [] { return 0.0; };
  Progress progress;
};

struct Command {
  std::string_view name;
  Json (*run)(const Field& request, const Host& host);
};

// What a first chart needs. A program that links only these leaves the rest of the engine out.
std::span<const Command> first_chart_commands();
std::span<const Command> core_commands();  // and `search` and `number`
std::span<const Command> all_commands();

// Gives {"result": …}, or {"error": {"field": …, "message": …}} for bad input. It never throws.
std::string call(std::span<const Command> table, std::string_view command,
                 std::string_view request_json, const Host& host = {});

}  // namespace shardshift::api
