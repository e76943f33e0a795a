#pragma once

#include "frameworks/rules.hpp"

// Each is defined in the folder of its framework.
namespace shardshift {

extern const FrameworkRules megatron_rules;
extern const FrameworkRules torchtitan_rules;
extern const FrameworkRules accelerate_rules;
extern const FrameworkRules nanotron_rules;
extern const FrameworkRules deepspeed_rules;

}  // namespace shardshift
