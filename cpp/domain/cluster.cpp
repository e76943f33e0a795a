#include "domain/cluster.hpp"

#include <algorithm>
#include <array>

namespace shardshift {
namespace {

struct Row {
  std::string_view name;
  std::string_view label;
  std::string_view relative;
  double bf16_tflops;
  double fp8_tflops;
  double best_matmul_tflops;
  double memory_gib;
  double memory_gbyte_per_s;
  double in_node_gbyte_per_s;
  double peer_gbyte_per_s;
  int gpus_per_node;
};

// Rates are from Stas Bekman's Machine Learning Engineering, and NVIDIA's memory sizes from its
// aiconfigurator. The 500 W H100 has no published peak: it carries the SXM's, and its fitted
// efficiency takes up the difference.
constexpr std::array rows{
    Row{"a100-sxm-80g", "A100 SXM 80 GB", "a100-sxm-80g", 312, 0, 271, 80, 2000, 300, 300, 8},
    Row{"h100-sxm", "H100 SXM", "h100-sxm", 989, 1979, 795, 80, 3350, 450, 450, 8},
    Row{"h100-96g-500w", "H100 96 GB, 500 W", "h100-96g-500w", 989, 1979, 795, 96, 2400, 450, 450,
        8},
    Row{"h200-sxm", "H200 SXM", "h200-sxm", 989, 1979, 795, 141, 4800, 450, 450, 8},
    Row{"b200", "B200", "b200", 2250, 4500, 1745, 180, 8000, 900, 900, 8},
    Row{"b300", "B300", "b200", 2250, 4500, 1769, 268.6, 8000, 900, 900, 8},
    Row{"gb200", "GB200 NVL72", "gb200", 2500, 5000, 1822, 185, 8000, 900, 900, 72},
    Row{"mi300x", "MI300X", "h100-sxm", 1300, 2610, 668, 192, 5300, 448, 64, 8},
    Row{"mi355x", "MI355X", "b200", 2500, 5000, 1565, 288, 8000, 535, 76.5, 8},
    Row{"l40s", "L40S", "h100-sxm", 362, 733, 0, 45, 860, 31, 31, 8},
};

constexpr std::array networks{
    NetworkPreset{"dgx-b300", "DGX B300", 800},
    NetworkPreset{"dgx-h100", "DGX H100", 400},
    NetworkPreset{"aws-p5", "AWS P5", 400},
    NetworkPreset{"aws-p6-b200", "AWS P6-B200", 400},
    NetworkPreset{"gcp-a3-mega", "GCP A3 Mega", 200},
    NetworkPreset{"gcp-a3-high", "GCP A3 High", 100},
    NetworkPreset{"aws-p4d", "AWS P4d", 50},
};

Accelerator from_row(const Row& row) {
  return {.name = std::string(row.name),
          .label = std::string(row.label),
          .relative = std::string(row.relative),
          .bf16_peak = tflop_per_s(row.bf16_tflops),
          .fp8_peak = tflop_per_s(row.fp8_tflops),
          .best_matmul = tflop_per_s(row.best_matmul_tflops),
          .memory = gib(row.memory_gib),
          .memory_bandwidth = gbyte_per_s(row.memory_gbyte_per_s),
          .in_node_bandwidth = gbyte_per_s(row.in_node_gbyte_per_s),
          .peer_bandwidth = gbyte_per_s(row.peer_gbyte_per_s),
          .gpus_per_node = row.gpus_per_node};
}

}  // namespace

const std::vector<Accelerator>& accelerator_presets() {
  static const std::vector<Accelerator> presets = [] {
    std::vector<Accelerator> all(rows.size());
    std::ranges::transform(rows, all.begin(), from_row);
    return all;
  }();
  return presets;
}

const Accelerator* find_accelerator(std::string_view name) {
  const auto& presets = accelerator_presets();
  const auto found = std::ranges::find(presets, name, &Accelerator::name);
  return found == presets.end() ? nullptr : &*found;
}

std::span<const NetworkPreset> network_presets() { return networks; }

}  // namespace shardshift
