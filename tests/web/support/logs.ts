// Logs in Megatron's form, of a job that never ran: Llama 3.1 8B on 64 GPUs.
const ARGUMENTS = {
  add_bias_linear: 'False',
  attention_backend: 'AttnBackend.auto',
  bf16: 'True',
  cp_comm_type: "['p2p']",
  data_path: "['/home/someone/corpus']",
  decoder_num_layers: 'None',
  exp_avg_dtype: 'torch.float32',
  ffn_hidden_size: 14_336,
  fp8: 'None',
  global_batch_size: 512,
  group_query_attention: 'True',
  hidden_size: 4096,
  hybrid_attention_ratio: '0.0',
  max_position_embeddings: 131_072,
  micro_batch_size: 1,
  normalization: 'RMSNorm',
  num_attention_heads: 32,
  num_layers: 32,
  num_query_groups: 8,
  overlap_grad_reduce: 'True',
  pipeline_model_parallel_size: 1,
  position_embedding_type: 'rope',
  seq_length: 8192,
  sequence_parallel: 'True',
  swiglu: 'True',
  tensor_model_parallel_size: 8,
  train_iters: 20_000,
  untie_embeddings_and_output_weights: 'True',
  use_distributed_optimizer: 'True',
  vocab_size: 128_256,
  world_size: 64,
};

export function argumentDump(changes = {}): string {
  const lines = Object.entries({ ...ARGUMENTS, ...changes }).map(
    ([name, value]) => `  ${name} ${'.'.repeat(48 - name.length)} ${value}\n`,
  );
  return `------------------------ arguments ------------------------\n${lines.join('')}-------------------- end of arguments ---------------------\n`;
}

/** A line for each step from `first` to `last`. The clock is as if none had stopped, plus `late` s. */
export function iterations(first, last, seconds, { batch = 512, total = 20_000, late = 0 } = {}) {
  let text = '';
  for (let step = first; step <= last; step += 1) {
    const clock = new Date(Date.UTC(2026, 2, 1) + 1000 * (late + step * seconds));
    const stamp = clock.toISOString().slice(0, 19).replace('T', ' ');
    const ms = 1000 * seconds * (1 + 0.01 * Math.sin(step * 2.4));
    text += ` [${stamp}] iteration ${String(step).padStart(8)}/${String(total).padStart(8)} | consumed samples: ${String(step * batch).padStart(12)} | elapsed time per iteration (ms): ${ms.toFixed(1)} | global batch size: ${String(batch).padStart(5)} | lm loss: 7.1E+00 |\n`;
  }
  return text;
}
