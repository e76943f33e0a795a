#include "frameworks/launch.hpp"

#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "frameworks/transformers/settings.hpp"

namespace shardshift {
namespace accelerate {
namespace {

constexpr std::string_view nodes_section =
    R"(# Give each node its own rank, and all of them the first node's address.
machine_rank: 0
main_process_ip: MASTER_ADDR
main_process_port: 29500
rdzv_backend: static
same_network: true
)";

constexpr std::string_view fsdp_section = R"(fsdp_config:
  fsdp_version: 2
  fsdp_reshard_after_forward: {}
  fsdp_activation_checkpointing: {}
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP
  fsdp_state_dict_type: SHARDED_STATE_DICT
  fsdp_offload_params: {}
  fsdp_cpu_ram_efficient_loading: {}
)";

constexpr std::string_view parallelism_section = R"(parallelism_config:
  parallelism_config_dp_replicate_size: {}
  parallelism_config_dp_shard_size: {}
  parallelism_config_tp_size: {}
  parallelism_config_cp_size: {}
)";

constexpr std::string_view accelerator_maker = R"(
# FSDP must sync each batch, or gradients stay unsharded.
GRADIENT_ACCUMULATION = accelerate.utils.GradientAccumulationPlugin(
    num_steps={}, sync_each_batch={}, sync_with_dataloader=False
)


def make_accelerator(**options):
    """Step your scheduler once for each step. Accelerate would step it once for each GPU."""
{}    accelerator = accelerate.Accelerator(
        gradient_accumulation_plugin=GRADIENT_ACCUMULATION,
        step_scheduler_with_optimizer=False,
        **options,
    )
{}    return accelerator
)";

constexpr std::string_view reduce_in_16_bits = R"(    if torch.cuda.is_available():
        hook = accelerate.DDPCommunicationHookType.{}
        options.setdefault("kwargs_handlers", [accelerate.DistributedDataParallelKwargs(comm_hook=hook)])
)";

constexpr std::string_view reduce_in_fp32 = R"(    if accelerator.is_fsdp2:
        accelerator.state.fsdp_plugin.mixed_precision_policy = torch.distributed.fsdp.MixedPrecisionPolicy(
            param_dtype=torch.{}, reduce_dtype=torch.float32
        )
)";

constexpr std::string_view fused_loss =
    R"(    from liger_kernel.transformers import _apply_liger_kernel_to_instance

    _apply_liger_kernel_to_instance(model=model)
)";

constexpr std::string_view muon_optimizers =
    R"(    ends = {model.get_input_embeddings().weight, model.get_output_embeddings().weight}
    matrices = [weight for weight in trained if weight.ndim == 2 and weight not in ends]
    rest = [weight for weight in trained if weight.ndim != 2 or weight in ends]
    muon = torch.optim.Muon(matrices, lr=lr, adjust_lr_fn="match_rms_adamw")
    return [muon, torch.optim.AdamW(rest, lr=lr, **options)] if rest else [muon]
)";

constexpr std::string_view checkpoint_functions = R"(

def resume(accelerator):
    """Call this after prepare. It gives the steps that are done."""
    if LOAD_STEP > 0:
        accelerator.load_state(os.path.join(LOAD_DIR, f"step-{LOAD_STEP}"))
    return LOAD_STEP


def save(accelerator, step):
    """Call this after LAST_STEP, and as often before it as you like."""
    folder = os.path.join(SAVE_DIR, f"step-{step}")
    accelerator.save_state(folder)
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        open(os.path.join(folder, "complete"), "w").close()
)";

constexpr std::string_view script_functions = R"sh(saved_step() {
  last_marked "$1"/step-*/complete
}

# These go after the word "launch", or at the end where there is none.
run_command() {
  local start=()
  while [ $# -gt 0 ]; do
    start+=("$1") && shift
    if [ "${start[${#start[@]} - 1]}" = launch ]; then break; fi
  done
  run "${start[@]}" "${LAYOUT_ARGS[@]}" --config_file "$LAYOUT_DIR/accelerate.yaml" \
    --machine_rank "$NODE_RANK" --main_process_ip "$MASTER_ADDR" \
    --main_process_port "$MASTER_PORT" "$@"
}
)sh";

