#include "frameworks/launch.hpp"

#include <utility>

#include "base/text.hpp"
#include "frameworks/transformers/settings.hpp"

namespace shardshift {
namespace deepspeed {
namespace {

// Above this many tokens on a rank, the prediction's fused loss comes with a tiled MLP.
constexpr Count max_untiled_tokens = 32'768;

constexpr std::string_view tiled_mlps =
    R"(    from deepspeed.runtime.sequence_parallel.ulysses_sp import TiledMLP

    def tiled(mlp, forward):
        return lambda x: TiledMLP.apply(forward, mlp, x, {}, list(mlp.parameters()))

    for path, mlp in model.named_modules():
        if path.endswith(".mlp") and not hasattr(mlp, "experts"):
            mlp.forward = tiled(mlp, type(mlp).forward)
)";

constexpr std::string_view expert_weights = R"(

def list_weights_late(initialize):
    """AutoEP replaces the experts after Trainer has listed the weights, so DeepSpeed lists them."""
    return lambda **options: initialize(**{**options, "model_parameters": None})


deepspeed.initialize = list_weights_late(deepspeed.initialize)
)";

constexpr std::string_view stopping_callback = R"(

class StopAtLastStep(transformers.TrainerCallback):
    """Give this to Trainer, whose max_steps is the whole run's so that the schedule is too."""

    def on_step_end(self, args, state, control, **_):
        if state.global_step >= LAST_STEP:
            control.should_save = control.should_training_stop = True
)";

constexpr std::string_view script_functions = R"sh(saved_step() {
  last_marked "$1"/checkpoint-*/trainer_state.json
}

# Into another sharding, a checkpoint loads only in its universal form.
hand_over() {
  local from=$LOAD_DIR/checkpoint-$LOAD_STEP
  if [ -n "$RESUMING" ] || [ ! -e "$LAYOUT_DIR/ds_config_universal.json" ]; then return; fi
  if [ "$NODE_RANK" -gt 0 ]; then wait_for test -e "$from/latest_universal"; fi
  [ -e "$from/latest_universal" ] ||
    "${PYTHON:-python}" -m deepspeed.checkpoint.ds_to_universal --inject_missing_state \
      --input_folder "$from/$(cat "$from/latest")" --output_folder "$from/universal" ||
    fail "the checkpoint in $from could not be converted"
}

run_command() {
  local config=$LAYOUT_DIR/ds_config_universal.json
  if [ -n "$RESUMING" ] || [ ! -e "$config" ]; then config=$LAYOUT_DIR/ds_config.json; fi
  run "$@" "${LAYOUT_ARGS[@]}" --deepspeed "$config" --output_dir "$SAVE_DIR" \
    ${LOAD_DIR:+--resume_from_checkpoint "$LOAD_DIR/checkpoint-$LOAD_STEP"}
}
)sh";

std::string zero_section(const Layout& layout, const Training& training) {
  std::string text = fill(R"({ "stage": {}, "overlap_comm": {})",
                          {std::to_string(layout.zero), training.overlap ? "true" : "false"});
  if (layout.shards_hybrid()) {
    text += R"(, "mics_shard_size": )" + std::to_string(layout.shard_group);
  }
  constexpr std::string_view on_host = R"(, "{}": { "device": "cpu", "pin_memory": true })";
  text += training.offload.optimizer ? fill(on_host, {"offload_optimizer"}) : "";
  text += training.offload.weights ? fill(on_host, {"offload_param"}) : "";
  return text + " }";
}

// DeepSpeed must build the optimizer itself to group the experts' weights, or to update on the
// host.
std::string_view optimizer_section(const Layout& layout, const Training& training) {
  if (training.optimizer == Optimizer::muon) {
    return R"({ "type": "Muon", "params": { "lr": "auto", "weight_decay": "auto" } })";
  }
  if (training.optimizer == Optimizer::adamw_8bit ||
      (layout.ep == 1 && !training.offload.optimizer)) {
    return {};
  }
  return R"({ "type": "AdamW", "params": { "lr": "auto", "betas": "auto", "eps": "auto", "weight_decay": "auto" } })";
}

