#include "io/import/imported_lengths.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/scenario/phases_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift {
namespace {

// Each phase holds its own copy of the documents, and the whole must still go in a link.
constexpr int max_phases_given_documents = 64;

std::string phases_given_text(const std::vector<Field>& phases, const Field& chosen, int index) {
  if (phases.size() > 1 && !chosen) {
    return fill("All {} phases now hold them, each cut to its own length.",
                {grouped(static_cast<Count>(phases.size()))});
  }
  return fill("The phase of {} tokens now holds them, cut to that length.",
              {grouped(phases[index]["seq"].integer(1, limits::seq))});
}

}  // namespace

LengthChoices::LengthChoices(const Field& request) : phase(request["phase"]) {
  constexpr std::array<std::string_view, 2> names{"documents", "trace"};
  if (request["column"]) {
    column = trimmed(request["column"].text());
  }
  const bool needs_documents = phase || !column.empty();
  const Field given = request["lengths_as"];
  if (given && given.index_in(names) == 1) {
    kind = FileKind::trace;
  } else if (given || needs_documents) {
    kind = FileKind::documents;
  }
  if (kind == FileKind::trace && needs_documents) {
    request[phase ? "phase" : "column"].fail("is for documents' lengths, and not for a trace");
  }
}

void refuse_length_choices(const Field& request) {
  for (const std::string_view key : {"lengths_as", "column", "phase"}) {
    if (request[key]) {
      request[key].fail("is for a file of lengths, and none is among the files");
    }
  }
}

bool states_documents(const Json& scenario) {
  return std::ranges::any_of(
      Field(scenario)["phases"].items(limits::phases),
      [](const Field& phase) { return static_cast<bool>(phase["documents"]); });
}

ImportedFile import_documents(CorpusLengths corpus, const LengthChoices& choices,
                              const Json& scenario) {
  ImportedLengths lengths = std::move(corpus).summarised("lengths");
  const Field before(scenario, "scenario");
  // Lengths by step stand in for the phases, which the documents belong to.
  Json after = without_members(before, "workload");
  if (Json workload = without_members(before["workload"], "lengths");
      !Field(workload).keys().empty()) {
    after.set("workload", std::move(workload));
  }
  const Json listed = before["phases"] ? before["phases"].copy() : phases_json(scenario_in(after));
  const std::vector<Field> phases = Field(listed, "phases").items(limits::phases);
  const int count = static_cast<int>(phases.size());
  if (!choices.phase && count > max_phases_given_documents) {
    choices.phase.fail(fill("is missing. Of more than {} phases, say which holds the documents",
                            {grouped(max_phases_given_documents)}));
  }
  const int chosen = choices.phase ? choices.phase.integer(0, count - 1) : 0;
  Json changed = Json::array();
  for (int at = 0; at < count; ++at) {
    changed.push(
        choices.phase && at != chosen
            ? phases[at].copy()
            : without_members(phases[at], "document_length").set("documents", lengths.documents));
  }
  after.set("phases", std::move(changed));
  return {FileKind::documents,
          lengths.summary + " " + phases_given_text(phases, choices.phase, chosen),
          std::move(after), std::move(lengths.warnings)};
}

void note_other_reading(ImportedFile& import, const LengthChoices& choices) {
  const bool is_trace = import.kind == FileKind::trace;
  import.could_be = is_trace ? FileKind::documents : FileKind::trace;
  if (!choices.kind) {
    import.warnings.emplace_back(
        is_trace ? "These were read as a trace, with one length for each step. They could also be "
                   "the lengths of documents, which are mixed within a step."
                 : "These were read as the lengths of documents, which are mixed within a step. "
                   "They could also be a trace, with one length for each step.");
  }
}

}  // namespace shardshift
