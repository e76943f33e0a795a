#include "cost/transformer/constants.hpp"

#include <utility>

namespace shardshift::transformer {

std::size_t chip_of(const Accelerator& accelerator) {
  // The H200 is the H100's chip with other memory.
  constexpr std::array<std::pair<std::string_view, std::size_t>, 4> others{
      {{"a100-sxm-80g", 0}, {"h100-96g-500w", 2}, {"b200", 3}, {"gb200", 4}}};
  constexpr std::size_t hopper = 1;
  for (const auto& [name, chip] : others) {
    if (accelerator.relative == name) {
      return chip;
    }
  }
  return hopper;
}

std::size_t kernel_set_of(const Training& training) {
  if (training.kernels == Kernels::current) {
    return std::to_underlying(training.framework);
  }
  return framework_names.size() + (training.flash_attention ? 0 : 1);
}

}  // namespace shardshift::transformer
