#pragma once

#include <optional>
#include <string_view>

#include "io/field.hpp"
#include "io/import/import_file.hpp"
#include "io/lengths/corpus_lengths.hpp"

namespace shardshift {

// What a request says of a file of lengths: `lengths_as`, `column` and `phase`.
struct LengthChoices {
  explicit LengthChoices(const Field& request);

  std::optional<FileKind> kind;  // a trace, or documents
  std::string_view column;
  Field phase;
};

// For a request in which no file holds lengths.
void refuse_length_choices(const Field& request);

bool states_documents(const Json& scenario);

// Gives the documents to the chosen phase, or else to every phase.
ImportedFile import_documents(CorpusLengths corpus, const LengthChoices& choices,
                              const Json& scenario);

// For a file that could be a trace or documents, and was read as `import.kind` says.
void note_other_reading(ImportedFile& import, const LengthChoices& choices);

}  // namespace shardshift
