#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/field.hpp"

namespace shardshift {

enum class FileKind : std::uint8_t {
  config,
  shape,
  script,
  phases,
  trace,
  runs,
  scenario,
  recipe,
  documents
};
inline constexpr std::array<std::string_view, 9> file_kind_names{
    "config", "shape", "script", "phases", "trace", "runs", "scenario", "recipe", "documents"};

struct ScriptReport {
  Json layout;  // it lacks any axis whose value is unresolved
  std::vector<std::string> unresolved;
  std::vector<std::string> ignored;
  std::vector<std::string_view> forms;
  std::vector<std::string_view> assumed;  // of "model", "gpus", "seq" and "accelerator"
  std::vector<std::string> missing_files;
};

// A scenario as a file changes it. What needs a cost model is left to the caller: to score a
// script's layout, and to calibrate on a table of runs.
struct ImportedFile {
  FileKind kind = FileKind::scenario;
  std::string summary;
  Json scenario;
  std::vector<std::string> warnings;
  std::optional<ScriptReport> script;
  std::string_view runs_table;       // a part of the file's text
  std::optional<FileKind> could_be;  // lengths that may be a trace's or documents': the other one
};

// Tells the kind of `file`, which is text or a JSON object, from its content. `name` may name a
// config's model.
ImportedFile import_file(const Field& file, const Field& name, const Json& scenario);

// The same for a request's `files`, of which recipes, scripts and a config make one job. It reads
// what the request supplies too: `variables`, `arguments`, `model`, `keep_model`, `gpus`,
// `accelerator` and `seq`; and for a file of lengths, `lengths_as`, `column` and `phase`.
ImportedFile import_files(const Field& request, const Json& scenario);

// An object, which may be absent, without the members in `keys`, which have spaces between them.
Json without_members(const Field& object, std::string_view keys);

}  // namespace shardshift
