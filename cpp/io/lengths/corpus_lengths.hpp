#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "domain/documents.hpp"
#include "io/field.hpp"

namespace shardshift {

// No document is longer, though any that passes a phase's `seq` is cut to it.
inline constexpr int max_imported_length = 1'000'000'000;

struct ImportedLengths {
  Json documents;  // for `phases[].documents`
  std::string summary;
  std::vector<std::string> warnings;
};

// The lengths of a corpus as a file gives them, singly or in bins. They become a field that is
// small enough for a link: up to 1,000 lengths are listed, and more are counted in bins.
class CorpusLengths {
 public:
  // One document's. An absent length, or 0, is left out with a warning.
  void add_length(const Field& length);
  void add_length(int tokens);
  void add_bin(LengthBin bin);
  // The bins hold fractions or percentages of the documents.
  void count_in_shares() { in_shares_ = true; }
  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  // No documents at all, or bins that overlap, are bad input in `field`.
  [[nodiscard]] ImportedLengths summarised(const std::string& field) &&;

 private:
  [[nodiscard]] ImportedLengths listed() const;
  [[nodiscard]] ImportedLengths binned(const std::string& field);

  std::vector<int> lengths_;
  std::vector<LengthBin> bins_;
  Count empty_ = 0;
  bool in_shares_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace shardshift