std::string config_text(const Layout& layout, const Training& training, bool universal) {
  std::string members;
  const auto add = [&members](std::string_view key, std::string_view value) {
    members += fill("{}\n  \"{}\": {}", {members.empty() ? "" : ",", key, value});
  };
  // Trainer would check a number against every rank, even those of tp and cp.
  add("train_batch_size",
      layout.tp * layout.cp > 1 ? R"("auto")" : std::to_string(layout.global_batch));
  add("train_micro_batch_size_per_gpu", std::to_string(layout.micro_batch));
  add("gradient_accumulation_steps", std::to_string(layout.micro_batches()));
  add("gradient_clipping", R"("auto")");
  const std::string_view half = training.precision == Precision::fp16 ? "fp16" : "bf16";
  add(half,
      training.optimizer == Optimizer::adamw_bf16
          ? R"({ "enabled": true, "bf16_master_weights_and_grads": true, "bf16_optimizer_states": true })"
          : R"({ "enabled": true })");
  const std::string wire = in_quotes(training.grad_reduce == GradReduce::fp32 ? "fp32" : half);
  if (training.grad_reduce != GradReduce::framework_default) {
    add("communication_data_type", wire);
  }
  add("zero_optimization", zero_section(layout, training));
  if (const std::string_view optimizer = optimizer_section(layout, training); !optimizer.empty()) {
    add("optimizer", optimizer);
  }
  if (layout.tp > 1) {
    add("tensor_parallel", fill(R"({ "autotp_size": {} })", {std::to_string(layout.tp)}));
  }
  if (layout.cp > 1) {
    add("sequence_parallel_size", std::to_string(layout.cp));
    add("seq_parallel_communication_data_type", wire);
  }
  if (layout.ep > 1) {
    add("expert_parallel",
        fill(R"({ "enabled": true, "autoep_size": {} })", {std::to_string(layout.ep)}));
  }
  if (universal) {
    add("checkpoint", R"({ "load_universal": true })");
  }
  return "{" + members + "\n}\n";
}

std::string python_text(const LegInRun& place) {
  const Training& training = place.job.training;
  const Layout& layout = place.leg.layout;
  const Count seq = place.leg.workload.seq / layout.cp;
  const bool tiles = training.fused_loss && seq * layout.micro_batch > max_untiled_tokens;
  const Count tile_count = (seq - 1) / place.job.model.hidden + 1;
  return transformers::python_settings(place, layout.ep > 1 ? "import deepspeed\n" : "") +
         transformers::python_model_loader(
             training, "name",
             training.precision == Precision::fp16 ? ", dtype=torch.float16"
                                                   : ", dtype=torch.bfloat16",
             tiles ? fill(tiled_mlps, {std::to_string(tile_count)}) : "") +
         std::string(stopping_callback).append(layout.ep > 1 ? expert_weights : "");
}

void add_trainer_args(Launch& launch, const LegInRun& place) {
  const Layout& layout = place.leg.layout;
  const Training& training = place.job.training;
  const bool fp16 = training.precision == Precision::fp16;
  launch.add({"--deepspeed", "ds_config.json", fp16 ? "--fp16" : "--bf16"});
  launch.add("--per_device_train_batch_size", layout.micro_batch);
  launch.add("--gradient_accumulation_steps", layout.micro_batches());
  launch.add("--max_steps", place.legs.back().last_step);
  launch.add({"--gradient_checkpointing", layout.recompute == Recompute::full ? "true" : "false"});
  if (training.offload.activations) {
    launch.add({"--gradient_checkpointing_kwargs", R"({"offload":true})"});
  }
  if (training.fused_loss) {
    launch.add({"--use_liger_kernel", "true"});
  }
  if (training.optimizer == Optimizer::adamw_8bit) {
    launch.add({"--optim", "adamw_bnb_8bit"});
  }
  // Trainer would skip the earlier steps as if each had had this launch's batch.
  if (place.legs.size() > 1) {
    launch.add({"--ignore_data_skip", "true"});
  }
  launch.remove = {fp16 ? "--bf16" : "--fp16", "--fsdp", "--auto_find_batch_size"};
  if (layout.cp > 1) {
    launch.env = {{"ACCELERATE_USE_PARALLELISM_CONFIG", "true"},
                  {"PARALLELISM_CONFIG_SP_BACKEND", "deepspeed"},
                  {"PARALLELISM_CONFIG_SP_ATTN_IMPLEMENTATION", "sdpa"},
                  {"PARALLELISM_CONFIG_SP_SIZE", std::to_string(layout.cp)},
                  {"PARALLELISM_CONFIG_DP_REPLICATE_SIZE", std::to_string(layout.dp)}};
  }
}

