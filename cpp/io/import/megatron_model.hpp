#pragma once

#include "io/import/imported_model.hpp"
#include "io/import/megatron_flags.hpp"

namespace shardshift {

// The model that the flags define, with Megatron's defaults. It is `current` where they define no
// whole model.
ImportedModel read_megatron_model(MegatronFlags& flags, const ModelShape& current);

}  // namespace shardshift
