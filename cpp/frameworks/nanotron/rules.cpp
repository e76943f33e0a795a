#include "frameworks/framework_rules.hpp"

namespace shardshift {

const FrameworkRules nanotron_rules{
    .label = "nanotron",
    .interleaving = false,
    .strands_stages = true,
    .cp_all_to_all = false,
    .expert_parallel = false,
    .selective_recompute = false,
    .zero_stages = 0b0011,
};

}  // namespace shardshift
