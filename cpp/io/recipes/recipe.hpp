#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "domain/scenario.hpp"
#include "io/field.hpp"
#include "io/shell/variables.hpp"

namespace shardshift {

struct ScriptFile {
  std::string_view name;
  std::string_view text;
};

// The files that together launch one job, and what the user adds to them.
struct Recipe {
  std::vector<ScriptFile> scripts;
  std::vector<Field> documents;  // YAML, TOML or JSON, parsed
  std::vector<std::pair<std::string, std::string>> variables;
  shell::Words arguments;  // of the script
  std::optional<ModelShape> model;
  bool keeps_model = false;  // the scenario's stands in for one that is named but not known
  bool keeps_gpus = true;    // the scenario's stand in for those not stated; else one node does
  int gpus = 0;              // 0: not supplied
  int seq = 0;               // likewise
  bool is_log = false;       // its one document holds the arguments that a log states
  bool names_accelerator = false;  // which is the scenario's, or has been supplied
};

// The job that a recipe launches. What the recipe does not say is the current scenario's.
struct RecipeJob {
  ModelShape model;
  Json cluster = Json::object();   // the members that the recipe sets
  Json training = Json::object();  // likewise
  Json layout = Json::object();    // without the global batch, and any axis that is unresolved
  int seq = 0;                     // 0: not given
  double tokens = 0;
  int global_batch = 0;  // 0: not given
  std::vector<std::string> unresolved;
  std::vector<std::string> ignored;
  std::vector<std::string> warnings;
  std::vector<std::string_view> forms;    // the tools whose files were read
  std::vector<std::string_view> assumed;  // of "model", "gpus" and "seq"
  std::vector<std::string> missing_files;
  std::optional<Json> batch_ramp;
  bool masks_documents = false;
  bool may_mask_documents = false;      // its files would not say so
  std::optional<Packing> packing;       // where a flag names a scheduler of documents
  int tokens_per_rank = 0;              // of that scheduler; 0: not given
  bool batch_counts_documents = false;  // then `global_batch` is 0, and `steps` gives the length
  double steps = 0;
};

// Whether text has a flag or a command that starts a training job.
bool mentions_launch(std::string_view text);
// Whether a parsed file is in one of the forms.
bool is_recipe(const Field& document);

// It runs nothing. A model that is named but not known is bad input in "model".
RecipeJob read_recipe(const Recipe& recipe, const Scenario& current);

}  // namespace shardshift
