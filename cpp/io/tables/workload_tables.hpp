#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/json.hpp"

namespace shardshift {

enum class TableKind : std::uint8_t { none, phases, trace, runs };

TableKind table_kind(std::string_view given);

// Whether the first cell of a table is a number, so that it has no header.
bool starts_with_number(std::string_view text);

// Whether each row of such a table could be one number or two, as "1,512" could.
bool has_unheaded_pairs(std::string_view text);

struct ImportedTable {
  Json value;
  int rows = 0;
  std::vector<std::string> warnings;
};

// A scenario's `phases`.
ImportedTable read_phase_table(std::string_view text);

// A length for each step, with or without a header, as the text of `workload.lengths.trace`.
ImportedTable read_trace_table(std::string_view text);

}  // namespace shardshift
