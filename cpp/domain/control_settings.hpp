#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "domain/layout/axis_limits.hpp"
#include "domain/workload_settings.hpp"

namespace shardshift {

enum class SwitchMethod : std::uint8_t { fixed, restart, reshard, fitted };
inline constexpr std::array<std::string_view, 4> switch_method_names{"fixed", "restart", "reshard",
                                                                     "fitted"};

// Each default is an assumption. `fitted` uses none of them: see restart_time.hpp.
struct SwitchSettings {
  SwitchMethod method = SwitchMethod::fixed;
  Seconds fixed;
  Seconds startup{120};
  BytesPerSecond storage_bandwidth = gbyte_per_s(20);  // for the whole job
  double resharded_load_factor = 2;
  Seconds regroup{5};
  std::optional<Seconds> measured_restart;  // the job's own, in the place of the fit

  [[nodiscard]] bool restarts() const {
    return method == SwitchMethod::restart || method == SwitchMethod::fitted;
  }
};

// The kinds of time that can be made slower. No cost model has them all.
enum class FaultKind : std::uint8_t {
  inter_node,
  in_node,
  compute,
  matmul,
  attention,
  memory_bound,
  host,
  gradient,
  bubble
};
inline constexpr std::array<std::string_view, 9> fault_kind_names{
    "inter_node",   "in_node", "compute",  "matmul", "attention",
    "memory_bound", "host",    "gradient", "bubble"};

// In a simulated run, one kind of time is slower than predicted, and only `optimal` is told.
struct Fault {
  FaultKind kind = FaultKind::inter_node;
  double factor = 8;
};

struct ControllerSettings {
  double noise = 0.05;  // the relative standard deviation of a throughput estimate
  Count seed = 1;
  std::optional<Seconds> interval;  // between decisions; left out, it lengthens as the run goes on
  double threshold = 0.05;
  Seconds dwell{60};
  std::optional<Fault> fault;
};

struct Price {
  double per_gpu_hour = 2;
  std::string currency = "$";
};

// The scenario's `switch`, `controller`, `workload`, `baseline` and `price`.
struct ControlSettings {
  SwitchSettings switching;
  ControllerSettings controller;
  WorkloadSettings workload;
  std::optional<AxisLimits> baseline;  // the user's own layout, whole or in part
  Price price;
};

}  // namespace shardshift
