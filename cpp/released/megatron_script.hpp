#pragma once

#include <string_view>

#include "io/recipes/recipe.hpp"

// Release 1.0.0's "io/import/megatron_script.hpp".
namespace shardshift {

using ScriptJob = RecipeJob;

// A recipe that is one script or command line.
inline ScriptJob read_megatron_script(std::string_view text, const Scenario& current) {
  return read_recipe({.scripts = {{"", text}}}, current);
}

}  // namespace shardshift
