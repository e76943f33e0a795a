#pragma once

#include "io/field.hpp"

namespace shardshift {

// Refuses a config with layers that the cost model does not cover, and names them.
void refuse_unmodelled_layers(const Field& config);

}  // namespace shardshift