std::string_view yaml_flag(bool on) { return on ? "true" : "false"; }

// With mixed precision on, Accelerate would give FSDP's shards an FP32 copy.
bool keeps_bf16_weights(const Training& training) {
  return training.precision == Precision::bf16 && (training.optimizer == Optimizer::adamw_bf16 ||
                                                   training.optimizer == Optimizer::adamw_8bit);
}

// Only the model's own recompute can offload what it keeps.
bool model_recomputes(const Training& training, const Layout& layout) {
  return layout.recompute == Recompute::full && (layout.zero == 0 || training.offload.activations);
}

std::string config_text(const LegInRun& place) {
  const Layout& layout = place.leg.layout;
  const Training& training = place.job.training;
  const bool shards = layout.zero > 0;
  const bool fp8 = training.precision >= Precision::fp8;
  const std::string_view replicated = layout.used_gpus() > 1 ? "MULTI_GPU" : "'NO'";
  const std::string_view precision =
      precision_names[std::to_underlying(fp8 ? Precision::fp8 : training.precision)];
  std::string text = fill(
      "compute_environment: LOCAL_MACHINE\ndistributed_type: {}\nmixed_precision: "
      "{}\nnum_machines: {}\nnum_processes: {}\n",
      {shards ? "FSDP" : replicated, keeps_bf16_weights(training) ? "'no'" : precision,
       std::to_string(place.servers()), std::to_string(layout.used_gpus())});
  text.append(place.servers() > 1 ? nodes_section : "");
  text.append(fp8 ? "fp8_config:\n  backend: AO\n" : "");
  if (shards) {
    const bool recomputes = layout.recompute == Recompute::full;
    text += fill(
        fsdp_section,
        {yaml_flag(layout.zero == 3), yaml_flag(recomputes && !model_recomputes(training, layout)),
         yaml_flag(training.offload.optimizer), yaml_flag(!fp8 && layout.tp == 1)});
  }
  if (shards || layout.tp > 1) {
    // The cp ranks shard too, but Accelerate does not count them in this size.
    const int shard_size = layout.shard_group / layout.cp;
    text += fill(parallelism_section,
                 {std::to_string(layout.dp / shard_size), std::to_string(shard_size),
                  std::to_string(layout.tp), std::to_string(layout.cp)});
  }
  // Accelerate's "alltoall" passes keys and values from rank to rank, which is our ring.
  return text + (layout.cp > 1 ? "  parallelism_config_cp_comm_strategy: alltoall\n" : "");
}

std::string python_accelerator(const Training& training, const Layout& layout) {
  const bool fp16 = training.precision == Precision::fp16;
  const bool in_fp32 = training.grad_reduce == GradReduce::fp32;
  return fill(
      accelerator_maker,
      {std::to_string(layout.micro_batches()), layout.zero > 0 ? "True" : "False",
       layout.zero == 0 && layout.dp > 1 && !in_fp32
           ? fill(reduce_in_16_bits, {fp16 ? "FP16" : "BF16"})
           : "",
       layout.zero > 0 && in_fp32 ? fill(reduce_in_fp32, {fp16 ? "float16" : "bfloat16"}) : ""});
}

std::string python_model(const Training& training, const Layout& layout) {
  const std::string_view half = training.precision == Precision::fp16 ? "float16" : "bfloat16";
  const bool in_half = training.trains_adapters() || keeps_bf16_weights(training);
  std::string arguments = fill(", dtype=torch.{}", {in_half ? half : "float32"});
  if (layout.tp > 1) {
    arguments += R"(, tp_plan="auto", device_mesh=accelerator.torch_device_mesh)";
  }
  std::string then;
  if (model_recomputes(training, layout)) {
    then = fill("    model.gradient_checkpointing_enable({})\n",
                {training.offload.activations ? "offload=True" : ""});
  }
  then.append(training.fused_loss ? fused_loss : "");
  return transformers::python_model_loader(training, "accelerator, name", arguments, then);
}

