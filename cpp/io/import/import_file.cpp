#include "io/import/import_file.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/import/config.hpp"
#include "io/import/imported_job.hpp"
#include "io/import/imported_lengths.hpp"
#include "io/import/other_files.hpp"
#include "io/lengths/length_lists.hpp"
#include "io/lengths/length_table.hpp"
#include "io/scenario/model_json.hpp"
#include "io/scenario/scenario_json.hpp"
#include "io/tables/workload_tables.hpp"

namespace shardshift {
namespace {

constexpr int max_files = 16;

// Nothing in a teaching scenario describes a real job.
Json for_real_model(const Json& scenario) {
  const bool teaches = !capabilities_of(scenario_in(scenario).cost_model).real_job;
  return teaches ? Json::object({{"version", scenario_version}})
                 : without_members(Field(scenario), "name");
}

void fail_if_said(const Field& file, const std::string& cause) {
  if (!cause.empty()) {
    file.fail(cause);
  }
}

// A missing key is seldom the real cause: more often the file is something else.
ImportedModel config_or_what_it_is(const Field& document, const Field& name) {
  try {
    return read_config(document.named("config"), name ? name.name() : "");
  } catch (const InputError& error) {
    fail_if_said(document, unreadable_config(document, error.field()));
    throw;
  }
}

ImportedFile import_json(const Field& document, const Json& scenario, const Field& name) {
  if (!document.is_object()) {
    document.fail("must be a JSON object: a config.json, a model's shape or a scenario");
  }
  const bool is_config = has_config_keys(document);
  // A tokenizer has a version too.
  if (!is_config && document["version"] && !document["added_tokens"]) {
    return {FileKind::scenario, "Opened the scenario.", document.copy()};
  }
  const bool is_shape = !is_config && document["hidden"];
  ImportedModel model = is_shape ? ImportedModel{read_model(document.named("model"))}
                                 : config_or_what_it_is(document, name);
  return {is_shape ? FileKind::shape : FileKind::config, model_summary(model.shape),
          for_real_model(scenario).set("model", to_json(model.shape)), std::move(model.warnings)};
}

ImportedFile import_table(std::string_view text, TableKind kind, const Json& scenario) {
  const Field before(scenario);
  Json workload = without_members(before["workload"], "lengths");
  Json after = without_members(before, "name phases workload");
  const bool is_trace = kind == TableKind::trace;
  ImportedTable table = is_trace ? read_trace_table(text) : read_phase_table(text);
  if (is_trace) {
    workload.set("lengths", Json::object({{"trace", std::move(table.value)}}));
  } else {
    after.set("phases", std::move(table.value));
  }
  if (!Field(workload).keys().empty()) {
    after.set("workload", std::move(workload));
  }
  return {is_trace ? FileKind::trace : FileKind::phases,
          fill(is_trace ? "Read a trace of {}." : "Read {}.",
               {counted(table.rows, is_trace ? "step" : "phase")}),
          std::move(after), std::move(table.warnings)};
}

// Text copied from a chat or a README comes in a code fence.
std::string_view without_fence(std::string_view text) {
  constexpr std::string_view fence = "```";
  const std::string_view fenced = trimmed(text);
  const std::size_t start = fenced.find('\n');
  if (!fenced.starts_with(fence) || !fenced.ends_with(fence) || start == std::string_view::npos) {
    return text;
  }
  return fenced.substr(start, fenced.size() - fence.size() - start);
}

// In the order in which they are brought in.
enum class Role : std::uint8_t { scenario, model, script, settings, table };

struct OpenedFile {
  Field file;
  Field name;
  Role role = Role::table;
  std::string_view text;
  std::optional<Json> parsed;

