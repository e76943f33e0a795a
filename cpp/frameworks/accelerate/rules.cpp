#include "frameworks/framework_rules.hpp"

namespace shardshift {

// FSDP2 as Accelerate sets it up around a transformers model.
const FrameworkRules accelerate_rules{
    .label = "Accelerate FSDP2",
    .pipeline_parallel = false,
    .interleaving = false,
    .cp_all_to_all = false,
    .expert_parallel = false,
    .sequence_parallel = false,
    .selective_recompute = false,
    .zero_stages = 0b1101,
    .lowest_zero_with_hybrid = 2,
    .always_shards_over_cp = true,
};

}  // namespace shardshift
