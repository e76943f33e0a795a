#include "io/recipes/megatron_training.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"
#include "io/recipes/megatron_patterns.hpp"
#include "io/recipes/trainer_job.hpp"

namespace shardshift {
namespace {

// It asks for every one, so that none is reported as ignored.
bool has_any(Settings& flags, std::string_view names) {
  return std::ranges::count_if(split(names, ' '),
                               [&flags](std::string_view name) { return flags.has(name); }) > 0;
}

void read_megatron_precision(Settings& flags, RecipeJob& job) {
  const bool fp16 = flags.has("fp16");
  if (!flags.has("bf16") && !fp16) {
    job.warnings.emplace_back(
        "The script has neither --bf16 nor --fp16. BF16 is assumed, since FP32 training is not "
        "modelled.");
  }
  const bool fp8 = flags.has("fp8-format");
  job.training.set("precision", flags.has("fp4-format") ? "fp4"
                                : fp8                   ? "fp8"
                                : fp16                  ? "fp16"
                                                        : "bf16");
  if (const Field recipe = flags["fp8-recipe"]; fp8) {
    const bool is_known = recipe && std::ranges::count(fp8_recipe_names, recipe.text()) > 0;
    job.training.set("fp8_recipe", is_known ? recipe.text() : "delayed")
        .set("fp8_attention", has_any(flags, "fp8-dot-product-attention fp8-multi-head-attention"));
    if (recipe && !is_known) {
      job.warnings.push_back(
          fill("{} {} is taken as delayed scaling.", {recipe.path(), in_quotes(recipe.text())}));
    }
  }
  // Left alone, FP16 and Megatron-FSDP keep gradients in 16 bits.
  const bool fsdp_in_16_bits =
      flags.has("use-megatron-fsdp") && !flags.is("megatron-fsdp-main-grads-dtype", "fp32");
  const bool in_fp32 = flags.has("accumulate-allreduce-grads-in-fp32");
  job.training.set("grad_reduce",
                   flags.has("grad-reduce-in-bf16") || fsdp_in_16_bits || (fp16 && !in_fp32)
                       ? "bf16"
                       : "default");
}

std::string_view read_megatron_optimizer(Settings& flags, RecipeJob& job) {
  const Field name = flags["optimizer"];
  if (name && name.text().contains("muon")) {
    return "muon";
  }
  if (name && !name.text().contains("adam")) {
    job.warnings.push_back(fill("{} {} is not modelled: AdamW's state is counted.",
                                {name.path(), in_quotes(name.text())}));
  }
  const Field moments = flags["exp-avg-sq-dtype"];
  const bool first_too = flags["exp-avg-dtype"] && !flags.is("exp-avg-dtype", "fp32");
  if (!flags.has("use-precision-aware-optimizer") || !moments || !first_too) {
    return "adamw";
  }
  return moments.text() == "fp8"    ? "adamw-8bit"
         : moments.text() == "fp32" ? "adamw"
                                    : "adamw-bf16-moments";
}

std::string_view read_cuda_graphs(Settings& flags) {
  const Field kind = flags["cuda-graph-impl"];
  const bool whole_scope =
      std::ranges::count(flags.list("cuda-graph-scope"), "full_iteration") +
          std::ranges::count(flags.list("cuda-graph-modules"), "full_iteration") >
      0;
  if (!has_any(flags, "cuda-graph-impl enable-cuda-graph external-cuda-graph")) {
    return "none";
  }
  return whole_scope || (kind && kind.text() == "full_iteration") ? "full" : "layer";
}

void read_megatron_offload(Settings& flags, RecipeJob& job) {
  Json offload = Json::array();
  const Field layers = flags["cpu-offloading-num-layers"];
  const Field fraction = flags["activation-offload-fraction"];
  const int offloaded = layers ? layers.integer(0, limits::layers) : 0;
  if (flags.has("fine-grained-activation-offloading")) {
    offload.push("activations");
    job.training.set("offload_share", fraction ? fraction.number(0, 1) : 1);
    constexpr std::size_t modules_of_a_layer = 7;
    if (flags.list("offload-modules").size() < modules_of_a_layer) {
      job.warnings.emplace_back(
          "--offload-modules names only some modules, and all are counted as offloaded. Lower "
          "training.offload_share to match.");
    }
  } else if (offloaded > 0) {
    offload.push("activations");
    // The last layer is never offloaded.
    const int count = job.model.layers();
    job.training.set("offload_share",
                     offloaded + 1 >= count ? 1.0 : static_cast<double>(offloaded) / count);
  }
  if (flags.has("optimizer-cpu-offload")) {
    offload.push("optimizer");
  }
  job.training.set("offload", std::move(offload));
}

int read_mtp_layers(Settings& flags) {
  constexpr int max_mtp_layers = 16;
  if (const Field stated = flags["mtp-num-layers"]; stated && flags.has("mtp-num-layers")) {
    return stated.integer(0, max_mtp_layers);
  }
  const Field pattern = hybrid_pattern_in(flags);
  return pattern ? static_cast<int>(std::ranges::count(pattern.text(), '/')) : 0;
}

double number_in_word(std::string_view word, const std::string& flag, double max) {
  return Field(Json(word), flag).number(0, max);
}

void set_ramp(RecipeJob& job, double first_batch, double ramp_tokens, double stages) {
  if (first_batch >= 1 && first_batch < job.global_batch && ramp_tokens > 0 && job.tokens > 0) {
    constexpr double min_share = 1e-9;
    job.batch_ramp = Json::object(
        {{"from_tokens", static_cast<Count>(first_batch) * job.seq},
         {"share", std::clamp(ramp_tokens / job.tokens, min_share, 1.0)},
         {"stages", static_cast<int>(std::clamp<double>(stages, 1, limits::ramp_stages))}});
  }
}

void read_megatron_batch(Settings& flags, RecipeJob& job) {
  // "0:768 250B:1536" is the batch from each number of tokens on.
  const shell::Words schedule = flags.list("step-batch-size-schedule");
  const auto scheduled = [](const std::string& entry, bool batch) {
    const std::vector<std::string_view> sides = split(entry, ':');
    return number_in_word(batch ? sides.back() : sides.front(), "--step-batch-size-schedule",
                          batch ? limits::batch_tokens : limits::phase_tokens);
  };
  job.global_batch = schedule.empty()
                         ? flags.integer_or("global-batch-size", 0, limits::batch_tokens)
                         : static_cast<int>(scheduled(schedule.back(), true));
  const auto amount = [&flags](std::string_view name) {
    return flags[name] ? flags[name].number(0, limits::phase_tokens) : 0;
  };
  const double samples =
      std::max(amount("train-samples"), amount("train-iters") * job.global_batch);
  job.tokens = flags["train-tokens"] ? amount("train-tokens") : samples * job.seq;
  if (schedule.size() > 1) {
    set_ramp(job, scheduled(schedule.front(), true), scheduled(schedule.back(), false),
             static_cast<double>(schedule.size() - 1));
    job.warnings.emplace_back(
        "--step-batch-size-schedule is taken as a ramp in equal stages, up to its last batch.");
  }
  // The first batch, its increment, and the samples that the ramp takes.
  if (const shell::Words ramp = flags.list("rampup-batch-size"); ramp.size() >= 3) {
    const auto part = [&ramp](std::size_t index) {
      return number_in_word(ramp[index], "--rampup-batch-size", limits::phase_tokens);
    };
    set_ramp(job, part(0), part(2) * job.seq,
             (job.global_batch - part(0)) / std::max(part(1), 1.0));
  }
}

// The dev branch's schedulers take documents as their samples, so the batch says nothing of tokens.
void read_megatron_packing(Settings& flags, RecipeJob& job) {
  const bool dynamic = flags.has("dynamic-context-parallel") ||
                       flags.is("sequence-packing-scheduler", "default_dynamic_cp");
  const bool packed = has_any(flags, "sequence-packing-scheduler use-varlen-dataset");
  if (dynamic || packed) {
    job.packing = dynamic ? Packing::dynamic : Packing::packed;
    job.batch_counts_documents = true;
    job.steps = job.tokens / std::max(1.0 * job.global_batch * job.seq, 1.0);
    job.global_batch = 0;
    job.batch_ramp.reset();
  } else if (flags.has("hybrid-context-parallel")) {
    job.packing = Packing::hybrid;
  } else {
    return;
  }
  job.tokens_per_rank = flags.integer_or("max-seqlen-per-dp-cp-rank", 0, limits::batch_tokens);
}

}  // namespace

void read_megatron_training(Settings& flags, RecipeJob& job) {
  job.training.set("framework", "megatron");
  if (flags.has("deepspeed")) {
    job.warnings.emplace_back(
        "Megatron-DeepSpeed is counted as today's Megatron, and its DeepSpeed config is not read.");
  }
  read_megatron_precision(flags, job);
  const bool overlap = has_any(flags, "overlap-grad-reduce overlap-param-gather tp-comm-overlap");
  if (!overlap) {
    job.warnings.emplace_back(
        "The script does not overlap communication with compute, so the scenario does not. Turn "
        "overlap on to see what it would gain.");
  }
  const bool unfused =
      flags.is("attention-backend", "unfused") || flags.is("attention-backend", "local");
  const Field capacity = flags["moe-expert-capacity-factor"];
  constexpr double max_capacity = 16;
  job.training.set("overlap", overlap)
      .set("flash_attention", flags.has("use-flash-attn") || !unfused)
      .set("optimizer", read_megatron_optimizer(flags, job))
      .set("cuda_graphs", read_cuda_graphs(flags))
      .set("mtp_layers", read_mtp_layers(flags))
      .set("capacity_factor", capacity && flags.has("moe-expert-capacity-factor")
                                  ? capacity.number(0, max_capacity)
                                  : 0)
      .set("method", "full");
  read_method(flags, job);
  read_megatron_offload(flags, job);
  read_megatron_batch(flags, job);
  read_megatron_packing(flags, job);
  job.masks_documents =
      has_any(flags, "reset-attention-mask dataloader-inter-document-masking packing");
}

}  // namespace shardshift
