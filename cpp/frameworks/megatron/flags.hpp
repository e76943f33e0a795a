#pragma once

#include "frameworks/launch.hpp"

// The parts of a Megatron launch, a file to each.
namespace shardshift::megatron {

// Which layers there are where Megatron must be told, and how the pipeline cuts them.
void add_layers(Launch& launch, const Job& job, const Layout& layout);
// HybridModel, which pretrain_hybrid.py builds from a pattern, and not GPTModel.
bool needs_hybrid_model(const ModelShape& model);
bool has_sparse_attention(const ModelShape& model);

// What the prediction assumed: precision, optimizer, overlap, CUDA graphs, offload and kernels.
void add_options(Launch& launch, const LegInRun& place);
std::vector<UnmetOption> meet(Job& job);

// How documents are masked, packed and shared between ranks.
void add_documents(Launch& launch, const Leg& leg);

// Where the leg starts and stops, in the data and on the learning rate's schedule.
void add_schedule(Launch& launch, const LegInRun& place);

inline bool uses_fsdp(const Layout& layout) { return layout.zero > 1; }

}  // namespace shardshift::megatron
