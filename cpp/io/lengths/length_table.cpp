#include "io/lengths/length_table.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/lengths/length_columns.hpp"
#include "io/lengths/length_range.hpp"
#include "io/number.hpp"
#include "io/tables/table.hpp"

namespace shardshift {
namespace {

constexpr std::string_view lengths_field = "lengths";

// What the first rows show of a column.
struct ColumnGlance {
  bool has_ranges = false;
  bool rises = true;
  double largest = 0;
};

ColumnGlance glance_at(std::string_view text, const Header& header, std::string_view column) {
  constexpr int glanced_rows = 200;
  const auto heading = std::ranges::find_if(header.headings, [column](const Heading& each) {
    return each.column != nullptr && each.column->name == column;
  });
  ColumnGlance glance;
  if (heading == header.headings.end()) {
    return glance;
  }
  const CellReader cells(header.delimiter);
  RowReader reader(text.substr(header.body_start), header.delimiter);
  for (int row = 0; row < glanced_rows && reader.next(); ++row) {
    const std::string cell = reader.text(heading - header.headings.begin());
    glance.has_ranges = glance.has_ranges || parse_length_range(cell);
    if (const auto number = cells.number(cell, *heading)) {
      glance.rises = glance.rises && (row == 0 || *number > glance.largest);
      glance.largest = std::max(glance.largest, *number);
    }
  }
  return glance;
}

bool has_bin_edges(const Header& header) {
  const bool has_both = header.has("from") && header.has("to");
  const bool has_one = header.has("from") || header.has("to");
  const std::string_view length = length_column_of(header);
  return !count_column_of(header).empty() &&
         (has_both || (has_one && (length.empty() || length == "tokens" || length == "range")));
}

bool is_missing_cell(const Field& cell) {
  return !cell || has_word("nan na n/a #n/a null none", lower_case(cell.text()));
}

double documents_in_row(const Field& cell, bool is_share) {
  if (!cell) {
    return 0;
  }
  if (!is_share) {
    return cell.number(0, limits::documents_in_bin);
  }
  // A share is never in the thousands, so its comma is a decimal one.
  std::string share(cell.text());
  std::erase(share, '%');
  std::ranges::replace(share, ',', '.');
  const Json number(share);
  return Field(number, cell.path()).number(0, limits::documents_in_bin);
}

std::optional<double> bin_edge(const Field& cell) {
  if (is_missing_cell(cell) || has_word("inf +inf infinity ∞", lower_case(cell.text()))) {
    return std::nullopt;
  }
  const auto edge = parse_number(cell.text(), Suffixes::binary);
  if (!edge) {
    cell.fail(edge.error());
  }
  return *edge;
}

LengthRange range_in_cell(const Field& cell) {
  if (!cell) {
    return {};
  }
  if (const auto range = parse_length_range(cell.text())) {
    return *range;
  }
  const double length = cell.integer(0, max_imported_length);
  return {length, length};
}

struct OpenBin {
  LengthRange range;
  double documents = 0;
};

void check_bin(const Field& row, const LengthRange& range) {
  if (!range.from && !range.to) {
    row.fail("has a count and no length");
  }
  for (const std::optional<double>& edge : {range.from, range.to}) {
    if (edge && (*edge < 0 || *edge > max_imported_length)) {
      row.fail(fill("has a length of {}, which must be from 0 to {}",
                    {rounded(*edge), grouped(max_imported_length)}));
    }
  }
  if (range.from && range.to && *range.from > *range.to) {
    row.fail(fill("has a bin from {} down to {}", {rounded(*range.from), rounded(*range.to)}));
  }
}

// A bin with one edge reaches to its neighbour.
void add_closed_bins(std::vector<OpenBin> bins, CorpusLengths& corpus) {
  const auto known_edge = [](const OpenBin& bin) {
    return bin.range.from.value_or(bin.range.to.value_or(0));
  };
  std::ranges::stable_sort(bins, {}, known_edge);
  int reached = 0;
  for (auto bin = bins.begin(); bin != bins.end(); ++bin) {
    const int from = bin->range.from ? static_cast<int>(std::ceil(*bin->range.from)) : reached + 1;
    int to = static_cast<int>(bin->range.to.value_or(0));
    if (!bin->range.to) {
      const auto next = std::ranges::upper_bound(bin, bins.end(), known_edge(*bin), {}, known_edge);
      to = next == bins.end() ? 2 * from : static_cast<int>(std::ceil(known_edge(*next))) - 1;
      if (next == bins.end() && bin->documents > 0) {
        corpus.warn(fill("The last bin has no upper end, and was taken to end at {} tokens.",
                         {grouped(to)}));
      }
    }
    corpus.add_bin({std::min(from, to), to, bin->documents});
    const bool is_repeated = bin + 1 != bins.end() && known_edge(bin[1]) == known_edge(*bin);
    reached = is_repeated ? reached : to;
  }
}

void read_histogram_rows(const Table& table, std::string_view length, std::string_view count,
                         CorpusLengths& corpus) {
  const bool is_share = count == "share";
  if (is_share) {
    corpus.count_in_shares();
    corpus.warn("The shares were read as shares of the documents, and not of their tokens.");
  }
  std::vector<OpenBin> bins;
  table.for_each_row([&](const Field& row) {
    const LengthRange range = length.empty()
                                  ? LengthRange{bin_edge(row["from"]), bin_edge(row["to"])}
                                  : range_in_cell(row[length]);
    check_bin(row, range);
    bins.push_back({range, documents_in_row(row[count], is_share)});
  });
  add_closed_bins(std::move(bins), corpus);
}

void read_length_rows(const Table& table, std::string_view length, CorpusLengths& corpus) {
  table.for_each_row([&](const Field& row) {
    const Field cell = row[length];
    corpus.add_length(is_missing_cell(cell) ? 0 : cell.integer(0, max_imported_length));
  });
}

// A title, or a heading that is not known, becomes empty rows, so that the rest keep their numbers.
std::string without_lines_of_words(std::string_view text) {
  constexpr int max_title_lines = 50;
  std::string kept;
  for (int line = 0; line < max_title_lines && !text.empty() && !starts_with_number(text); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    kept += '\n';
  }
  return kept.append(text);
}

CorpusLengths read_bare_lengths(std::string_view text, const Column& column, const Header& header) {
  const std::string numbers = without_lines_of_words(text);
  if (!starts_with_number(numbers) ||
      (header.unread().size() > 1 && !starts_with_number(text) && has_unheaded_pairs(numbers))) {
    throw InputError(
        std::string(lengths_field),
        fill("has no column of lengths. Head it document_length, or say which it is of {}",
             {quoted_list(header.unread())}));
  }
  if (has_unheaded_pairs(numbers)) {
    throw InputError(std::string(lengths_field),
                     "is ambiguous: it has no header, and each row may be one number or more. Add "
                     "a header such as length,documents or from,to,documents, or write each length "
                     "with no mark in it");
  }
  CorpusLengths corpus;
  const Table table =
      Table::of_one_column(numbers, column, limits::document_lengths, std::string(lengths_field));
  for (const std::string& warning : table.warnings()) {
    corpus.warn(warning);
  }
  read_length_rows(table, column.name, corpus);
  return corpus;
}

void warn_of_unread_columns(const Header& header, const std::vector<std::string_view>& read,
                            CorpusLengths& corpus) {
  std::vector<std::string> used;
  std::vector<std::string> unread;
  for (const Heading& heading : header.headings) {
    const bool is_read =
        heading.column != nullptr && std::ranges::find(read, heading.column->name) != read.end();
    if (!heading.text.empty()) {
      (is_read ? used : unread).push_back(heading.text);
    }
  }
  if (!unread.empty()) {
    corpus.warn(fill("It was read from {}. These columns were ignored: {}.",
                     {quoted_list(used), quoted_list(unread)}));
  }
}

}  // namespace

OfDocuments table_is_of_documents(std::string_view given, TableKind otherwise) {
  std::string storage;
  const std::string_view text = without_nuls(given, storage);
  const std::vector<Column> columns = length_columns();
  const Header header = find_header(text, columns);
  const bool has_length = header.has("length") || header.has("seq");
  const bool says_how_long = header.has("tokens") || header.has("seconds");
  const bool names_documents = header.has("document") || header.has("documents");
  const bool is_of_phases = otherwise == TableKind::phases && has_length && says_how_long &&
                            (header.has("seq") ? !header.has("document") : !names_documents);
  if (otherwise == TableKind::runs || header.has("step") || is_of_phases) {
    return OfDocuments::no;
  }
  const std::string_view length = length_column_of(header);
  if (has_bin_edges(header)) {
    return OfDocuments::surely;
  }
  if (length.empty()) {
    return otherwise == TableKind::trace ? OfDocuments::possibly : OfDocuments::no;
  }
  const ColumnGlance glance = glance_at(text, header, length);
  if (glance.largest > max_imported_length) {
    return OfDocuments::no;
  }
  if (otherwise == TableKind::none || names_documents || glance.has_ranges ||
      header.has("document_length") || !has_length) {
    return OfDocuments::surely;
  }
  // Counts of lengths in rising order are a histogram more often than a schedule of steps.
  const bool is_histogram = !count_column_of(header).empty() && glance.rises;
  return header.has("length") && (is_histogram || header.has("id")) ? OfDocuments::probably
                                                                    : OfDocuments::possibly;
}

CorpusLengths read_length_table(std::string_view given, std::string_view chosen) {
  std::string storage;
  const std::string_view text = without_nuls(given, storage);
  std::vector<Column> columns = length_columns(chosen);
  const Header header = find_header(text, columns);
  const bool has_edges = has_bin_edges(header);
  const std::string_view count = count_column_of(header);
  const std::string_view known = has_edges ? "" : length_column_of(header);
  const std::string_view length = chosen.empty() ? known : chosen;
  if (length.empty() && !has_edges) {
    return read_bare_lengths(text, *std::ranges::find(columns, "length", &Column::name), header);
  }
  const bool has_ranges = glance_at(text, header, length).has_ranges;
  if (has_ranges && count.empty()) {
    throw InputError(std::string(lengths_field),
                     "has ranges of lengths, and no column that counts the documents in each. "
                     "Head that column documents");
  }
  const std::vector<std::string_view> read =
      has_edges ? std::vector<std::string_view>{"from", "to", count}
                : std::vector<std::string_view>{length, count};
  // What is not read is text, and so never refused. So are ranges, whose commas are no decimals.
  for (Column& column : columns) {
    if (std::ranges::find(read, column.name) == read.end() ||
        (has_ranges && column.name == length)) {
      column.kind = CellKind::text;
    }
  }
  const Table table(text, columns, limits::document_lengths, std::string(lengths_field));
  CorpusLengths corpus;
  for (const std::string& warning : table.warnings()) {
    corpus.warn(warning);
  }
  warn_of_unread_columns(header, read, corpus);
  if (count.empty()) {
    read_length_rows(table, length, corpus);
  } else {
    read_histogram_rows(table, length, count, corpus);
  }
  return corpus;
}

}  // namespace shardshift
