#pragma once

#include "base/units.hpp"

namespace shardshift {

// docs/reference/teaching-model.md says where each default comes from.
struct TeachingConstants {
  Bytes capacity{80e9};
  Bytes state{24e9};
  Bytes activation_per_token{62.5e6};
  Seconds work{0.4};
  int micro_batches = 16;
  Bytes tensor_bytes_per_token{8192};
  BytesPerSecond in_node_bandwidth{300e9};
  BytesPerSecond inter_node_bandwidth{25e9};
  Seconds gradient_time{1.875e-3};
};

}  // namespace shardshift
