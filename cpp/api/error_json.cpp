#include "api/error_json.hpp"

#include <string>
#include <utility>

namespace shardshift::api {

Json error_json(const InputError& error) {
  const std::string& field = error.field();
  const std::string message = field.empty() ? error.cause() : field + ": " + error.cause();
  Json problem = Json::object({{"field", field}, {"message", message}});
  if (const auto& range = error.range()) {
    problem.set("range", Json::object({{"min", range->min}, {"max", range->max}}));
  }
  return Json::object({{"error", std::move(problem)}});
}

}  // namespace shardshift::api
