#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "domain/limits.hpp"
#include "io/recipes/settings.hpp"

// Arithmetic on the whole numbers of a recipe, any of which may be unknown.
namespace shardshift::trainer {

using Size = std::optional<int>;  // empty where it is unresolved, or is left open

inline Size size_of(Settings& fields, std::string_view field, Size fallback = 1,
                    int max = limits::gpus) {
  if (fields.is_unresolved(field)) {
    return {};
  }
  return fields[field] ? fields[field].integer(1, max) : fallback;
}

inline Size batch_of(Settings& fields, std::string_view field) {
  return size_of(fields, field, {}, limits::batch_tokens);
}

inline Size product(Size a, Size b) {
  return a && b ? Size(std::min<Count>(Count{*a} * *b, limits::batch_tokens + 1)) : Size();
}

inline Size quotient(Size a, Size b) { return a && b && *a % *b == 0 ? Size(*a / *b) : Size(); }

inline Size replica_gpus(Settings& fields) {
  return product(product(size_of(fields, "tp"), size_of(fields, "cp")),
                 size_of(fields, "pp", 1, limits::layers));
}

}  // namespace shardshift::trainer
