#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "io/recipes/settings.hpp"

// A form is one tool's way to write a job down: a table from its keys to fields.
namespace shardshift {

struct KeyRow {
  std::string_view keys;  // with spaces between; the last that is given wins
  std::string_view field;
  // Rules such as "on=full off=none", of which the first that matches gives the field's value.
  // Before the = stand `on`, `off`, `*`, a value in lower case or ~ and a part of one, with |
  // between them. After it, $ is the value itself, ! refuses it, and nothing leaves the field
  // alone. With no rules, the value is copied.
  std::string_view rules = {};
};

// What a form's fields are: Megatron's flags, or those that trainer_job.hpp lists.
enum class Dialect : std::uint8_t { megatron, trainer };

struct Form {
  std::string_view label;
  Dialect dialect = Dialect::trainer;
  bool is_whole_job = true;   // two such forms do not make one job
  bool takes_configs = true;  // the Trainer's keys, and Accelerate's and DeepSpeed's files
  std::string_view signs;     // keys, any of which tells the form; "a+b" needs both
  std::string_view defaults;  // "field=value", with spaces between
  std::span<const KeyRow> rows;
  std::string_view same_keys = {};  // under any path, these are fields of their own names
};

// Rows and defaults are from each tool's source, at the versions in docs/reference/recipes.md.
extern const Form swift_megatron_form;
extern const Form nemo_form;
extern const Form megatron_form;
extern const Form swift_form;
extern const Form axolotl_form;
extern const Form llama_factory_form;
extern const Form trl_form;
extern const Form automodel_form;
extern const Form torchtitan_toml_form;
extern const Form torchtitan_flags_form;
extern const Form trainer_form;
extern const Form accelerate_form;
extern const Form deepspeed_form;

// In the order in which they apply. Empty where the settings are no recipe.
std::vector<const Form*> forms_of(const Settings& settings);

// `fields` may be `settings` itself.
void apply_rows(const Form& form, Settings& settings, Settings& fields);
// Sets those fields that have no value yet.
void apply_defaults(std::string_view defaults, Settings& fields);

}  // namespace shardshift