  [[nodiscard]] Field document() const { return parsed ? Field(*parsed, file.path()) : file; }
};

Role role_of(const Field& document) {
  if (is_length_list(document)) {
    return Role::table;
  }
  if (!document.is_object() || is_model_file(document)) {
    return Role::model;
  }
  if (document["version"].is_number()) {
    return Role::scenario;
  }
  return is_recipe(document) ? Role::settings : Role::model;
}

// A section of TOML or INI starts with a bracket too.
bool starts_as_json_list(std::string_view text) {
  if (!take_prefix(text, "[")) {
    return false;
  }
  const auto starts = [first = trimmed(text)](std::string_view value) {
    return first.starts_with(value);
  };
  return std::ranges::any_of(split("{ [ ] \" - 0 1 2 3 4 5 6 7 8 9 null NaN Infinity", ' '),
                             starts);
}

OpenedFile open_file(const Field& file, const Field& name, std::string_view length_key = {}) {
  if (file && !file.is_text()) {
    return {file, name, role_of(file)};
  }
  const std::string_view whole = without_fence(file.text());
  const std::string_view text = trimmed(whole);
  if (text.empty()) {
    file.fail("is empty");
  }
  fail_if_said(file, other_text_file(text));
  if (is_length_lines(text, length_key)) {
    return {file, name, Role::table, whole};
  }
  if (text.starts_with('{') || text.starts_with("//") || text.starts_with("/*") ||
      (starts_as_json_list(text) && !printed_list_as_column(text))) {
    OpenedFile opened{file, name, Role::model, whole, Json::parse(whole, file.path())};
    opened.role = role_of(opened.document());
    return opened;
  }
  const bool launches = mentions_launch(text.substr(0, limits::script_bytes));
  return {file, name, launches ? Role::script : Role::table, whole};
}

ImportedFile import_length_list(const Field& list, const LengthChoices& choices,
                                const Json& scenario) {
  const bool could_be_trace = list.at(0).is_number();
  ImportedFile import;
  if (could_be_trace && choices.kind == FileKind::trace) {
    std::string column;
    for (int at = 0, steps = list.size(limits::trace_rows); at < steps; ++at) {
      column += list.at(at).copy().dump() + "\n";
    }
    import = import_table(column, TableKind::trace, scenario);
  } else {
    import =
        import_documents(read_length_list(list, choices.column), choices, for_real_model(scenario));
  }
  if (could_be_trace) {
    note_other_reading(import, choices);
  }
  return import;
}

// A table that may be a trace is one, as it has always been, unless the scenario has documents.
ImportedFile import_text(const Field& file, std::string_view whole, const LengthChoices& choices,
                         const Json& scenario) {
  const std::optional<std::string> column = printed_list_as_column(whole);
  const std::string_view text = column ? *column : whole;
  const TableKind kind = table_kind(text);
  const OfDocuments signs = column ? OfDocuments::probably : table_is_of_documents(text, kind);
  const bool suggests_documents =
      signs >= OfDocuments::probably ||
      (signs == OfDocuments::possibly && kind == TableKind::trace && states_documents(scenario));
  ImportedFile import;
  if (choices.kind ? choices.kind == FileKind::documents : suggests_documents) {
    import = import_documents(read_length_table(text, choices.column), choices,
                              for_real_model(scenario));
  } else if (choices.kind || kind == TableKind::phases || kind == TableKind::trace) {
    import = import_table(text, choices.kind ? TableKind::trace : kind, scenario);
  } else if (kind == TableKind::runs) {
    return {.kind = FileKind::runs, .scenario = for_real_model(scenario), .runs_table = whole};
  } else {
    fail_if_said(file, other_settings_file(trimmed(whole)));
    file.fail(
        "is not a config.json, a scenario, a recipe, a launch script, or a table with a column "
        "named seq or document_length");
  }
  if (import.kind != FileKind::phases &&
      (signs == OfDocuments::possibly || signs == OfDocuments::probably)) {
    note_other_reading(import, choices);
  }
  return import;
}

ImportedFile import_rows(const OpenedFile& file, const LengthChoices& choices,
                         const Json& scenario) {
  if (file.parsed || !file.file.is_text()) {
    return import_length_list(file.document(), choices, scenario);
  }
  if (is_length_lines(trimmed(file.text), choices.column)) {
    return import_documents(read_length_lines(file.text, choices.column), choices,
                            for_real_model(scenario));
  }
  return import_text(file.file, file.text, choices, scenario);
}

// A file of variables that a script sources has no flag that tells it.
void find_sourced_files(std::vector<OpenedFile>& files) {
  const bool has_script = std::ranges::count(files, Role::script, &OpenedFile::role) > 0;
  for (OpenedFile& file : files) {
    if (has_script && file.role == Role::table && file.text.contains('=') &&
        table_kind(file.text) == TableKind::none) {
      file.role = Role::script;
    }
  }
}

// What comes later speaks for the whole, unless a job has been read.
void add_import(ImportedFile& all, ImportedFile next) {
  all.kind = all.script && next.kind != FileKind::runs ? all.kind : next.kind;
  all.summary += (all.summary.empty() || next.summary.empty() ? "" : " ") + next.summary;
  all.scenario = std::move(next.scenario);
  all.warnings.insert(all.warnings.end(), next.warnings.begin(), next.warnings.end());
  all.script = next.script ? std::move(next.script) : std::move(all.script);
  all.runs_table = next.runs_table.empty() ? all.runs_table : next.runs_table;
  all.could_be = next.could_be ? next.could_be : all.could_be;
}

ImportedFile import_opened(std::vector<OpenedFile> files, const Field& request,
                           const Json& scenario) {
  find_sourced_files(files);
  Recipe recipe;
  for (const OpenedFile& file : files) {
    if (file.role == Role::script) {
      recipe.scripts.push_back({file.name ? file.name.text() : "", file.text});
    } else if (file.role == Role::settings) {
      recipe.documents.push_back(file.document());
    }
  }
  const bool has_job = !recipe.scripts.empty() || !recipe.documents.empty();
  ImportedFile all{.scenario = scenario};
  for (const Role role : {Role::scenario, Role::model}) {
    for (const OpenedFile& file : files) {
      if (file.role != role) {
        continue;
      }
      add_import(all, import_json(file.document(), all.scenario, file.name));
      if (has_job && role == Role::model) {
        recipe.model = scenario_in(all.scenario).job.model;
        all.summary.clear();
      }
    }
  }
  if (has_job) {
    add_import(all, import_job(std::move(recipe), request, for_real_model(all.scenario)));
  } else {
    refuse_supplied(request);
  }
  if (std::ranges::count(files, Role::table, &OpenedFile::role) == 0) {
    refuse_length_choices(request);
  }
  for (const OpenedFile& file : files) {
    if (file.role != Role::table) {
      continue;
    }
    const bool had_runs = !all.runs_table.empty();
    ImportedFile table = import_rows(file, LengthChoices(request), all.scenario);
    if (had_runs && table.kind == FileKind::runs) {
      file.file.fail("is a second table of runs; import it after the first");
    }
    add_import(all, std::move(table));
  }
  return all;
}

}  // namespace

Json without_members(const Field& object, std::string_view keys) {
  Json rest = Json::object();
  for (const std::string_view key : object.keys()) {
    if (!has_word(keys, key)) {
      rest.set(key, object[key].copy());
    }
  }
  return rest;
}

ImportedFile import_file(const Field& file, const Field& name, const Json& scenario) {
  const Json none;
  return import_opened({open_file(file, name)}, Field(none), scenario);
}

ImportedFile import_files(const Field& request, const Json& scenario) {
  const std::string_view length_key = LengthChoices(request).column;
  std::vector<OpenedFile> files;
  if (!request["files"]) {
    files.push_back(open_file(request["file"], request["name"], length_key));
  } else if (request["file"]) {
    request["files"].fail("cannot stand beside file");
  }
  for (const Field& entry : request["files"].items(max_files)) {
    entry.allow_only({"file", "name"});
    files.push_back(open_file(entry["file"], entry["name"], length_key));
  }
  if (files.empty()) {
    request["files"].fail("lists no file");
  }
  return import_opened(std::move(files), request, scenario);
}

}  // namespace shardshift
