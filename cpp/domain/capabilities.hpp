#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace shardshift {

enum class CostModelKind : std::uint8_t { transformer, teaching };
inline constexpr std::array<std::string_view, 2> cost_model_names{"transformer", "teaching"};

// What a cost model can speak of. Code that serves every model asks these, and never which it is.
struct Capabilities {
  std::string_view label = "cost model";  // for a sentence: "By the teaching formula, …"
  // It scores the scenario's own model, accelerator and training, which `CostModel::job` gives.
  bool real_job = false;
  bool all_axes = false;     // else a layout has only dp, tp and pp. It needs `real_job`
  bool fixed_batch = false;  // a step holds the workload's batch; else the layout decides it
  bool idles_gpus = false;   // a search may leave GPUs idle, so more of them are never slower
  bool fitted = false;       // on measured runs: it has an error band, and can be calibrated

  static constexpr Capabilities all(std::string_view label) {
    return {label, true, true, true, true, true};
  }
};

constexpr Capabilities capabilities_of(CostModelKind kind) {
  constexpr std::array by_kind{Capabilities::all("predictor"),
                               Capabilities{.label = "teaching formula"}};
  static_assert(by_kind.size() == cost_model_names.size());
  return by_kind[std::to_underlying(kind)];
}

}  // namespace shardshift
