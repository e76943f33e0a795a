#include "frameworks/megatron/flags.hpp"

namespace shardshift::megatron {

void add_documents(Launch& launch, const Leg& leg) {
  const Workload& workload = leg.workload;
  if (workload.documents == nullptr ? workload.document_length == 0
                                    : workload.packing == Packing::padded) {
    return;
  }
  if (!leg.regroups()) {
    launch.add({"--dataloader-inter-document-masking"});
    return;
  }
  if (workload.packing == Packing::hybrid) {
    launch.add({"--hybrid-context-parallel"});
    launch.warnings.emplace_back(
        "--hybrid-context-parallel needs samples that are packed with their documents' bounds, as "
        "--sft gives them.");
  } else {
    launch.add(
        {"--dynamic-context-parallel", "--sequence-packing-scheduler", "default_dynamic_cp"});
    launch.warnings.emplace_back(
        "--dynamic-context-parallel is only on Megatron's dev branch (read at d48bd6be), and needs "
        "Transformer Engine 2.9 and samples that are documents, as --use-varlen-dataset gives "
        "them. For the release, set the phase's packing to hybrid or balanced.");
  }
  launch.add("--max-seqlen-per-dp-cp-rank", leg.tokens_per_rank);
  launch.add({"--calculate-per-token-loss", "--dataloader-type", "single"});
  launch.remove.emplace_back("--dataloader-inter-document-masking");
}

}  // namespace shardshift::megatron
