#pragma once

#include "base/units.hpp"

// Input past one of these is refused at once. docs/reference/formats.md lists them.
namespace shardshift::limits {

inline constexpr int gpus = 1 << 18;
inline constexpr int gpus_per_node = 1024;
inline constexpr int seq = 1 << 24;
inline constexpr Count batch_tokens = Count{1} << 30;
inline constexpr int phases = 1000;
inline constexpr double phase_tokens = 1e18;
inline constexpr double phase_seconds = 1e10;
inline constexpr int trace_rows = 1'000'000;
inline constexpr int document_lengths = 1'000'000;
inline constexpr int document_bins = 10'000;
inline constexpr double documents_in_bin = 1e15;
inline constexpr double document_sigma = 4;
inline constexpr int step_documents = 500'000;
inline constexpr double stall_seconds = 1e18;
inline constexpr Count seed = Count{1} << 53;
inline constexpr int buckets = 64;
inline constexpr int ramp_stages = 64;
inline constexpr int node_events = 1000;
inline constexpr int node_changes = 20'000;  // nodes leaving or returning, in one run
inline constexpr int workloads = 2000;       // that differ, in one run
inline constexpr int decisions = 2'000'000;  // by an online policy, at a stated interval
inline constexpr int layers = 1024;
inline constexpr int layer_groups = 16;
inline constexpr int hidden = 1 << 17;
inline constexpr int ffn = 1 << 20;
inline constexpr int heads = 1024;
inline constexpr int head_dim = 4096;
inline constexpr int conv_kernel = 64;
inline constexpr int modules = 8;  // that one matrix stands for
inline constexpr int residual_streams = 16;
inline constexpr int experts = 4096;
inline constexpr int vocab = 1 << 22;
inline constexpr int positions = 1 << 30;
inline constexpr Count params = 100'000'000'000'000;
inline constexpr int table_columns = 1000;
inline constexpr int script_bytes = 1 << 20;
inline constexpr int script_expansion_bytes = 32 << 20;
inline constexpr int script_depth = 32;
inline constexpr int script_flags = 2000;
inline constexpr int predicted_runs = 100'000;
inline constexpr int calibration_runs = 2000;
inline constexpr int axis_values = 64;
inline constexpr int listed_layouts = 250'000;
inline constexpr int map_side = 128;
inline constexpr int name_bytes = 200;
inline constexpr int json_depth = 32;
inline constexpr int json_members = 2000;
inline constexpr int json_values = 1'500'000;
inline constexpr int text_bytes = 32 << 20;

}  // namespace shardshift::limits