std::string python_optimizers(const Training& training, const Layout& layout) {
  std::string text =
      "\n\ndef make_optimizers(model, lr, **options):\n"
      "    trained = [weight for weight in model.parameters() if weight.requires_grad]\n";
  if (training.optimizer == Optimizer::muon) {
    return text.append(muon_optimizers);
  }
  if (training.optimizer == Optimizer::adamw_8bit) {
    // bitsandbytes cannot update a sharded weight.
    const bool sharded = layout.zero > 0 || layout.tp > 1;
    return text + fill(
                      "    from {}.optim import AdamW8bit\n\n"
                      "    return [AdamW8bit(trained, lr=lr, **options)]\n",
                      {sharded ? "torchao" : "bitsandbytes"});
  }
  return text + "    return [torch.optim.AdamW(trained, lr=lr, fused=True, **options)]\n";
}

std::string python_text(const LegInRun& place) {
  const Training& training = place.job.training;
  const Layout& layout = place.leg.layout;
  return transformers::python_settings(place, "import accelerate\n") +
         python_accelerator(training, layout) + python_model(training, layout) +
         python_optimizers(training, layout) + std::string(checkpoint_functions);
}

std::string trainer_array(const Training& training, const Layout& layout) {
  return fill(
      "# For a script that uses transformers' Trainer.\nTRAINER_ARGS=(\n"
      "  --per_device_train_batch_size {}\n  --gradient_accumulation_steps {}\n"
      "  --gradient_checkpointing {}\n)\n",
      {std::to_string(layout.micro_batch), std::to_string(layout.micro_batches()),
       yaml_flag(model_recomputes(training, layout))});
}

// The arguments are those of `accelerate launch`.
Launch write(const LegInRun& place) {
  const Layout& layout = place.leg.layout;
  if (place.ends_within_a_server()) {
    throw InputError(
        "search", fill("its limits call for {} GPUs, which do not fill nodes of {}, and accelerate "
                       "launch starts as many processes on each node; leave dp free",
                       {grouped(layout.used_gpus()), grouped(place.gpus_per_server())}));
  }
  Launch launch{.last_saved_step = place.leg.last_step};
  launch.add({"--config_file", "accelerate.yaml"});
  launch.add("--num_machines", place.servers());
  launch.add("--num_processes", layout.used_gpus());
  launch.warnings.emplace_back(
      "Build the accelerator, the model and the optimizers with layout.py's functions, which turn "
      "on "
      "what the prediction assumes.");
  if (place.servers() > 1) {
    launch.warnings.emplace_back("On each node, add --machine_rank and --main_process_ip.");
  }
  if (layout.cp > 1) {
    launch.warnings.emplace_back(
        "Run each step inside accelerator.maybe_context_parallel. It needs SDPA attention with a "
        "plain causal mask, so it cannot mask packed documents.");
  }
  if (const Leg* previous = place.previous()) {
    launch.checkpoint.push_back(
        fill("Call layout.py's save after step {}, and its resume here. Start the data at its "
             "FIRST_SEQUENCE, and keep one schedule of TOTAL_STEPS.",
             {grouped(previous->last_step)}));
  }
  launch.files = {{"accelerate.yaml", config_text(place)},
                  {"layout.py", python_text(place)},
                  shell_file(launch, place)};
  launch.files.back().text += trainer_array(place.job.training, layout);
  return launch;
}

std::vector<UnmetOption> meet(Job& job) {
  Training& training = job.training;
  OptionLog log;
  log.replace(training.precision == Precision::fp4, training.precision, Precision::fp8,
              {"precision", "Accelerate has no FP4", "FP8"});
  log.replace(training.precision == Precision::fp8 && training.fp8_recipe >= Fp8Recipe::blockwise,
              training.fp8_recipe, Fp8Recipe::tensorwise,
              {"fp8_recipe", "Accelerate's FP8 has a scale for each tensor", "tensorwise scaling"});
  transformers::meet_model_options(log, training);
  meet_fsdp_offload(log, training);
  return log.unmet;
}

}  // namespace
}  // namespace accelerate

const Target accelerate_target{.name = "accelerate",
                               .framework = Framework::fsdp,
                               .version = "Accelerate 1.15 (16cb6eb8, July 2026)",
                               .write = accelerate::write,
                               .meet = accelerate::meet,
                               .script = {.example = "accelerate launch train.py YOUR_FLAGS",
                                          .functions = accelerate::script_functions}};

}  // namespace shardshift
