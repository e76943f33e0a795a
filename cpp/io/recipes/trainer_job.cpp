#include "io/recipes/trainer_job.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/recipes/form.hpp"
#include "io/recipes/named_model.hpp"
#include "io/recipes/trainer/sizes.hpp"

namespace shardshift {
namespace {

using trainer::size_of;

void set_field(Settings& fields, std::string_view field, std::string_view value) {
  fields.derive(field, std::string(field), {std::string(value)});
}

// ms-swift's own configs have these names, and people's files mostly follow them.
void read_deepspeed_name(const std::string& path, Settings& fields, RecipeJob& job) {
  const std::string name = path.substr(path.rfind('/') + 1);
  std::string bare = lower_case(name);
  std::erase_if(bare, [](char letter) { return letter == '_' || letter == '-'; });
  for (const std::string_view stage : {"0", "1", "2", "3"}) {
    for (const std::string_view start : {"zero", "stage", "z"}) {
      if (bare.contains(fill("{}{}", {start, stage}))) {
        set_field(fields, "zero", stage);
      }
    }
  }
  if (bare.contains("offload")) {
    set_field(fields, "offload_optimizer", bare.contains("offloadparams") ? "false" : "true");
    set_field(fields, "offload_weights", fields.is("zero", "3") ? "true" : "false");
  }
  if (!fields["zero"]) {
    set_field(fields, "zero", shell::unknown);
  }
  if (name.contains('.') || !fields["zero"]) {
    job.missing_files.push_back(name);
    job.warnings.push_back(
        fields["zero"]
            ? fill("The DeepSpeed config {} is not here. From its name, it is taken as ZeRO {}{}.",
                   {in_quotes(name), fields["zero"].text(),
                    bare.contains("offload") ? " with offload" : ""})
            : fill("The DeepSpeed config {} is not here, so the best ZeRO stage is assumed.",
                   {in_quotes(name)}));
  }
}

// Some tools combine what only another framework's rules allow.
void settle_framework(Settings& fields) {
  apply_defaults("framework=fsdp", fields);
  if (fields.is("framework", "fsdp")) {
    const bool ulysses = size_of(fields, "cp") > 1 && fields.is("cp_comm", "a2a");
    if (ulysses || size_of(fields, "ep") > 1) {
      set_field(fields, "framework", ulysses ? "deepspeed" : "torchtitan");
      set_field(fields, "own_stack", "true");
    }
  }
  if (fields.is("framework", "torchtitan")) {
    // A pipeline keeps its weights gathered between micro-batches.
    apply_defaults(size_of(fields, "pp") > 1 ? "zero=2" : "zero=3", fields);
    apply_defaults("sequence_parallel=true", fields);
  }
  apply_defaults(fields.is("framework", "deepspeed") ? "cp_comm=a2a" : "cp_comm=ring", fields);
  apply_defaults(size_of(fields, "shards") > 1 ? "zero=3" : "zero=0", fields);
}

void read_trainer_optimizer(Settings& fields, RecipeJob& job) {
  if (fields.is("optimizer", "other")) {
    job.warnings.push_back(
        fill("{} names an optimizer that is not modelled: AdamW's state is counted.",
             {fields["optimizer"].path()}));
    set_field(fields, "optimizer", "adamw");
  }
  // FSDP and DeepSpeed keep master weights. Plain PyTorch keeps its state as the weights are.
  const bool unsharded = fields.is("framework", "fsdp") && fields.is("zero", "0");
  if (unsharded && fields.is("optimizer", "adamw") && fields.has("weights_in_16_bits") &&
      fields.is("method", "full")) {
    set_field(fields, "optimizer", "adamw-bf16");
  }
}

void read_trainer_training(Settings& fields, RecipeJob& job) {
  read_method(fields, job);
  read_trainer_optimizer(fields, job);
  for (const std::string_view name :
       split("framework precision fp8_recipe grad_reduce optimizer", ' ')) {
    if (const Field value = fields[name]) {
      job.training.set(name, lower_case(value.text()));
    }
  }
  for (const std::string_view name : split("overlap flash_attention fused_loss own_stack", ' ')) {
    if (fields[name]) {
      job.training.set(name, fields.has(name));
    }
  }
  // FSDP steps the optimizer where the weights are.
  const bool weights = fields.has("offload_weights") && !fields.is("zero", "0");
  Json offload = Json::array();
  if (fields.has("offload_activations")) {
    offload.push("activations");
  }
  if (fields.has("offload_optimizer") || (weights && !fields.is("framework", "deepspeed"))) {
    offload.push("optimizer");
  }
  if (weights && fields.is("zero", "3")) {
    offload.push("weights");
  }
  job.training.set("offload", std::move(offload));
  if (fields.is("compiled", "false")) {
    job.warnings.emplace_back(
        "The job is not compiled, and the figures are for torch.compile, which is faster.");
  }
}

}  // namespace

void settle_trainer_fields(Settings& fields, bool has_deepspeed_config, bool has_fsdp_config,
                           RecipeJob& job) {
  if (fields.has("deepspeed_file")) {
    set_field(fields, "framework", "deepspeed");
    if (!has_deepspeed_config) {
      const Field file = fields["deepspeed_file"];
      read_deepspeed_name(file ? file.name() : "*", fields, job);
    }
  }
  if (const Field file = fields["fsdp_file"]; file && !has_fsdp_config) {
    job.missing_files.push_back(file.name());
  }
  for (const std::string_view name : {"zero", "precision", "fused_loss"}) {
    if (const Field fallback = fields[fill("{}_by_default", {name})];
        fallback && !fields.has(name)) {
      set_field(fields, name, fallback.text());
    }
  }
  settle_framework(fields);
  // A recipe that names its model is a whole job, and takes nothing from the scenario's.
  if (!model_name_in(fields).empty()) {
    if (!fields["precision"] && !fields.is("framework", "torchtitan")) {
      job.warnings.emplace_back(
          "The recipe asks for neither BF16 nor FP16. BF16 is assumed, since FP32 training is not "
          "modelled.");
    }
    if (const Field rank = fields["lora_rank"]; rank && !fields["method"]) {
      job.warnings.push_back(
          fill("{} is given, but nothing turns LoRA on, so every weight is counted as trained.",
               {rank.path()}));
    }
    apply_defaults(
        "method=full precision=bf16 optimizer=adamw grad_reduce=default overlap=true "
        "flash_attention=true fused_loss=false own_stack=false packed=false",
        fields);
    job.training.set("mtp_layers", 0).set("cuda_graphs", "none");
  }
  if (const Field config = fields["registered_config"]) {
    job.warnings.push_back(
        fill("The config {} is Python, which is not read. Only its model and the flags are.",
             {in_quotes(config.text())}));
  }
}

void read_method(Settings& fields, RecipeJob& job) {
  if (!fields.is("method", "lora")) {
    if (fields["method"]) {
      job.training.set("method", "full");
    }
    return;
  }
  const bool four_bits = fields.has("four_bits") || names_four_bit_weights(model_name_in(fields));
  const std::string modules = lower_case(shell::with_spaces(fields.list("lora_modules")));
  const auto names = [&modules](std::string_view parts) {
    return std::ranges::any_of(
        split(parts, ' '), [&modules](std::string_view part) { return modules.contains(part); });
  };
  const bool every = names("all *_proj *proj");
  const bool mlp = every || names("gate up down mlp fc");
  const bool attention =
      every || (names("k_proj qkv k| |k") && names("o_proj linear_proj dense |o"));
  if (!attention) {
    job.warnings.push_back(
        fill("The adapters are on only some matrices, and are counted on {}.",
             {mlp ? "every linear layer" : "all four of attention's projections"}));
  }
  job.training.set("method", four_bits ? "qlora" : "lora")
      .set("lora_rank", fields.integer_or("lora_rank", Training{}.lora_rank, limits::head_dim))
      .set("lora_targets", fill("{}{}", {mlp ? "all" : "attention",
                                         fields.has("lora_embeddings") ? " embeddings" : ""}));
}

void read_trainer_job(Settings& fields, int gpus, int gpus_per_node, RecipeJob& job) {
  read_trainer_layout(fields, gpus, gpus_per_node, job);
  read_trainer_training(fields, job);
  // Whether torchtitan masks is up to its model, and a config of sharding alone cannot tell.
  job.may_mask_documents = true;
  job.masks_documents = fields.has("packed") && !fields.is("framework", "torchtitan");
  if (const Field steps = fields["steps"]) {
    job.tokens = steps.number(0, limits::phase_tokens) * job.global_batch * job.seq;
  }
}

}  // namespace shardshift
