#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "domain/scenario.hpp"

namespace shardshift {

// Documents of `from` to `to` tokens, both included, spread evenly between them.
struct LengthBin {
  int from = 0;
  int to = 0;
  double count = 0;

  bool operator==(const LengthBin&) const = default;
};

struct DocumentsPreset {
  std::string_view name;
  std::string_view label;
  std::string_view credit;
  std::span<const LengthBin> histogram;
};

std::span<const DocumentsPreset> documents_presets();

// The lengths of a corpus. Exactly one of `preset`, `median`, `histogram` and `lengths` is set.
struct Documents {
  const DocumentsPreset* preset = nullptr;
  std::optional<int> median;  // of a log-normal distribution
  std::vector<LengthBin> histogram;
  std::vector<int> lengths;
  // The standard deviation of the lengths' logarithm. Measured lengths are stretched about their
  // median until they have it.
  std::optional<double> sigma;

  bool operator==(const Documents&) const = default;
};

// Whether a phase has documents of mixed length, under a cost model that knows of them.
bool has_documents(const Scenario& scenario);

// The scenario as a static strategy runs it, with no phase that regroups its ranks. Empty where
// that is the scenario itself.
std::optional<Scenario> with_fixed_groups(const Scenario& scenario);

}  // namespace shardshift