void warn_of_script(std::vector<std::string>& warnings, const LegInRun& place) {
  const Layout& layout = place.leg.layout;
  const Training& training = place.job.training;
  warnings.push_back(fill("DeepSpeed has no setting for the length: pack the data to {} tokens.",
                          {grouped(place.leg.workload.seq)}));
  if (training.trains_adapters() || training.fused_loss || !training.flash_attention) {
    warnings.emplace_back(
        "Load the model with layout.py's load_model, which turns on what the prediction assumes.");
  }
  if (layout.cp > 1) {
    warnings.emplace_back(
        "Context parallelism is Ulysses, which Trainer sets up. Each batch needs position_ids. "
        "If your model's attention is not SDPA, name it in "
        "PARALLELISM_CONFIG_SP_ATTN_IMPLEMENTATION.");
  }
  if (layout.ep > 1) {
    warnings.emplace_back(
        "Import layout.py in your script. Without it, Trainer gives the optimizer the weights that "
        "AutoEP replaces.");
    warnings.emplace_back(
        "AutoEP knows the experts of Mixtral, Qwen and DeepSeek. With any other model it shards "
        "nothing, until you name its modules under expert_parallel.");
  }
  if (layout.shards_hybrid()) {
    warnings.emplace_back(
        "Hybrid sharding is MiCS: build the model inside deepspeed.zero.MiCS_Init.");
  }
}

// The arguments are those of transformers' Trainer, which checks them against the config.
Launch write(const LegInRun& place) {
  const Layout& layout = place.leg.layout;
  const Training& training = place.job.training;
  Launch launch{.last_saved_step = place.leg.last_step};
  add_trainer_args(launch, place);
  warn_of_script(launch.warnings, place);
  launch.files = {{"ds_config.json", config_text(layout, training, false)},
                  {"layout.py", python_text(place)},
                  shell_file(launch, place)};
  if (place.legs.size() > 1) {
    launch.checkpoint.push_back(
        fill("Give Trainer layout.py's StopAtLastStep, which saves and stops after step {}. Start "
             "the data at its FIRST_SEQUENCE.",
             {grouped(place.leg.last_step)}));
  }
  if (const Leg* previous = place.previous()) {
    launch.checkpoint.push_back(
        fill("Pass the checkpoint of step {} to train as resume_from_checkpoint.",
             {grouped(previous->last_step)}));
    if (layout.zero > 0 && !layout.shards_hybrid() && !same_sharding(previous->layout, layout)) {
      launch.checkpoint.emplace_back(
          "The sharding changes, so convert it with ds_to_universal.py, and start with "
          "ds_config_universal.json until this launch has a checkpoint of its own.");
      launch.files.push_back({"ds_config_universal.json", config_text(layout, training, true)});
    }
  }
  return launch;
}

std::vector<UnmetOption> meet(Job& job) {
  Training& training = job.training;
  OptionLog log;
  log.replace(training.precision >= Precision::fp8, training.precision, Precision::bf16,
              {"precision", "a DeepSpeed config cannot turn on FP8 or FP4", "BF16"});
  transformers::meet_model_options(log, training);
  log.replace(training.offload.optimizer && training.optimizer == Optimizer::adamw_8bit,
              training.optimizer, Optimizer::adamw,
              {"optimizer", "DeepSpeed has no 8-bit state on the host", "adamw"});
  return log.unmet;
}

}  // namespace
}  // namespace deepspeed

const Target deepspeed_target{
    .name = "deepspeed",
    .framework = Framework::deepspeed,
    .version = "DeepSpeed 0.19.6 (edaa7221, August 2026)",
    .write = deepspeed::write,
    .why_no_pipeline =
        "a DeepSpeed config cannot state a pipeline, for which the model must be rewritten as a "
        "PipelineModule",
    .meet = deepspeed::meet,
    .script = {.example = "torchrun train.py YOUR_FLAGS",
               .functions = deepspeed::script_functions,
               .conflicts = "--save_only_model"}};

}  // namespace shardshift
