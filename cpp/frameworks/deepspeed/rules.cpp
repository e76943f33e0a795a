#include "frameworks/framework_rules.hpp"

namespace shardshift {

// Its context parallelism is Ulysses, and its hybrid sharding is MiCS.
const FrameworkRules deepspeed_rules{
    .label = "DeepSpeed",
    .interleaving = false,
    .cp_ring = false,
    .cp_with_tensor = false,
    .expert_tensor_parallel = false,
    .sequence_parallel = false,
    .selective_recompute = false,
    .highest_zero_with_tensor = 2,
    .highest_zero_with_experts = 2,
};

}  // namespace shardshift
