#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "domain/scenario.hpp"
#include "search/search.hpp"

// As sequences grow, what must change for a job to fit on the GPUs that it has, and at what cost.
namespace shardshift {

enum class RungKind : std::uint8_t { full, eight_bit_state, offload, lora, qlora };
inline constexpr std::array<std::string_view, 5> rung_kind_names{"full", "eight_bit_state",
                                                                 "offload", "lora", "qlora"};

// A way to train, at one length.
struct RungPoint {
  Workload workload;
  Training training;
  Scored scored;
};

// The phase that was asked about, trained in one way.
struct RungRun {
  double tokens = 0;
  Seconds time;
  // The most sequences that a replica can take at once at these degrees, with any recompute and
  // ZeRO.
  int max_micro_batch = 0;
};

struct Rung {
  RungKind kind = RungKind::full;
  bool is_own = false;  // the scenario trains in this way, and the rung has its very settings
  Scenario scenario;    // with this rung's settings at the phase's length
  // At that length: the fastest layout, or else the nearest to fitting. Empty where none is valid.
  std::optional<Scored> scored;
  std::optional<RungRun> run;  // where it fits there
  // The lengths that fit, rising. The last is the longest, to within a sixteenth.
  std::vector<RungPoint> points;
};

struct MethodLadder {
  Workload workload;
  int min_seq = 0;  // that was tried
  std::vector<Rung> rungs;
};

// Of one phase, on its own GPUs, with no node lost. The cost model must score a real job.
MethodLadder method_ladder(const Scenario& scenario, int phase, const Progress& progress = {});

}  // namespace shardshift
