// Megatron-LM's log, and those of its forks: the dump of its arguments, a line for every few
// iterations, and the peak memory after the first.
#include <algorithm>

#include "base/ascii.hpp"
#include "domain/limits.hpp"
#include "io/logs/line_scan.hpp"
#include "io/logs/log_forms.hpp"

namespace shardshift::logs {
namespace {

// Those that change time or memory. The dump has hundreds more, with the user's paths among them.
constexpr std::string_view kept_arguments =
    "world_size data_parallel_size tensor_model_parallel_size pipeline_model_parallel_size "
    "context_parallel_size expert_model_parallel_size expert_tensor_parallel_size "
    "virtual_pipeline_model_parallel_size num_layers_per_virtual_pipeline_stage "
    "pipeline_model_parallel_layout decoder_first_pipeline_num_layers "
    "decoder_last_pipeline_num_layers account_for_embedding_in_pipeline_split "
    "account_for_loss_in_pipeline_split pp_partition_method sequence_parallel cp_comm_type "
    "use_distributed_optimizer num_distributed_optimizer_instances use_torch_fsdp2 "
    "torch_fsdp2_reshard_after_forward use_megatron_fsdp use_custom_fsdp "
    "data_parallel_sharding_strategy megatron_fsdp_main_grads_dtype deepspeed zero_stage "
    "micro_batch_size global_batch_size rampup_batch_size step_batch_size_schedule seq_length "
    "train_iters train_samples train_tokens recompute_granularity recompute_method "
    "recompute_num_layers recompute_modules moe_layer_recompute checkpoint_activations "
    "deepspeed_activation_checkpointing distribute_saved_activations num_layers "
    "decoder_num_layers hidden_size ffn_hidden_size num_attention_heads group_query_attention "
    "num_query_groups num_key_value_heads kv_channels swiglu quick_geglu glu_activation "
    "normalization add_bias_linear add_qkv_bias qk_layernorm attention_output_gate softmax_type "
    "window_size window_attn_skip_freq position_embedding_type use_rotary_position_embeddings "
    "add_position_embedding max_position_embeddings untie_embeddings_and_output_weights "
    "vocab_size padded_vocab_size pad_vocab_size_to tokenizer_type multi_latent_attention "
    "q_lora_rank kv_lora_rank qk_head_dim qk_pos_emb_head_dim v_head_dim num_experts "
    "moe_ffn_hidden_size moe_router_topk moe_layer_freq moe_shared_expert_intermediate_size "
    "moe_shared_expert_gate moe_shared_expert_overlap moe_latent_size moe_token_dispatcher_type "
    "moe_enable_deepep moe_flex_dispatcher_backend moe_expert_capacity_factor "
    "overlap_moe_expert_parallel_comm mtp_num_layers hybrid_layer_pattern hybrid_override_pattern "
    "mamba_head_dim mamba_num_heads mamba_num_groups mamba_state_dim "
    "experimental_attention_variant linear_attention_freq linear_num_value_heads "
    "linear_value_head_dim linear_num_key_heads linear_key_head_dim linear_conv_kernel_dim "
    "dsa_indexer_topk dsa_indexer_topk_freq dsa_indexer_skip_topk_offset dsa_indexer_n_heads "
    "dsa_indexer_head_dim spec bf16 fp16 fp8 fp4 fp8_recipe fp8_dot_product_attention "
    "fp8_multi_head_attention first_last_layers_bf16 fp32_residual_connection grad_reduce_in_bf16 "
    "accumulate_allreduce_grads_in_fp32 optimizer use_precision_aware_optimizer exp_avg_dtype "
    "exp_avg_sq_dtype main_grads_dtype main_params_dtype optimizer_cpu_offload "
    "cpu_offloading_num_layers fine_grained_activation_offloading activation_offload_fraction "
    "offload_modules overlap_grad_reduce overlap_param_gather tp_comm_overlap use_flash_attn "
    "attention_backend transformer_impl deterministic_mode cuda_graph_impl cuda_graph_scope "
    "cuda_graph_modules enable_cuda_graph external_cuda_graph reset_attention_mask "
    "dataloader_inter_document_masking disable_bias_linear fp8_format recompute_activations "
    "model_parallel_size batch_size";

// The dump gives the variable that a flag sets, which is not always the flag's name.
struct FlagOfVariable {
  std::string_view variable;
  std::string_view flag;
  bool negates = false;
};
constexpr FlagOfVariable flags_of_variables[]{
    // Up to 2020. Later dumps give these as None, before their new names.
    {"model_parallel_size", "tensor_model_parallel_size"},
    {"batch_size", "micro_batch_size"},
    {"fp8", "fp8_format"},
    {"fp4", "fp4_format"},
    {"virtual_pipeline_model_parallel_size", "num_virtual_stages_per_pipeline_rank"},
    {"add_bias_linear", "disable_bias_linear", true},
    {"add_position_embedding", "no_position_embedding", true},
    {"torch_fsdp2_reshard_after_forward", "torch_fsdp2_no_reshard_after_forward", true},
};

// Python's repr as the flag's value: "['p2p']", "AttnBackend.auto", "torch.float32".
std::string flag_value(std::string_view repr) {
  constexpr std::pair<std::string_view, std::string_view> dtypes[]{{"torch.float32", "fp32"},
                                                                   {"torch.bfloat16", "bf16"},
                                                                   {"torch.float16", "fp16"},
                                                                   {"torch.uint8", "fp8"}};
  for (const auto& [name, flag] : dtypes) {
    repr = repr == name ? flag : repr;
  }
  if (repr.contains("full_iteration")) {
    return "full_iteration";
  }
  if (take_prefix(repr, "AttnBackend.") || take_prefix(repr, "PositionEmbeddingType.")) {
    return std::string(repr);
  }
  std::string value(repr);
  if (repr.starts_with("['")) {
    std::erase_if(value, [](char letter) { return std::string_view("[]',").contains(letter); });
  }
  return has_word("None False [] none 0", value) ? "" : value;
}

// "  tensor_model_parallel_size ...................... 8"
LineUse read_dumped_argument(std::string_view line, LogBuilder& builder) {
  const std::size_t dots = line.find(" ...");
  const std::size_t end = line.find_first_not_of('.', dots + 1);
  if (dots == std::string_view::npos || (end != std::string_view::npos && line[end] != ' ')) {
    return LineUse::other;
  }
  std::string_view name = line.substr(0, dots);
  name.remove_prefix(name.find_last_of(" \t:]") + 1);
  // Megatron pads each name with dots to one width. DeepSpeed's dump, which follows, is narrower.
  constexpr std::size_t min_dump_width = 40;
  const bool in_dump = builder.has_header && builder.readings == 0;
  const std::size_t width = name.size() + std::min(end, line.size()) - dots;
  if (!in_dump && width < min_dump_width) {
    return LineUse::other;
  }
  if (!has_word(kept_arguments, name)) {
    return in_dump ? LineUse::noted : LineUse::other;
  }
  if (line.contains("config.py:") || !builder.header(clock_in(line))) {
    return LineUse::noted;
  }
  const std::string_view repr = trimmed(line.substr(std::min(end, line.size())));
  const auto* renamed = std::ranges::find(flags_of_variables, name, &FlagOfVariable::variable);
  if (renamed == std::end(flags_of_variables)) {
    builder.set_argument(name, flag_value(repr));
  } else {
    builder.set_argument(renamed->flag, !renamed->negates ? flag_value(repr)
                                        : repr == "False" ? "True"
                                                          : "");
  }
  return LineUse::noted;
}

// " iteration  20/ 5000 | … | elapsed time per iteration (ms): 1082.6 | global batch size: 16 |"
LineUse read_iteration(const LogLine& line, std::size_t elapsed_at, LogBuilder& builder) {
  const std::string_view text = line.text;
  const std::string_view before = text.substr(0, elapsed_at);
  const std::size_t word_at = before.rfind("iteration ");
  std::string_view counter =
      word_at == std::string_view::npos ? "" : *text_after(before.substr(word_at), "iteration");
  const auto step = as_count(take_number(counter), max_step);
  counter = text_after(counter.substr(0, counter.find('|')), "/").value_or("");
  const auto total = as_count(take_number(counter), max_step);
  const std::string_view after = text.substr(elapsed_at);
  // Megatron-DeepSpeed gives seconds.
  const bool in_seconds = after.starts_with("elapsed time per iteration (s)");
  const auto time = number_after(
      after, in_seconds ? "iteration (s):" : "elapsed time per iteration (ms):", line.may_be_cut);
  const auto batch =
      as_count(number_after(text, "global batch size:", line.may_be_cut), limits::batch_tokens);
  if (!step || !time || (!batch && text.contains("global batch size:"))) {
    return LineUse::unreadable;
  }
  const LineUse use = builder.add({.step = *step,
                                   .global_batch = static_cast<int>(batch.value_or(0)),
                                   .time = in_seconds ? *time : *time / 1000},
                                  clock_in(before));
  if (use == LineUse::reading) {
    builder.launch().total_steps = total.value_or(0);
  }
  return use;
}

LineUse read_megatron_event(const LogLine& line, LogBuilder& builder) {
  const std::string_view text = line.text;
  if (text.contains("memory (MB)")) {
    const auto mib = number_after(text, "max allocated:", line.may_be_cut);
    if (mib) {
      builder.note_memory(gib(*mib / 1024), MemoryKind::allocated);
    }
    return mib ? LineUse::noted : LineUse::unreadable;
  }
  if (text.contains("successfully loaded checkpoint") && builder.header(clock_in(text))) {
    builder.start_step = as_count(number_after(text, "at iteration"), max_step).value_or(-1);
  } else if (text.contains("] datetime:") && !text.contains("exiting") &&
             !text.contains("is done") && builder.readings == 0) {
    builder.header(clock_in(text));
  } else if (text.contains("saving checkpoint") || text.contains("saved checkpoint")) {
    builder.pause = ReadingKind::checkpoint;
  } else if (text.contains("validation loss at") || text.contains("validation results at")) {
    builder.note_evaluation();
  } else if (const auto padded = as_count(number_after(text, "(new size:"), limits::vocab);
             padded && builder.readings == 0 &&
             builder.launch().argument("hidden_size") != nullptr) {
    // "> padded vocab (size: 50257) with 47 dummy tokens (new size: 50304)"
    const auto own = as_count(number_after(text, "vocab (size:"), limits::vocab);
    builder.set_argument("vocab_size", std::to_string(own.value_or(*padded)));
  } else {
    return LineUse::other;
  }
  return LineUse::noted;
}

}  // namespace

LineUse read_megatron_line(const LogLine& line, LogBuilder& builder) {
  const std::string_view text = line.text;
  if (const std::size_t at = text.find("elapsed time per"); at != std::string_view::npos) {
    return read_iteration(line, at, builder);
  }
  if (text.contains("| consumed samples")) {
    return LineUse::unreadable;
  }
  if (text.contains("-- arguments --")) {
    builder.header(clock_in(text));
    return LineUse::noted;
  }
  if (text.contains(" ...") && !line.may_be_cut) {
    if (const LineUse use = read_dumped_argument(text, builder); use != LineUse::other) {
      return use;
    }
  }
  // Other programs print lines like the rest, so those cannot tell the form.
  return builder.log.form == LogForm::megatron ? read_megatron_event(line, builder)
                                               : LineUse::other;
}

}  // namespace shardshift::logs
