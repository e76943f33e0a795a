#include "domain/documents.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace shardshift {
namespace {

// From, to and count, as the authors of MagiAttention publish them (SandAI, commit 2c641357).
constexpr LengthBin long_tail_bins[]{
    {0, 10, 30254},         {11, 50, 391188},        {51, 100, 699596},      {101, 200, 1377757},
    {201, 500, 3794735},    {501, 1024, 3316785},    {1025, 2048, 2106566},  {2049, 4096, 988525},
    {4097, 8192, 410002},   {8193, 16384, 173574},   {16385, 32768, 115007}, {32769, 65536, 18428},
    {65537, 131072, 22513}, {131073, 196608, 18284},
};

constexpr std::array corpus_presets{
    DocumentsPreset{.name = "long-tail",
                    .label = "A long-context corpus",
                    .credit = "13.5M documents of an unnamed corpus, counted by MagiAttention",
                    .histogram = long_tail_bins},
};

}  // namespace

std::span<const DocumentsPreset> documents_presets() { return corpus_presets; }

bool has_documents(const Scenario& scenario) {
  return capabilities_of(scenario.cost_model).real_job &&
         std::ranges::any_of(scenario.phases, [](const Phase& phase) {
           return phase.workload.documents != nullptr;
         });
}

std::optional<Scenario> with_fixed_groups(const Scenario& scenario) {
  if (!has_documents(scenario) || scenario.job.training.framework != Framework::megatron) {
    return std::nullopt;
  }
  Scenario fixed = scenario;
  bool differs = false;
  for (Phase& phase : fixed.phases) {
    if (phase.workload.documents != nullptr && may_regroup(phase.workload.packing)) {
      phase.workload.packing = Packing::balanced;
      differs = true;
    }
  }
  return differs ? std::optional(std::move(fixed)) : std::nullopt;
}

}  // namespace shardshift
