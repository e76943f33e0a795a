#include "io/import/imported_job.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/scenario/documents_json.hpp"
#include "io/scenario/model_json.hpp"
#include "io/scenario/scenario_json.hpp"

namespace shardshift {
namespace {

std::string supplied_text(const Field& value) {
  return value.is_number() ? value.copy().dump() : std::string(value.text());
}

void read_supplied(const Field& request, Recipe& recipe) {
  const Field variables = request["variables"];
  for (std::string_view name : variables.keys()) {
    const std::string value = supplied_text(variables[name]);
    take_prefix(name, "$");
    recipe.variables.emplace_back(name, value);
  }
  for (const Field& argument : request["arguments"].items(limits::script_flags)) {
    recipe.arguments.push_back(supplied_text(argument));
  }
  if (request["model"]) {
    recipe.model = read_model(request["model"]);
  }
  request["keep_model"].read(recipe.keeps_model);
  request["gpus"].read(recipe.gpus, 1, limits::gpus);
  request["seq"].read(recipe.seq, 1, limits::seq);
}

// The workload whose documents the job takes: that of the phase with the job's length, or for a job
// that names a packing, of any phase that has documents.
const Workload* known_documents(const RecipeJob& job, const Scenario& current) {
  const Workload* found = nullptr;
  for (const Phase& known : current.phases) {
    if (known.workload.documents != nullptr &&
        (known.workload.seq == job.seq || known.stated_seq == job.seq)) {
      return &known.workload;
    }
    found = known.workload.documents != nullptr && job.packing ? &known.workload : found;
  }
  return found;
}

// A layout states a rank's tokens as its micro-batch of sequences, over cp.
void add_packing(Json& phase, RecipeJob& job, const Workload* known, const Scenario& current) {
  const Count batch_tokens =
      known != nullptr ? known->batch_tokens : current.job.training.batch_tokens;
  if (job.batch_counts_documents) {
    job.training.set("batch_tokens", batch_tokens);
    if (job.steps >= 1) {
      phase.set("tokens",
                std::min(job.steps * static_cast<double>(batch_tokens), limits::phase_tokens));
    }
  }
  const std::string_view name = packing_names[std::to_underlying(*job.packing)];
  if (known == nullptr) {
    job.warnings.push_back(
        fill("The script packs documents of mixed length, and does not say how long they are, so "
             "whole sequences are counted. Give the phase documents, and a packing of {}.",
             {name}));
    return;
  }
  phase.set("documents", to_json(*known->documents)).set("packing", name);
  int cp = 1;
  Field(job.layout)["cp"].read(cp, 1, limits::gpus);
  if (const Count group_tokens = Count{job.tokens_per_rank} * cp; group_tokens > 0) {
    const Count sequences = std::clamp<Count>((group_tokens + job.seq / 2) / job.seq, 1, 256);
    job.layout.set("micro_batch", sequences);
    if (const Count taken = (sequences * job.seq + cp - 1) / cp; taken != job.tokens_per_rank) {
      job.warnings.push_back(
          fill("--max-seqlen-per-dp-cp-rank is taken as {}, a whole number of "
               "sequences over cp.",
               {grouped(taken)}));
    }
  }
}

Json job_phase(RecipeJob& job, const Scenario& current) {
  Json phase = Json::object({{"seq", job.seq}, {"tokens", job.tokens}});
  const Workload* mixed = known_documents(job, current);
  if (job.packing) {
    add_packing(phase, job, mixed, current);
    return phase;
  }
  if (mixed != nullptr && (job.masks_documents || job.may_mask_documents)) {
    return phase.set("documents", to_json(*mixed->documents));
  }
  if (mixed != nullptr) {
    job.warnings.emplace_back(
        "The job does not mask documents from each other, so the scenario's documents are left "
        "out.");
  }
  if (!job.masks_documents && !job.may_mask_documents) {
    return phase;
  }
  // Only the scenario can know how long the documents are.
  for (const Phase& known : current.phases) {
    if (known.workload.seq == job.seq && known.workload.document_length > 0) {
      return phase.set("document_length", known.workload.document_length);
    }
  }
  if (job.masks_documents) {
    job.warnings.emplace_back(
        "Documents are masked from each other, and attention is counted over whole sequences. Give "
        "the phase a document_length to see the true, shorter step.");
  }
  return phase;
}

Json job_scenario(RecipeJob& job, const Field& before, const Scenario& current) {
  Json scenario = without_members(before, job.seq > 0 ? "baseline workload" : "baseline");
  if (job.model != current.job.model) {
    scenario.set("model", to_json(job.model));
  }
  scenario.set("cluster", without_members(before["cluster"], "").merge(job.cluster));
  Json phase = job.seq > 0 ? job_phase(job, current) : Json();
  scenario.set("training", without_members(before["training"], "").merge(job.training));
  if (job.seq > 0) {
    scenario.set("phases", Json::array().push(std::move(phase)));
  }
  if (job.batch_ramp && job.seq > 0) {
    scenario.set("workload", Json::object({{"batch_ramp", *job.batch_ramp}}));
  }
  return scenario;
}

std::string job_summary(const RecipeJob& job, const Scenario& scenario) {
  const Training& training = scenario.job.training;
  const Workload& workload = scenario.phases.front().workload;
  const std::string adapters =
      training.trains_adapters()
          ? fill(" {} adapters of rank {}",
                 {training.method == Method::qlora ? "QLoRA" : "LoRA", grouped(training.lora_rank)})
          : "";
  return fill("{} It trains{} on {}, at a length of {} and a batch of {} tokens.",
              {model_summary(job.model), adapters, counted(workload.gpus, "GPU"),
               grouped(workload.seq), grouped(workload.batch_tokens)});
}

}  // namespace

std::string model_summary(const ModelShape& model) {
  const std::string active =
      model.has_experts() ? fill(", {} of them active", {grouped(active_params(model))}) : "";
  return fill("{} has {} layers and {} parameters{}.",
              {model.name.empty() ? "The model" : model.name, grouped(model.layers()),
               grouped(total_params(model)), active});
}

void refuse_supplied(const Field& request) {
  for (const std::string_view key : split("variables arguments model gpus accelerator seq", ' ')) {
    if (request[key]) {
      request[key].fail("is for a recipe or a script, and none is among the files");
    }
  }
}

ImportedFile import_job(Recipe recipe, const Field& request, const Json& scenario) {
  read_supplied(request, recipe);
  Json base = scenario;
  const Field accelerator = request["accelerator"];
  if (accelerator) {
    // The scenario's links and memory were those of another GPU.
    Json cluster = Json::object({{"accelerator", accelerator.copy()}});
    if (const Field gpus = Field(scenario)["cluster"]["gpus"]) {
      cluster.set("gpus", gpus.copy());
    }
    base.set("cluster", std::move(cluster));
  }
  const Field before(base);
  recipe.keeps_gpus = static_cast<bool>(before["cluster"]["gpus"]);
  const Scenario current = scenario_in(base);
  RecipeJob job = read_recipe(recipe, current);
  ImportedFile import{.kind = recipe.documents.empty() ? FileKind::script : FileKind::recipe,
                      .scenario = job_scenario(job, before, current)};
  const Scenario after = scenario_in(import.scenario);
  import.summary = job_summary(job, after);
  import.warnings = std::move(job.warnings);
  if (!accelerator && !recipe.names_accelerator) {
    job.assumed.emplace_back("accelerator");
    import.warnings.push_back(
        fill("A {} does not name its hardware, so the scenario's is kept: {} with {} Gbit/s to "
             "each GPU.",
             {recipe.is_log ? "log" : file_kind_names[std::to_underlying(import.kind)],
              after.job.cluster.accelerator.label,
              rounded(after.job.cluster.inter_node_bandwidth / gbit_per_s(1))}));
  }
  if (job.global_batch > 0) {
    job.layout.set("global_batch", job.global_batch);
  }
  import.script = {std::move(job.layout), std::move(job.unresolved), std::move(job.ignored),
                   std::move(job.forms),  std::move(job.assumed),    std::move(job.missing_files)};
  return import;
}

}  // namespace shardshift
