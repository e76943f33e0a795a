#pragma once

#include <string>

#include "domain/job.hpp"
#include "domain/layout/layout.hpp"

// What Megatron's two schedulers can run. `scheduler` is `hybrid`, or else stands for `dynamic`.
namespace shardshift::packing {

// Why no layout of the job can regroup its ranks, as a clause; empty where some can.
std::string why_no_regrouping(const Job& job, int gpus, Packing scheduler);

// It reads only the degrees.
bool degrees_can_regroup(const Layout& layout, Packing scheduler);
// Whether its cp and micro-batch stand for a setting of tokens for each rank that is searched.
bool offers_rank_tokens(const Layout& layout);
bool layout_can_regroup(const Layout& layout, int seq, Packing scheduler);

}  // namespace shardshift::packing
