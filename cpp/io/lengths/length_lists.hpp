#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/field.hpp"
#include "io/lengths/corpus_lengths.hpp"

// Documents' lengths in JSON, in JSON lines, and in one long line. `chosen` is the key of a
// record's length, or empty for the one that is known by its name.
namespace shardshift {

// A list, or an object that holds one as `phases[].documents` does.
bool is_length_list(const Field& document);

// Its entries are lengths, records with a length, or bins as [from, to, count].
CorpusLengths read_length_list(const Field& document, std::string_view chosen);

// Whether the text has a JSON object on each line, and the first is a document's record.
bool is_length_lines(std::string_view text, std::string_view chosen);

CorpusLengths read_length_lines(std::string_view text, std::string_view chosen);

// The numbers one to a line, where the text is a printed list such as "512, 77, 1024, 8, 96" or
// NumPy's "[ 512   77 1024]".
std::optional<std::string> printed_list_as_column(std::string_view text);

}  // namespace shardshift
