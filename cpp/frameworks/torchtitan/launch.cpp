#include "frameworks/launch.hpp"

#include <utility>

#include "base/text.hpp"
#include "frameworks/torchtitan/model_lines.hpp"
#include "frameworks/torchtitan/stage_flags.hpp"

namespace shardshift {
namespace torchtitan {
namespace {

// Each setting is written twice: as a flag, and as a line of the Python config that is to replace
// flags.
struct Settings {
  Launch launch;
  std::string python;
  std::string imports;
  std::vector<int> listed_chunks;  // where no other flag gives them

  void set_in_python(std::string_view field, std::string_view value) {
    python += fill("    config.{} = {}\n", {field, value});
  }
  void set(std::string_view field, Count value) {
    launch.add(fill("--{}", {field}), value);
    set_in_python(field, std::to_string(value));
  }
  void choose(std::string_view field, std::string_view word) {
    launch.add({fill("--{}", {field}), word});
    set_in_python(field, fill("\"{}\"", {word}));
  }
  void turn(std::string_view section, std::string_view field, bool on) {
    launch.add({fill("--{}.{}{}", {section, on ? "" : "no-", field})});
    set_in_python(fill("{}.{}", {section, field}), on ? "True" : "False");
  }
};

void set_degrees(Settings& settings, const Layout& layout) {
  // The cp ranks shard too, but torchtitan does not count them in this degree.
  const int shards = layout.shard_group / layout.cp;
  settings.set("parallelism.data_parallel_shard_degree", shards);
  settings.set("parallelism.data_parallel_replicate_degree", layout.dp / shards);
  settings.choose("parallelism.fsdp_reshard_after_forward", layout.zero == 3 ? "always" : "never");
  settings.set("parallelism.tensor_parallel_degree", layout.tp);
  if (layout.tp > 1) {
    settings.turn("parallelism", "enable_sequence_parallel", layout.sequence_parallel);
  }
  settings.set("parallelism.context_parallel_degree", layout.cp);
  settings.set("parallelism.expert_parallel_degree", layout.ep);
  settings.set("parallelism.pipeline_parallel_degree", layout.pp);
}

std::string module_lists(const std::vector<int>& chunks) {
  std::string lists = "[\n";
  int start = 0;
  for (const int& layers : chunks) {
    lists += fill("        {}[f\"layers.{i}\" for i in range({}, {})]{},\n",
                  {&layers == &chunks.front() ? "[\"tok_embeddings\"] + " : "",
                   std::to_string(start), std::to_string(start + layers),
                   &layers == &chunks.back() ? R"( + ["norm", "lm_head"])" : ""});
    start += layers;
  }
  return lists + "    ]";
}

// One word for each chunk, with commas between its modules. The parser takes any later flag with an
// underscore for one more chunk, so this flag comes last.
void add_module_flag(Launch& launch, const std::vector<int>& chunks) {
  launch.add({"--parallelism.module_fqns_per_model_part"});
  int layer = 0;
  for (const int& layers : chunks) {
    std::string modules = &layers == &chunks.front() ? ",tok_embeddings" : "";
    for (const int end = layer + layers; layer < end; ++layer) {
      modules += ",layers." + std::to_string(layer);
    }
    launch.add({modules.append(&layers == &chunks.back() ? ",norm,lm_head" : "").substr(1)});
  }
}

void set_pipeline(Settings& settings, const Layout& layout) {
  settings.choose("parallelism.pipeline_parallel_schedule",
                  layout.interleaves() ? "Interleaved1F1B" : "1F1B");
  settings.set("parallelism.num_pp_microbatches", layout.micro_batches());
  const std::vector<int> chunks = layout.split.by_chunk(layout.pp * layout.vpp);
  const std::optional<StageFlags> flags = stage_flags_for(chunks, layout.interleaves());
  if (flags) {
    if (layout.interleaves()) {
      settings.set("parallelism.pipeline_parallel_layers_per_stage", flags->layers_per_stage);
    }
    settings.set("parallelism.pipeline_parallel_first_stage_less_layers", flags->first_less);
    settings.set("parallelism.pipeline_parallel_last_stage_less_layers", flags->last_less);
  } else {
    settings.listed_chunks = chunks;
    settings.set_in_python("parallelism.module_fqns_per_model_part", module_lists(chunks));
    settings.launch.remove.emplace_back("--parallelism.pipeline_parallel_layers_per_stage");
  }
}

// Its loader keeps a place for each dp rank, in sequences of one length and micro-batch.
bool loader_resumes(const Leg& previous, const Leg& leg) {
  return previous.layout.dp == leg.layout.dp && previous.workload.seq == leg.workload.seq &&
         previous.layout.micro_batch == leg.layout.micro_batch;
}

// A loader that starts again takes another seed, so that it does not repeat the start of the run.
Count restarts_of_loader(const LegInRun& place) {
  Count restarts = 0;
  for (const Leg* leg = &place.leg; leg != place.legs.data(); --leg) {
    restarts += loader_resumes(*(leg - 1), *leg) ? 0 : 1;
  }
  return restarts;
}

// The step is in the checkpoint, and the learning rate follows from it.
void set_checkpoint(Settings& settings, const LegInRun& place) {
  constexpr Count default_seed = 42;
  Launch& launch = settings.launch;
  launch.last_saved_step = place.leg.last_step;
  settings.set("training.steps", place.leg.last_step);
  if (place.legs.size() == 1) {
    return;
  }
  settings.set("lr_scheduler.total_steps", place.legs.back().last_step);
  settings.turn("checkpoint", "enable", true);
  if (!place.is_last()) {
    settings.turn("checkpoint", "last_save_model_only", false);
  }
  if (const Count restarts = restarts_of_loader(place); restarts > 0) {
    settings.set("dataloader.seed", default_seed + restarts);
  }
  const Leg* previous = place.previous();
  if (previous == nullptr) {
    return;
  }
  launch.checkpoint.push_back(
      fill("Keep the same dump folder, which holds the whole checkpoint of step {}. It is "
           "resharded as it loads.",
           {grouped(previous->last_step)}));
  if (!loader_resumes(*previous, place.leg)) {
    launch.first_start_args = {"--checkpoint.exclude_from_loading", "dataloader"};
    settings.imports = "import os\n\n";
    settings.python += "    if not os.environ.get(\"RESUMING\"):\n    ";
    settings.set_in_python("checkpoint.exclude_from_loading", R"(["dataloader"])");
    launch.checkpoint.emplace_back(
        "The data loader cannot keep its place at another dp, length or micro-batch. It starts "
        "again with a new seed, so from the same files some text comes again. Once this launch has "
        "a checkpoint of its own, drop --checkpoint.exclude_from_loading.");
  }
}

void set_options(Settings& settings, const Job& job, const Layout& layout) {
  const Training& training = job.training;
  settings.turn("compile", "enable", true);
  if (overlaps_tp(job, layout)) {
    settings.turn("compile", "enable_async_tensor_parallel", true);
  }
  const bool can_graph = layout.pp == 1 && layout.ep == 1;
  settings.turn("training", "disable_cuda_graphs",
                training.cuda_graphs == CudaGraphs::none || !can_graph);
  if (training.offload.optimizer) {
    settings.turn("training", "enable_cpu_offload", true);
  }
  if (training.optimizer == Optimizer::adamw_bf16) {
    settings.choose("training.dtype", "bfloat16");
  } else if (training.optimizer == Optimizer::adamw_bf16_moments) {
    settings.choose("optimizer.implementation", "fused_opt_states_bf16");
  } else if (training.optimizer == Optimizer::muon) {
    settings.launch.warnings.emplace_back(
        "Muon's parameter groups are written for each model: give your config DistMuon's, as "
        "torchtitan's Kimi configs do.");
  }
}

// What has no flag.
void set_model(Settings& settings, const Job& job, const Layout& layout) {
  const ModelLines model = model_lines(job, layout);
  settings.imports += model.imports;
  settings.python += model.lines;
  if (!model.lines.empty()) {
    settings.launch.warnings.push_back(
        fill("No flag turns on {}, which the prediction assumes. Call layout.py's apply_layout in "
             "your config function.",
             {joined(model.features)}));
  } else if (layout.cp > 1) {
    settings.launch.warnings.emplace_back(
        "Context parallelism needs the model's attention backend to be flex.");
  }
}

constexpr std::string_view script_functions = R"sh(saved_step() {
  last_marked "$1"/step-*/.metadata
}

run_command() {
  local load=()
  if [ -n "$LOAD_DIR" ]; then
    load=(--checkpoint.initial_load_path "$LOAD_DIR/step-$LOAD_STEP"
      --checkpoint.no-initial_load_model_only --checkpoint.no-initial_load_in_hf)
  fi
  run "$@" --checkpoint.enable --checkpoint.folder "$SAVE_DIR" "${load[@]}" "${LAYOUT_ARGS[@]}"
}
)sh";

std::vector<UnmetOption> meet(Job& job) {
  Training& training = job.training;
  OptionLog log;
  log.refuse(training.method == Method::qlora, "method", "torchtitan has no four-bit weights");
  log.refuse(training.trains_adapters() && training.trains_embeddings(), "lora_targets",
             "torchtitan's LoRA freezes the embeddings");
  log.refuse(training.mtp_layers > 0 && !job.model.groups.back().attention.latent(), "mtp_layers",
             "torchtitan has MTP only in DeepSeek-V3");
  log.replace(training.precision == Precision::fp16, training.precision, Precision::bf16,
              {"precision", "torchtitan has no FP16", "BF16"});
  log.replace(training.precision == Precision::fp8 && training.fp8_recipe == Fp8Recipe::blockwise,
              training.fp8_recipe, Fp8Recipe::tensorwise,
              {"fp8_recipe", "torchtitan has no scales by block", "a scale for each row"});
  log.replace(true, training.fp8_attention, false,
              {"fp8_attention", "torchtitan has no FP8 attention", "attention in BF16"});
  log.replace(
      true, training.capacity_factor, 0,
      {"capacity_factor", "torchtitan has no capacity for each expert", "dropless experts"});
  log.replace(training.mtp_layers > 0, training.fused_loss, false,
              {"fused_loss", "torchtitan's MTP has a loss of its own", "that loss"});
  log.replace(true, training.flash_attention, true,
              {"flash_attention", "torchtitan's attention is always fused", "fused attention"});
  log.replace(training.grad_reduce == GradReduce::bf16, training.grad_reduce, GradReduce::fp32,
              {"grad_reduce", "torchtitan reduces gradients only in FP32", "FP32"});
  log.replace(training.optimizer == Optimizer::adamw_8bit, training.optimizer,
              Optimizer::adamw_bf16_moments,
              {"optimizer", "torchtitan has no 8-bit state", "adamw-bf16-moments"});
  log.replace(true, training.offload.activations, false,
              {"offload", "torchtitan cannot offload activations", "the activations on the GPU"});
  meet_fsdp_offload(log, training);
  return log.unmet;
}

Launch write(const LegInRun& place) {
  const Layout& layout = place.leg.layout;
  const Count seq = place.leg.workload.seq;
  Settings settings;
  set_degrees(settings, layout);
  if (layout.pp > 1) {
    set_pipeline(settings, layout);
  }
  settings.set("training.max_context_length", seq);
  settings.set("training.num_tokens_per_microbatch_per_dp_rank", seq * layout.micro_batch);
  settings.set("training.num_tokens_per_train_step", seq * layout.global_batch);
  set_options(settings, place.job, layout);
  set_checkpoint(settings, place);
  set_model(settings, place.job, layout);

  if (!settings.listed_chunks.empty()) {
    add_module_flag(settings.launch, settings.listed_chunks);
  }

  // A subcommand, which must come after the flags.
  constexpr std::string_view recompute_configs[]{"None", "SelectiveAC.Config()", "FullAC.Config()"};
  const auto recompute = std::to_underlying(layout.recompute);
  Launch& launch = settings.launch;
  launch.add({fill("activation-checkpoint:{}", {recompute_names[recompute]})});
  settings.set_in_python("activation_checkpoint", recompute_configs[recompute]);

  launch.env.push_back({"PYTORCH_ALLOC_CONF", "expandable_segments:True"});
  launch.files.push_back(shell_file(launch, place));
  launch.files.push_back(
      {"layout.py",
       settings.imports +
           "from torchtitan.distributed.activation_checkpoint import FullAC, SelectiveAC\n\n\n"
           "def apply_layout(config):\n"
           "    \"\"\"Call this on the Trainer.Config that your config function returns.\"\"\"\n" +
           settings.python + "    return config\n"});
  return std::move(launch);
}

}  // namespace

}  // namespace torchtitan

const Target torchtitan_target{
    .name = "torchtitan",
    .framework = Framework::torchtitan,
    .version = "torchtitan b5bcd76c (August 2026)",
    .write = torchtitan::write,
    .missing_blocks =
        "mamba2 kimi_delta_attention short_convolution sparse_attention "
        "compressed_attention indexer layer_embedding",
    .meet = torchtitan::meet,
    .script = {.example = "torchrun -m torchtitan.train --module llama3 --config llama3_8b",
               .functions = torchtitan::script_functions}};

}  // namespace shardshift
