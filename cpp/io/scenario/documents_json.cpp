#include "io/scenario/documents_json.hpp"

#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "domain/limits.hpp"

namespace shardshift {
namespace {

// A document may be longer than any sequence, since it is cut.
constexpr auto any_document = whole_in(1, limits::positions);
constexpr auto any_bin_cell = number_in(0, limits::documents_in_bin);
constexpr auto any_bin = list_of(any_bin_cell, 3, 3);

std::vector<std::string_view> documents_preset_names() {
  std::vector<std::string_view> names;
  for (const DocumentsPreset& preset : documents_presets()) {
    names.push_back(preset.name);
  }
  return names;
}

void read_documents_preset(const Field& field, Documents& documents) {
  if (field) {
    documents.preset = &documents_presets()[field.index_in(documents_preset_names())];
  }
}

Json documents_preset_json(const Documents& documents) {
  return documents.preset != nullptr ? Json(documents.preset->name) : Json();
}

void read_histogram(const Field& field, Documents& documents) {
  double total = 0;
  for (int index = 0, rows = field.size(limits::document_bins); index < rows; ++index) {
    const Field row = field.at(index);
    if (!row.is_array() || row.size(limits::json_values) != 3) {
      row.fail("must be [from, to, count]");
    }
    const LengthBin bin{.from = row.at(0).integer(0, limits::positions),
                        .to = any_document.integer(row.at(1)),
                        .count = any_bin_cell.number(row.at(2))};
    if (bin.to < bin.from) {
      row.fail(fill("ends at {}, before it starts at {}", {grouped(bin.to), grouped(bin.from)}));
    }
    total += bin.count;
    documents.histogram.push_back(bin);
  }
  if (field && total == 0) {
    field.fail("counts no document");
  }
}

Json histogram_json(const Documents& documents) {
  const auto bin_json = [](const LengthBin& bin) {
    Json row = Json::array();
    row.push(bin.from).push(bin.to).push(bin.count);
    return row;
  };
  return documents.histogram.empty() ? Json() : Json::array(documents.histogram, bin_json);
}

// One at a time, since a million fields would each hold their path.
void read_document_lengths(const Field& field, Documents& documents) {
  for (int index = 0, count = field.size(limits::document_lengths); index < count; ++index) {
    documents.lengths.push_back(any_document.integer(field.at(index)));
  }
  if (field && documents.lengths.empty()) {
    field.fail("is an empty list; it needs at least one entry");
  }
}

Json document_lengths_json(const Documents& documents) {
  return documents.lengths.empty() ? Json() : Json(documents.lengths);
}

void check_one_form(const Field& field, Documents& documents) {
  int forms = 0;
  for (const std::string_view form : {"preset", "median", "histogram", "lengths"}) {
    forms += field[form] ? 1 : 0;
  }
  if (forms != 1) {
    field.fail("needs exactly one of median, histogram, lengths and preset");
  }
  if (documents.median && !documents.sigma) {
    field["sigma"].fail("is missing; a median needs it, and 0 gives every document that length");
  }
}

// clang-format off
constexpr auto documents_rows = rows_of<Documents>({
    {"preset", handled_by<read_documents_preset, documents_preset_json>,
     preset_among(documents_preset_names),
     {"Corpus", "A published histogram."}},
    {"median", kept_in<&Documents::median>, any_document,
     {"Median length", "The median of a log-normal distribution.", "tokens"}},
    {"histogram", handled_by<read_histogram, histogram_json>,
     list_of(any_bin, 1, limits::document_bins),
     {"Histogram", "Rows of `[from, to, count]`, with both ends included."}},
    {"lengths", handled_by<read_document_lengths, document_lengths_json>,
     list_of(any_document, 1, limits::document_lengths),
     {"Lengths", "Your own documents' lengths, which are drawn from at random.", "tokens"}},
    {"sigma", kept_in<&Documents::sigma>, number_in(0, limits::document_sigma),
     {"Tail", "The standard deviation of the lengths' logarithm. A median needs it. Other lengths "
              "are stretched about their median until they have it.", "", "their own"}},
});
// clang-format on
constexpr FieldTable<Documents> documents_fields{"Documents", documents_rows,
                                                 Then<check_one_form>{}};

}  // namespace

constexpr std::array<FieldValues, 2> documents_forms{preset_among(documents_preset_names),
                                                     object_of(documents_fields)};

Documents read_documents(const Field& field) {
  if (!field.is_text()) {
    return documents_fields.read(field);
  }
  Documents documents;
  read_documents_preset(field, documents);
  return documents;
}

Json to_json(const Documents& documents) { return documents_fields.write(documents); }

}  // namespace shardshift
