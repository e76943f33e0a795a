#include "io/lengths/length_lists.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/lengths/length_columns.hpp"
#include "io/tables/header.hpp"
#include "io/tables/heading.hpp"

namespace shardshift {
namespace {

constexpr std::string_view token_list_keys = "input_ids token_ids tokens";

// The key of a record's length, or of its tokens; empty where it has neither, or is of a step.
std::string length_key_of(const Field& record, std::string_view chosen) {
  if (!chosen.empty()) {
    return std::string(chosen);
  }
  const std::vector<Column> columns = length_columns();
  const HeadingReader names(columns);
  Header header;
  for (const std::string_view key : record.keys()) {
    if (has_word(token_list_keys, key) && record[key].is_array()) {
      return std::string(key);
    }
    header.headings.push_back(names.read(std::string(key)));
  }
  const bool is_phase = header.has("seq") && (header.has("tokens") || header.has("seconds"));
  const bool is_one_document = !is_phase && !header.has("step") && count_column_of(header).empty();
  const std::string_view column = is_one_document ? length_column_of(header) : "";
  for (const Heading& heading : header.headings) {
    if (heading.column != nullptr && heading.column->name == column) {
      return heading.text;
    }
  }
  return {};
}

void add_record(const Field& record, const std::string& key, CorpusLengths& corpus) {
  const Field length = record[key];
  if (length.is_array()) {
    corpus.add_length(length.size(max_imported_length));
  } else if (length || length.is_null()) {
    corpus.add_length(length);
  } else {
    length.fail("is missing");
  }
}

void add_listed_bin(const Field& bin, CorpusLengths& corpus) {
  const int values = bin.size(limits::document_lengths);
  if (values != 2 && values != 3) {
    bin.fail("must be a bin, as [from, to, count] or [length, count]");
  }
  const int from = bin.at(0).integer(0, max_imported_length);
  corpus.add_bin({from, bin.at(values - 2).integer(from, max_imported_length),
                  bin.at(values - 1).number(0, limits::documents_in_bin)});
}

Field list_in(const Field& document) {
  if (!document.is_object()) {
    return document;
  }
  for (const std::string_view key :
       split("histogram lengths document_lengths doc_lengths seq_lens token_counts", ' ')) {
    if (document[key].is_array()) {
      return document[key];
    }
  }
  return document["documents"].is_object() ? list_in(document["documents"]) : document["documents"];
}

// Empty for a comment.
std::string_view take_line(std::string_view& text) {
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  const std::string_view line(text.begin(), std::ranges::find_if(text, ends_line));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  const std::string_view content = trimmed(line);
  return content.starts_with("//") || content.starts_with('#') ? "" : content;
}

}  // namespace

bool is_length_list(const Field& document) {
  return document.is_array() ||
         (document.is_object() && !document["version"] && list_in(document).is_array());
}

CorpusLengths read_length_list(const Field& document, std::string_view chosen) {
  const Field list = list_in(document).named("lengths");
  const int entries = list.size(limits::document_lengths);
  const Field first = list.at(0);
  const std::string key = first.is_object() ? length_key_of(first, chosen) : "";
  if (first.is_object() && key.empty()) {
    document.fail(
        "is a JSON list whose records are not each one document with a length; put it in a "
        "scenario, or save it as a table");
  }
  CorpusLengths corpus;
  for (int at = 0; at < entries; ++at) {
    if (first.is_object()) {
      add_record(list.at(at), key, corpus);
    } else if (first.is_array()) {
      add_listed_bin(list.at(at), corpus);
    } else {
      corpus.add_length(list.at(at));
    }
  }
  return corpus;
}

bool is_length_lines(std::string_view text, std::string_view chosen) {
  if (text.starts_with('[')) {
    return false;
  }
  const auto take_record = [&text] {
    std::string_view line;
    while (line.empty() && !text.empty()) {
      line = take_line(text);
    }
    return line;
  };
  const std::string_view first = take_record();
  if (!first.starts_with('{') || !first.ends_with('}') || !take_record().starts_with('{')) {
    return false;
  }
  const Json record = Json::parse(first, "file, line 1");
  if (!length_key_of(Field(record), chosen).empty()) {
    return true;
  }
  if (Field(record)["text"] || Field(record)["messages"]) {
    throw InputError("file",
                     "holds documents' text, and no count of their tokens. Tokenize them, and give "
                     "each record a length");
  }
  return false;
}

CorpusLengths read_length_lines(std::string_view text, std::string_view chosen) {
  int records = 0;
  for (std::string_view rest = text; !rest.empty();) {
    records += take_line(rest).empty() ? 0 : 1;
  }
  if (records > limits::document_lengths) {
    throw InputError("lengths", fill("has more than the limit of {} lines",
                                     {grouped(limits::document_lengths)}));
  }
  CorpusLengths corpus;
  std::string key;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    if (line.empty()) {
      continue;
    }
    try {
      const Json record = Json::parse(line, "");
      key = key.empty() ? length_key_of(Field(record), chosen) : key;
      add_record(Field(record), key, corpus);
    } catch (const InputError& error) {
      throw InputError(
          fill("lengths, line {}{}{}",
               {std::to_string(number), error.field().empty() ? "" : ", ", error.field()}),
          error.cause());
    }
  }
  return corpus;
}

std::optional<std::string> printed_list_as_column(std::string_view text) {
  // Fewer could be one number with its thousands marked.
  constexpr std::ptrdiff_t min_separators = 4;
  text = trimmed(text);
  const bool is_numpy = text.starts_with('[') && text.ends_with(']') && !text.contains(',');
  const std::string_view numbers = is_numpy ? text.substr(1, text.size() - 2) : text;
  if (numbers.find_first_not_of(is_numpy ? "0123456789 \r\n" : "0123456789,; \t") !=
      std::string_view::npos) {
    return std::nullopt;
  }
  // The first of these that it has is between the numbers, so "1,024, 512" is two.
  const std::string_view marks = ";\t ,";
  const std::size_t mark = marks.find_first_of(numbers);
  if (mark == std::string_view::npos ||
      (!is_numpy && std::ranges::count(numbers, marks[mark]) < min_separators)) {
    return std::nullopt;
  }
  std::string column;
  for (std::string_view number : split(numbers, marks[mark])) {
    number = trimmed(number);
    number.remove_suffix(number.ends_with(',') ? 1 : 0);
    column.append(number).append(number.empty() ? "" : "\n");
  }
  return column;
}

}  // namespace shardshift
