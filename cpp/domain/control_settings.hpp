#pragma once

namespace shardshift {

// The scenario's `switch`, `controller`, `workload` and `baseline`.
struct ControlSettings {};

}  // namespace shardshift
