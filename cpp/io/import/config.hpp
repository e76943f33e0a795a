#pragma once

#include <string>

#include "io/field.hpp"
#include "io/import/imported_model.hpp"

namespace shardshift {

// A Hugging Face config.json, as transformers reads it. `name` may be empty.
ImportedModel read_config(const Field& document, std::string name);

}  // namespace shardshift
