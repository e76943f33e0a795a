#include "io/recipes/recipe.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/ascii.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "domain/model/model_presets.hpp"
#include "io/recipes/form.hpp"
#include "io/recipes/launch_script.hpp"
#include "io/recipes/megatron_layout.hpp"
#include "io/recipes/megatron_model.hpp"
#include "io/recipes/megatron_training.hpp"
#include "io/recipes/named_model.hpp"
#include "io/recipes/trainer_job.hpp"
#include "io/recipes/unmodelled_settings.hpp"

namespace shardshift {
namespace {

constexpr int largest_server_gpus = 8;
constexpr int assumed_seq = 2048;
constexpr double assumed_pretraining_tokens = 1e11;
constexpr double assumed_fine_tuning_tokens = 1e8;

void append_warnings(RecipeJob& job, std::vector<std::string> warnings) {
  for (std::string& warning : warnings) {
    job.warnings.push_back(std::move(warning));
  }
}

std::string_view noun_for(const Recipe& recipe) {
  return recipe.is_log ? "log" : recipe.documents.empty() ? "script" : "recipe";
}

std::vector<const Form*> forms_in(const Field& document) {
  Settings settings;
  settings.add_file(document);
  return forms_of(settings);
}

void refuse_several_jobs(const Recipe& recipe) {
  const auto jobs = std::ranges::count_if(recipe.documents, [](const Field& document) {
    return std::ranges::any_of(forms_in(document), &Form::is_whole_job);
  });
  if (jobs > 1) {
    throw InputError(
        "files", fill("{} of them are each a whole job; import one at a time", {grouped(jobs)}));
  }
}

void choose_model(const Recipe& recipe, Settings& fields, Dialect dialect,
                  const ModelShape& current, RecipeJob& job) {
  std::string name = model_name_in(fields);
  const ModelShape* preset = preset_named(name);
  std::optional<ImportedModel> defined;
  if (dialect == Dialect::megatron) {
    const Field tokenizer = fields["tokenizer-name"];
    const ModelShape* lender =
        preset == nullptr && tokenizer ? preset_named(tokenizer.text()) : preset;
    defined = read_megatron_model(fields, current, recipe.model ? &*recipe.model : lender);
    if (!defined && name.empty() && has_own_layers(fields)) {
      name = fields["spec"].name();
    }
  }
  if (recipe.model) {
    job.model = *recipe.model;
    const ModelShape* own = defined ? &defined->shape : preset;
    if (own != nullptr &&
        (own->hidden != job.model.hidden || own->layers() != job.model.layers())) {
      job.warnings.push_back(fill("The recipe is for another model, of {} layers and width {}.",
                                  {grouped(own->layers()), grouped(own->hidden)}));
    }
  } else if (defined) {
    job.model = std::move(defined->shape);
    append_warnings(job, std::move(defined->warnings));
  } else if (!name.empty() && lower_case(name) == lower_case(current.name)) {
    job.model = current;
  } else if (preset != nullptr) {
    job.model = *preset;
    if (find_model(name) == nullptr) {
      job.warnings.push_back(
          fill("{} is taken to have the shape of {}.", {in_quotes(name), preset->name}));
    }
  } else if (!name.empty() && !recipe.keeps_model) {
    throw InputError("model",
                     fill("{} is not among the presets. Import its config.json with the recipe",
                          {in_quotes(name)}));
  } else {
    job.model = current;
    job.assumed.emplace_back("model");
    job.warnings.push_back(
        fill("{}, so the scenario's is kept: {}.",
             {name.empty() ? fill("The {} does not define a whole model", {noun_for(recipe)})
                           : fill("The model {} is not known", {in_quotes(name)}),
              in_quotes(current.name)}));
  }
}

// `needed` is what the degrees call for, or 0, and `multiple` is the fewest that they allow.
int choose_gpus(const Recipe& recipe, const LaunchedGpus& launched, int needed, int multiple,
                const Cluster& current, RecipeJob& job) {
  const int node_gpus = std::min(current.gpus_per_node, largest_server_gpus);
  int gpus = recipe.gpus > 0 ? recipe.gpus : launched.gpus > 0 ? launched.gpus : needed;
  if (gpus == 0) {
    job.assumed.emplace_back("gpus");
    const bool keeps = recipe.keeps_gpus && current.gpus % multiple == 0;
    gpus = keeps ? current.gpus : std::lcm(node_gpus, std::min(multiple, limits::gpus));
    job.warnings.push_back(
        fill(keeps ? "The {} does not say how many GPUs it uses, so the scenario's {} are kept."
                   : "The {} does not say how many GPUs it uses, so {} are assumed.",
             {noun_for(recipe), grouped(gpus)}));
    if (keeps) {
      return gpus;
    }
  } else if (recipe.gpus == 0 && launched.nodes > 0 && launched.per_node == 0) {
    job.warnings.push_back(fill("Each node is assumed to have {} GPUs.", {grouped(node_gpus)}));
  }
  if (gpus > limits::gpus) {
    throw InputError("script",
                     fill("launches more than the limit of {} GPUs", {grouped(limits::gpus)}));
  }
  job.cluster.set("gpus", gpus);
  // In a rack-scale domain, the GPUs of one server are not the limit of the fast links.
  if (launched.nodes > 1 && launched.per_node > 0 && launched.per_node != current.gpus_per_node &&
      current.gpus_per_node <= largest_server_gpus) {
    job.cluster.set("gpus_per_node", launched.per_node);
  }
  return gpus;
}

void choose_seq(const Recipe& recipe, Settings& fields, std::string_view field, RecipeJob& job) {
  job.seq = fields.integer_or(field, 0, limits::seq);
  job.seq = recipe.seq > 0 ? recipe.seq : job.seq;
  if (job.seq == 0) {
    job.assumed.emplace_back("seq");
    const bool names_model = !model_name_in(fields).empty();
    job.seq = names_model ? assumed_seq : 0;
    job.warnings.push_back(
        names_model ? fill("The recipe gives no length, so {} is assumed.", {grouped(assumed_seq)})
                    : fill("The {} gives no {}, so the scenario's phases and batch are kept.",
                           {noun_for(recipe), field == "seq" ? "length" : "--seq-length"}));
  } else if (fields.is("packed", "false")) {
    job.warnings.push_back(
        fill("The samples are not packed, and each is counted at the longest length, {}. With "
             "shorter ones, a step takes less time and memory.",
             {grouped(job.seq)}));
  }
}

void settle_workload(Dialect dialect, bool fine_tunes, RecipeJob& job) {
  const Count batch_tokens = Count{job.global_batch} * std::max(job.seq, 1);
  if (batch_tokens > limits::batch_tokens) {
    throw InputError(
        dialect == Dialect::megatron ? "--global-batch-size" : "file",
        fill("makes a batch past the limit of {} tokens", {grouped(limits::batch_tokens)}));
  }
  if (job.seq == 0) {
    return;
  }
  if (batch_tokens > 0) {
    job.training.set("batch_tokens", batch_tokens);
  } else if (job.batch_counts_documents) {
    job.warnings.emplace_back(
        "--global-batch-size counts documents here, so the scenario's batch in tokens is kept.");
  } else {
    job.warnings.push_back(
        fill("The script gives no {}, so the scenario's batch is kept.",
             {dialect == Dialect::megatron ? "--global-batch-size" : "global batch"}));
  }
  job.tokens = std::min(job.tokens, limits::phase_tokens);
  if (job.tokens < 1) {
    job.tokens = fine_tunes ? assumed_fine_tuning_tokens : assumed_pretraining_tokens;
    job.warnings.push_back(fill("The {} does not say how long it trains, so {} tokens are assumed.",
                                {fine_tunes ? "recipe" : "script", fine_tunes ? "100M" : "100B"}));
  }
}

void fill_fields(const std::vector<const Form*>& forms, Settings& settings, Settings& fields,
                 RecipeJob& job) {
  for (const Form* form : forms) {
    apply_rows(*form, settings, fields);
  }
  // The later form is the more particular.
  for (const Form* form : std::views::reverse(forms)) {
    apply_defaults(form->defaults, fields);
  }
  const bool has_tool = std::ranges::any_of(forms, &Form::is_whole_job);
  for (const Form* form : forms) {
    // A tool's own FSDP keys are Accelerate's, but come from no file of Accelerate's.
    const bool is_implied = form == &trainer_form || (form == &accelerate_form &&
                                                      settings.find("distributed_type") == nullptr);
    if (!has_tool || !is_implied) {
      job.forms.push_back(form->label);
    }
  }
}

void list_unresolved(const shell::Script& script, const Settings& settings, RecipeJob& job) {
  job.unresolved = script.variables.unresolved();
  for (const Settings::Setting& setting : settings.all()) {
    if (setting.valued && !setting.variable.empty() &&
        std::ranges::count(job.unresolved, setting.variable) == 0) {
      job.unresolved.push_back(setting.variable);
    }
  }
}

}  // namespace

bool is_recipe(const Field& document) { return !forms_in(document).empty(); }

RecipeJob read_recipe(const Recipe& recipe, const Scenario& current) {
  refuse_several_jobs(recipe);
  RecipeJob job;
  shell::Script script = read_scripts(recipe, job);
  Settings settings;
  for (const Field& document : recipe.documents) {
    settings.add_file(document);
  }
  settings.interpolate(script.variables);
  add_launch_flags(script, settings, job);
  const std::vector<const Form*> forms = forms_of(settings);
  const Field named_file = settings["named_file"];
  const bool lacks_file = named_file && recipe.documents.empty();
  if (lacks_file && !settings.has("tool.megatron-lm") &&
      settings.find("per_device_train_batch_size") == nullptr) {
    throw InputError("script", fill("keeps its settings in {}; import that file with it",
                                    {in_quotes(named_file.text())}));
  }
  if (forms.empty()) {
    throw InputError("script",
                     "gives Megatron no flags, nor any other trainer that is known; they may all "
                     "be in comments, or in branches that are not taken");
  }
  if (lacks_file) {
    job.missing_files.emplace_back(named_file.text());
  }

  const Dialect dialect = forms.front()->dialect;
  Settings trainer_fields;
  Settings& fields = dialect == Dialect::megatron ? settings : trainer_fields;
  fill_fields(forms, settings, fields, job);
  const Cluster& cluster = current.job.cluster;
  const int node_gpus = std::min(cluster.gpus_per_node, largest_server_gpus);
  const LaunchedGpus launched =
      launched_gpus(settings, script.variables, node_gpus, forms.front() != &megatron_form);
  choose_model(recipe, fields, dialect, current.job.model, job);
  if (dialect == Dialect::megatron) {
    Recipe sized = recipe;
    sized.keeps_gpus = recipe.keeps_gpus || forms.front() == &megatron_form;
    const int gpus = choose_gpus(sized, launched, 0, min_megatron_gpus(fields), cluster, job);
    choose_seq(recipe, fields, "seq-length", job);
    read_megatron_training(fields, job);
    job.layout = read_megatron_layout(fields, job.model, gpus, job.warnings);
  } else {
    const auto has_form = [&forms](const Form& form) {
      return std::ranges::count(forms, &form) > 0;
    };
    // Only a script's own code may offload activations, so a config of sharding leaves that be.
    if (current.job.training.offload.activations && model_name_in(fields).empty()) {
      apply_defaults("offload_activations=true", fields);
    }
    settle_trainer_fields(fields, has_form(deepspeed_form), has_form(accelerate_form), job);
    const int gpus = choose_gpus(recipe, launched, gpus_of_fields(fields),
                                 min_gpus_of_fields(fields), cluster, job);
    choose_seq(recipe, fields, "seq", job);
    read_trainer_job(fields, gpus, launched.per_node > 0 ? launched.per_node : node_gpus, job);
  }
  settle_workload(dialect, fields.is("packed", "false") || !model_name_in(fields).empty(), job);
  append_warnings(job, settings.warnings());
  append_warnings(job, unmodelled_settings(settings));
  list_unresolved(script, settings, job);
  job.ignored = settings.ignored();
  return job;
}

}  // namespace shardshift
