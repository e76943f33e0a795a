#pragma once

#include <string>

#include "domain/job.hpp"
#include "domain/layout/layout.hpp"

// What Megatron's two schedulers can run. `scheduler` is `hybrid`, or else stands for `dynamic`.
namespace shardshift::packing {

// Why no layout of the job can regroup its ranks, as a clause; empty where some can.
std::string why_no_regrouping(const Job& job, int gpus, Packing scheduler);

inline constexpr int max_regrouped_micro_batch = 3;  // where cp is above 1

// It reads only the degrees.
bool degrees_can_regroup(const Layout& layout, Packing scheduler);
// Whether its tokens for each rank are a setting that is searched, and let a group hold a sequence.
bool ranks_can_regroup(const Layout& layout, int seq);
bool layout_can_regroup(const Layout& layout, int seq, Packing scheduler);

}  // namespace shardshift::packing
