#include "io/lengths/length_columns.hpp"

#include <initializer_list>

namespace shardshift {
namespace {

constexpr std::string_view token_nouns = "tokens token tok";
constexpr std::string_view document_nouns = "documents docs samples";

constexpr Column known_length_columns[]{
    {"document_length", CellKind::whole, false,
     "doc_length doc_len document_len doc_lengths doc_lens document_lengths doc_tokens "
     "document_tokens doc_size document_size sample_length sample_len example_length "
     "tokens_per_document tokens_per_doc",
     token_nouns},
    {"tokens", CellKind::whole, false,
     "num_tokens n_tokens n_tok token_count token_counts tokens_count number_of_tokens "
     "total_tokens token_length token_lengths token_len tok_len input_length input_len "
     "input_tokens tokenized_length",
     token_nouns},
    {"length", CellKind::whole, false, "len lengths lens text_length text_len", token_nouns},
    {"seq", CellKind::whole, false,
     "seq_len seq_length sequence sequence_length seq_lens sequence_lengths context context_length "
     "context_len ctx ctx_len max_seq_len max_seq_length",
     token_nouns},
    {"range", CellKind::text, false,
     "bin bins bucket interval length_range length_bin length_bucket token_range tokens_range "
     "token_bin range_tokens bin_tokens bucket_tokens"},
    {"from", CellKind::whole, false,
     "min low lo lower left start begin min_length min_len length_min length_from from_length "
     "bin_start bin_min bin_low bin_lo bin_left bin_lower bin_from bucket_start bucket_min "
     "range_start lower_bound lower_edge left_edge",
     token_nouns},
    {"to", CellKind::whole, false,
     "max high hi upper right end up_to le max_length max_len length_max length_to to_length "
     "bin_end bin_max bin_high bin_hi bin_right bin_upper bin_to bucket_end bucket_max range_end "
     "upper_bound upper_edge right_edge",
     token_nouns},
    {"documents", CellKind::amount, false,
     "docs num_docs n_docs doc_count document_count num_documents n_documents number_of_documents "
     "samples num_samples n_samples sample_count examples num_examples frequency freq occurrences",
     document_nouns},
    {"count", CellKind::amount, false, "counts cnt n", document_nouns},
    {"share", CellKind::text, false,
     "fraction proportion probability percent percentage pct % share_% percent_% weight"},
    {"document", CellKind::text, false,
     "doc doc_id document_id doc_index doc_idx doc_name sample sample_id example example_id "
     "text_id text url"},
    {"id", CellKind::text, false, "idx uuid hash source dataset file filename path title"},
    // A table with one of these is of steps or of phases.
    {"step", CellKind::text, false,
     "iteration iter global_step steps repeat repeats num_steps train_steps iterations iters "
     "train_iters loss phase stage gpus num_gpus world_size batch_tokens"},
    {"seconds", CellKind::real, false, "", "s", "duration train_time training_time wall_time"}};

std::string_view first_column_in(const Header& header,
                                 std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (header.has(name)) {
      return name;
    }
  }
  return {};
}

}  // namespace

std::vector<Column> length_columns(std::string_view chosen) {
  std::vector<Column> columns;
  if (!chosen.empty()) {
    columns.push_back({chosen, CellKind::whole, true, "", token_nouns});
  }
  for (const Column& column : known_length_columns) {
    const bool counts = column.kind == CellKind::amount || column.name == "share";
    if (chosen.empty() || (counts && column.name != chosen)) {
      columns.push_back(column);
    }
  }
  return columns;
}

// Beside a count, "tokens" is the sum over a row's documents. Beside "tokens" alone, "length" may
// be in characters.
std::string_view length_column_of(const Header& header) {
  return count_column_of(header).empty()
             ? first_column_in(header, {"document_length", "tokens", "length", "seq", "range"})
             : first_column_in(header, {"document_length", "length", "seq", "range", "tokens"});
}

std::string_view count_column_of(const Header& header) {
  return first_column_in(header, {"documents", "count", "share"});
}

}  // namespace shardshift
