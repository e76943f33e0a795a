#pragma once

#include <cstdint>
#include <string_view>

#include "io/lengths/corpus_lengths.hpp"
#include "io/tables/workload_tables.hpp"

namespace shardshift {

// Whether a table is of documents' lengths. In between, it may be that or a trace of steps.
enum class OfDocuments : std::uint8_t { no, possibly, probably, surely };

// `otherwise` is the table's kind if it is not of documents.
OfDocuments table_is_of_documents(std::string_view given, TableKind otherwise);

// A length to a row, with or without a header, or a histogram. `chosen` is the heading of the
// lengths, or empty for the one that is known by its name.
CorpusLengths read_length_table(std::string_view given, std::string_view chosen);

}  // namespace shardshift
