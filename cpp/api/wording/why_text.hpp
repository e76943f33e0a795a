#pragma once

#include <span>
#include <string>

#include "analysis/why.hpp"

// The reasons for an answer, in sentences whose figures come from the cost model's terms.
namespace shardshift::api {

// A clause: "needs 93.1 GiB on a GPU that has 80 GiB".
std::string memory_shortage(const CostModel& model, const Score& score);

// A clause: "offloads 122 GiB to a host that is taken to have 128 GiB".
std::string host_use_text(const CostModel& model, const Score& score);

// The tuning in which a layout differs from another: "micro-batch 2 · recompute none".
std::string tuning_changes(const Layout& layout, const Layout& other);

// The same within a sentence: "micro-batch 2 and no recompute".
std::string tuning_words(const Layout& layout, const Layout& other);

// Why the second layout is the faster, or why one does not fit.
std::string comparison_text(const CostModel& model, const Comparison& slower_first);

std::string layout_reason_text(const CostModel& model, const Breakdown& breakdown,
                               const LayoutReason& reason);

std::string switch_reason_text(const CostModel& model, const SwitchEnds& ends,
                               const SwitchReason& reason);

}  // namespace shardshift::api
