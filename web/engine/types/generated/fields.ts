// Generated from the field tables in cpp/io/scenario by `npm run contract`. Do not edit.
// `N` is the type of a number: `Amount` in what people write, and `number` in what is resolved.

/** A number, or one as people type it: "128k", "15T", "8,192". */
export type Amount = number | string;

export interface Scenario<N = Amount> {
  /**
   * Where an editor finds the JSON Schema.
   */
  $schema?: string;
  /**
   * The version of the format.
   */
  version: N;
  /**
   * The engine that saved the file.
   */
  engine_version?: string;
  /**
   * Shown with the answer.
   */
  name?: string;
  /**
   * The predictor (`transformer`), which is fitted to measured runs, or the teaching formula.
   */
  cost_model?: 'transformer' | 'teaching';
  /**
   * A preset, or a shape. Default: `llama-3.1-8b`.
   */
  model?: string | GroupedShape<N> | ShorthandShape<N>;
  /**
   * The GPUs and their network.
   */
  cluster?: Cluster<N>;
  /**
   * The software and the batch.
   */
  training?: Training<N>;
  /**
   * The constants of the teaching formula.
   */
  teaching?: TeachingConstants<N>;
  /**
   * The run, in order: all in tokens, or all in seconds. Default: a run of rising lengths.
   *
   * @minItems 1
   * @maxItems 1000
   */
  phases?: Phase<N>[];
  /**
   * The values that each axis may take.
   */
  search?: Partial<Record<keyof LayoutFields, unknown>> | string;
  /**
   * Only layouts that use every node, keep the batch, and have round degrees.
   */
  plain_layouts?: boolean;
  /**
   * Another model, whose plan for the same run is drawn beside this one.
   */
  beside?: string | GroupedShape<N> | ShorthandShape<N>;
  /**
   * What a change of layout costs.
   */
  switch?: SwitchSettings<N>;
  /**
   * The online policies that `simulate` runs.
   */
  controller?: ControllerSettings<N>;
  /**
   * What moves in a run, besides its phases.
   */
  workload?: WorkloadSettings<N>;
  /**
   * Your own layout, whole or in part, in place of static-robust.
   */
  baseline?: Partial<Record<keyof LayoutFields, unknown>> | string;
  /**
   * What GPU time costs.
   */
  price?: Price<N>;
  /**
   * Your own measured runs, which are refitted on each load.
   */
  calibration?: Calibration<N>;
}

export interface GroupedShape<N = Amount> {
  /**
   * What the page calls the model.
   */
  name?: string;
  /**
   * The width of the residual stream.
   */
  hidden: N;
  /**
   * The size of the vocabulary.
   */
  vocab: N;
  /**
   * The output layer shares the input embedding.
   */
  tied_embeddings?: boolean;
  /**
   * Norms have a bias, as LayerNorm does.
   */
  norm_bias?: boolean;
  /**
   * The rows of a learned position embedding.
   */
  learned_positions?: N;
  /**
   * The longest sequence that it was made for; 0 is not known. In tokens.
   */
  max_position_embeddings?: N;
  /**
   * Each kind of layer once, with how many there are.
   *
   * @minItems 1
   * @maxItems 16
   */
  groups: LayerGroup<N>[];
  /**
   * A pattern of groups, counted from 0, that repeats after any leading layers. Default: the groups alternate evenly.
   *
   * @minItems 0
   * @maxItems 1024
   */
  order?: N[];
}

export interface ShorthandShape<N = Amount> {
  /**
   * What the page calls the model.
   */
  name?: string;
  /**
   * The width of the residual stream.
   */
  hidden: N;
  /**
   * The size of the vocabulary.
   */
  vocab: N;
  /**
   * The output layer shares the input embedding.
   */
  tied_embeddings?: boolean;
  /**
   * Norms have a bias, as LayerNorm does.
   */
  norm_bias?: boolean;
  /**
   * The rows of a learned position embedding.
   */
  learned_positions?: N;
  /**
   * The longest sequence that it was made for; 0 is not known. In tokens.
   */
  max_position_embeddings?: N;
  /**
   * The layers in all.
   */
  layers: N;
  /**
   * The width of a dense layer's MLP. It is needed where there is one.
   */
  ffn?: N;
  /**
   * The MLP has three matrices, as with SwiGLU, and not two. Default: `true`.
   */
  gated_mlp?: boolean;
  /**
   * The MLP has biases.
   */
  mlp_bias?: boolean;
  /**
   * The width of one routed expert. Default: `ffn`.
   */
  expert_ffn?: N;
  /**
   * The layers without experts at the start of an MoE model.
   */
  dense_layers?: N;
  /**
   * The query heads.
   */
  heads: N;
  /**
   * The key and value heads, which divide `heads`. Fewer is GQA. Default: `heads`.
   */
  kv_heads?: N;
  /**
   * The width of a head. Under MLA, its part without RoPE. Default: `hidden` / `heads`.
   */
  head_dim?: N;
  /**
   * The width of a value head; 0 is `head_dim`.
   */
  value_head_dim?: N;
  /**
   * MLA and compressed attention: the rank of the queries.
   */
  q_lora_rank?: N;
  /**
   * Above 0 marks MLA: the rank of the keys and values.
   */
  kv_lora_rank?: N;
  /**
   * MLA: the part of a head that RoPE rotates.
   */
  rope_head_dim?: N;
  /**
   * A token sees this many before it; 0 is all. In tokens.
   */
  window?: N;
  /**
   * A token sees only its own chunk of this length; 0 is none. In tokens.
   */
  chunk?: N;
  /**
   * The query, key and value projections have a bias.
   */
  qkv_bias?: boolean;
  /**
   * The output projection has a bias.
   */
  output_bias?: boolean;
  /**
   * Each head has a learned attention sink.
   */
  sinks?: boolean;
  /**
   * How queries and keys are normalised.
   */
  qk_norm?: 'none' | 'per_head' | 'full';
  /**
   * Gated attention: a gate scales each head's output, or each element of it.
   */
  output_gate?: 'none' | 'per_head' | 'full';
  /**
   * The three projections are one module, so LoRA gives them one adapter.
   */
  fused_qkv?: boolean;
  /**
   * One projection gives both the keys and the values.
   */
  keys_as_values?: boolean;
  /**
   * The layer uses an earlier layer's keys and values.
   */
  borrows_kv?: boolean;
  /**
   * Above 0 marks sparse attention: the keys that an indexer picks for a query.
   */
  selected_keys?: N;
  /**
   * The heads of the layer's indexer; with 0 it shares an earlier layer's.
   */
  index_heads?: N;
  /**
   * The width of an indexer's head.
   */
  index_head_dim?: N;
  /**
   * Above 0 marks DeepSeek V4's compressed attention: its output's groups.
   */
  output_groups?: N;
  /**
   * Compressed attention: the width that each group is narrowed to.
   */
  output_rank?: N;
  /**
   * Compressed attention: the tokens in one key; with 0 it has only a window.
   */
  compress_ratio?: N;
  /**
   * The routed experts of an MoE layer; 0 is a dense layer.
   */
  experts?: N;
  /**
   * The experts that each token goes to. It is needed beside `experts`.
   */
  top_k?: N;
  /**
   * The width of the expert that every token goes to.
   */
  shared_expert_ffn?: N;
  /**
   * The shared expert has a gate of its own.
   */
  shared_expert_gate?: boolean;
  /**
   * The router has a bias.
   */
  router_bias?: boolean;
}

export interface Cluster<N = Amount> {
  /**
   * A preset, or your own figures. Default: `h100-sxm`.
   */
  accelerator?: string | Accelerator<N>;
  /**
   * The GPUs in the job.
   */
  gpus?: N;
  /**
   * The size of the NVLink domain. Default: the preset's: 8, or 72 for an NVL72.
   */
  gpus_per_node?: N;
  /**
   * InfiniBand or Ethernet between nodes: one GPU's share of the NICs, one way. In Gbit/s.
   */
  inter_node_gbit_per_gpu?: N;
  /**
   * One NIC's rate, where GPUs share NICs; 0 where each has its own. In Gbit/s.
   */
  nic_gbit?: N;
  /**
   * `infiniband`, which stands for RoCE too, or AWS's `efa`.
   */
  fabric?: 'infiniband' | 'efa';
  /**
   * The RAM of one server, which limits offload; 0 is what is usual for the accelerator. In GiB.
   */
  host_memory_gib?: N;
}

export interface Training<N = Amount> {
  /**
   * Only layouts that it accepts are offered.
   */
  framework?: 'megatron' | 'torchtitan' | 'fsdp' | 'nanotron' | 'deepspeed';
  /**
   * The precision of the GEMMs.
   */
  precision?: 'bf16' | 'fp16' | 'fp8' | 'fp4';
  /**
   * Tokens in one optimizer step. In tokens.
   */
  batch_tokens?: N;
  /**
   * How far a layout's batch may be from that; 0 is exact. As a fraction.
   */
  batch_tolerance?: N;
  /**
   * The gradients' precision on the wire; `default` is the framework's.
   */
  grad_reduce?: 'default' | 'bf16' | 'fp32';
  /**
   * `legacy` kernels are of 2023 and before: the first FlashAttention, or none. `early-hopper` has the H100's slower attention of 2024.
   */
  kernels?: 'current' | 'legacy' | 'early-hopper';
  /**
   * The framework overlaps communication with compute.
   */
  overlap?: boolean;
  /**
   * Attention does not store its scores.
   */
  flash_attention?: boolean;
  /**
   * The output layer and cross-entropy run in chunks, and keep no logits.
   */
  fused_loss?: boolean;
  /**
   * MoE: the busiest expert rank's tokens over the mean.
   */
  routing_imbalance?: N;
  /**
   * MoE: as benchmarks force it. If false, a `routing_imbalance` of 1 stands for that of measured runs with a real router.
   */
  balanced_routing?: boolean;
  /**
   * MoE: every expert is padded or cut to this many times the mean load. At 0 no token is dropped.
   */
  capacity_factor?: N;
  /**
   * Your software is not the framework, only nearest to it. The error band and the memory margin are wider.
   */
  own_stack?: boolean;
  /**
   * Replays the fixed part of each `layer`, or the `full` iteration with fused experts.
   */
  cuda_graphs?: 'none' | 'layer' | 'full';
  /**
   * How FP8 tensors are scaled.
   */
  fp8_recipe?: 'delayed' | 'tensorwise' | 'blockwise' | 'mxfp8';
  /**
   * Under FP8 or FP4, attention runs in FP8 too.
   */
  fp8_attention?: boolean;
  /**
   * Modules of multi-token prediction, on the last stage.
   */
  mtp_layers?: N;
  /**
   * AdamW with FP32 state, BF16 moments, all state in BF16 and no master weights, or 8-bit moments; or Muon.
   */
  optimizer?: 'adamw' | 'adamw-bf16-moments' | 'adamw-bf16' | 'adamw-8bit' | 'muon';
  /**
   * Train every weight, or LoRA adapters beside frozen weights of 16 or, in QLoRA, 4 bits.
   */
  method?: 'full' | 'lora' | 'qlora';
  /**
   * The rank of each adapter.
   */
  lora_rank?: N;
  /**
   * The softmax-attention projections, or `all` linear layers but routed experts, routers and the output layer. With `embeddings`, those and the output layer are trained whole.
   */
  lora_targets?:
    | ('attention' | 'all' | 'attention embeddings' | 'all embeddings')
    | ('attention' | 'all' | 'embeddings')[];
  /**
   * What lives in the host's memory. Weights need ZeRO 3.
   *
   * @minItems 0
   * @maxItems 3
   */
  offload?: ('activations' | 'optimizer' | 'weights')[];
  /**
   * The share of the activations that go to the host, where they are offloaded. As a fraction. Default: 1, or 0.25 under `megatron`.
   */
  offload_share?: N;
  /**
   * The share of a GPU's memory that a `safe` layout leaves free. As a fraction. Default: [as measured](accuracy.md#the-memory-margin); wider with `own_stack`.
   */
  memory_margin?: N;
}

export interface TeachingConstants<N = Amount> {
  /**
   * The memory of one GPU. In B.
   */
  capacity_bytes?: N;
  /**
   * The weights, gradients and optimizer state of one replica. In B.
   */
  state_bytes?: N;
  /**
   * The activations for each token of a sequence. In B.
   */
  activation_bytes_per_token?: N;
  /**
   * The compute of a step, on one GPU. In s.
   */
  work_seconds?: N;
  /**
   * The micro-batches in the pipeline.
   */
  micro_batches?: N;
  /**
   * What the tensor all-reduce sends for a token. In B.
   */
  tensor_bytes_per_token?: N;
  /**
   * The bandwidth inside a node, as over NVLink. In B/s.
   */
  in_node_bytes_per_s?: N;
  /**
   * The bandwidth between nodes, as over InfiniBand. In B/s.
   */
  inter_node_bytes_per_s?: N;
  /**
   * The gradient all-reduce, at its longest. In s.
   */
  gradient_seconds?: N;
}

export interface Phase<N = Amount> {
  /**
   * The tokens in a sequence. In tokens.
   */
  seq: N;
  /**
   * The tokens to train. The least time wins. In tokens.
   */
  tokens?: N;
  /**
   * The time to train for, in place of `tokens`. The most tokens win. In s.
   */
  seconds?: N;
  /**
   * The GPUs in this phase. Default: `cluster.gpus`.
   */
  gpus?: N;
  /**
   * The batch in this phase. In tokens. Default: `training.batch_tokens`.
   */
  batch_tokens?: N;
  /**
   * The length of packed documents that are masked from each other. In tokens. Default: one document to a sequence.
   */
  document_length?: N;
  /**
   * Documents of mixed length: a preset, or their lengths. A longer one than `seq` is cut to it, and the batch counts real tokens. Default: all of one length.
   */
  documents?: string | Documents<N>;
  /**
   * How `documents` become micro-batches.
   */
  packing?: 'padded' | 'packed' | 'balanced' | 'dynamic' | 'hybrid' | 'best';
}

export interface LayoutFields<N = Amount> {
  /**
   * Replicas that each take a part of the batch. dp · tp · pp · cp + `idle_gpus` is the number of GPUs.
   */
  dp?: N;
  /**
   * Ranks that split each GEMM.
   */
  tp?: N;
  /**
   * Stages that each hold some of the layers.
   */
  pp?: N;
  /**
   * Ranks that split each sequence.
   */
  cp?: N;
  /**
   * Ranks that share out the experts of an MoE layer.
   */
  ep?: N;
  /**
   * Ranks that split the GEMMs of one expert.
   */
  etp?: N;
  /**
   * Chunks on a pipeline stage: 1 is the 1F1B schedule, and more are interleaved.
   */
  vpp?: N;
  /**
   * 1 shards the optimizer, 2 the gradients too, and 3 (FSDP) the weights too.
   */
  zero?: N;
  /**
   * The ranks that ZeRO shards over. Fewer than dp · cp is HSDP.
   */
  shard_group?: N;
  /**
   * Sequences in a micro-batch.
   */
  micro_batch?: N;
  /**
   * Sequences in a step.
   */
  global_batch?: N;
  /**
   * The activations that are computed again in the backward pass.
   */
  recompute?: 'none' | 'selective' | 'full';
  /**
   * Tensor-parallel ranks also split the residual stream and the norms.
   */
  sequence_parallel?: boolean;
  /**
   * How context-parallel ranks exchange: ring attention, or all-to-all (Ulysses).
   */
  cp_comm?: 'ring' | 'a2a';
  /**
   * GPUs that are left out.
   */
  idle_gpus?: N;
  /**
   * How tokens reach their experts: NCCL's all-to-all, DeepEP or HybridEP.
   */
  dispatcher?: 'alltoall' | 'deepep' | 'hybridep';
  /**
   * One micro-batch's expert traffic runs beside another's compute.
   */
  ep_overlap?: boolean;
  /**
   * What `selective` runs again, by Megatron's names. None listed is the framework's own choice.
   *
   * @minItems 0
   * @maxItems 8
   */
  recompute_modules?: (
    | 'core_attn'
    | 'layernorm'
    | 'mla_up_proj'
    | 'moe_act'
    | 'mlp_act'
    | 'mlp'
    | 'shared_experts'
    | 'moe'
  )[];
  /**
   * The layers on each pipeline stage.
   *
   * @minItems 1
   * @maxItems 1024
   */
  stage_layers?: N[];
}

export interface SwitchSettings<N = Amount> {
  /**
   * A stated time, a restart from stated parts, resharding GPU to GPU, or a restart fitted on published times. Default: `restart`; `fixed` beside `seconds` or under the teaching formula.
   */
  method?: 'fixed' | 'restart' | 'reshard' | 'fitted';
  /**
   * `fixed`: the whole cost. In s.
   */
  seconds?: N;
  /**
   * `restart`: launching the job. In s.
   */
  startup_seconds?: N;
  /**
   * `restart`, and `reshard` after a failure: the checkpoint store's rate for the whole job. In GB/s.
   */
  storage_gb_per_s?: N;
  /**
   * `restart`: how many times longer a checkpoint takes to load into another layout.
   */
  resharded_load_factor?: N;
  /**
   * `reshard`: forming the new NCCL process groups. In s.
   */
  regroup_seconds?: N;
  /**
   * `fitted`: a whole restart as you measured it, in the place of the fit. In s. Default: the fit.
   */
  restart_seconds?: N;
}

export interface ControllerSettings<N = Amount> {
  /**
   * The relative standard deviation of a throughput estimate. As a fraction.
   */
  noise?: N;
  /**
   * The seed of the noise.
   */
  seed?: N;
  /**
   * `hysteresis`: the relative gain that counts. As a fraction.
   */
  threshold?: N;
  /**
   * `hysteresis`: how long that gain must last. In s.
   */
  dwell_seconds?: N;
  /**
   * The time between decisions, besides those at each change of workload. In s. Default: 10 s, growing to 0.01% of the time gone by, and the dwell with it.
   */
  interval_seconds?: N;
  /**
   * `simulate`: a slowdown that the learning controller has to find.
   */
  fault?: Fault<N>;
}

export interface WorkloadSettings<N = Amount> {
  /**
   * The seed of drawn lengths and failures.
   */
  seed?: N;
  /**
   * The batch climbs in equal stages to the phase's own.
   */
  batch_ramp?: BatchRamp<N>;
  /**
   * Lengths that vary by step. They replace `phases`, with a phase to a bucket.
   */
  lengths?: Lengths<N>;
  /**
   * Nodes that leave and return.
   */
  failures?: Failures<N>;
}

export interface Price<N = Amount> {
  /**
   * The price of one GPU for an hour.
   */
  per_gpu_hour?: N;
  /**
   * The currency's sign or code.
   */
  currency?: string;
}

export interface Calibration<N = Amount> {
  /**
   * The runs, gathered by the model, cluster and software stack that they share.
   *
   * @minItems 0
   * @maxItems 2000
   */
  jobs?: MeasuredJob<N>[];
}

export interface LayerGroup<N = Amount> {
  /**
   * How many layers are of this kind.
   */
  count: N;
  /**
   * Their softmax attention. Default: none.
   */
  attention?: Attention<N>;
  /**
   * Their Mamba-2, linear attention or short convolution. Default: none.
   */
  mixer?: LinearMixer<N>;
  /**
   * Their MLP or experts. Default: none.
   */
  mlp?: Mlp<N>;
  /**
   * The norms in a layer.
   */
  norms?: N;
  /**
   * These layers come first, and do not alternate with the rest.
   */
  leading?: boolean;
  /**
   * Each layer's own token embedding, as in Gemma 4 E2B. Default: none.
   */
  embedding?: LayerEmbedding<N>;
  /**
   * Above 1 marks hyper-connections (mHC).
   */
  residual_streams?: N;
  /**
   * Small ones in each layer that no other field counts.
   */
  extra_params?: N;
}

export interface Accelerator<N = Amount> {
  /**
   * What the page calls it. Default: Own accelerator.
   */
  name?: string;
  /**
   * The preset that gives its efficiencies, and any figure left out. Default: `h100-sxm`.
   */
  like?: string;
  /**
   * The peak dense BF16 rate. In TFLOP/s. Default: the preset's.
   */
  bf16_tflops?: N;
  /**
   * The peak dense FP8 rate; 0 where it has none. In TFLOP/s. Default: scales with `bf16_tflops`.
   */
  fp8_tflops?: N;
  /**
   * The fastest BF16 GEMM measured; 0 where it is not known. In TFLOP/s. Default: scales with `bf16_tflops`.
   */
  best_matmul_tflops?: N;
  /**
   * The HBM of one GPU. In GiB. Default: the preset's.
   */
  memory_gib?: N;
  /**
   * The bandwidth of its HBM. In TB/s. Default: the preset's.
   */
  memory_tb_per_s?: N;
  /**
   * NVLink, xGMI or PCIe, from one GPU to the rest of its node, one way. In GB/s. Default: the preset's.
   */
  in_node_gb_per_s?: N;
  /**
   * To one other GPU of its node, one way: less on a mesh than by NVSwitch. In GB/s. Default: scales with `in_node_gb_per_s`.
   */
  peer_gb_per_s?: N;
  /**
   * The peak dense FP4 rate; 0 where it has none. In TFLOP/s. Default: scales with `bf16_tflops`.
   */
  fp4_tflops?: N;
  /**
   * PCIe or NVLink-C2C to the host, one way. In GB/s. Default: the preset's.
   */
  host_gb_per_s?: N;
  /**
   * GPUs of a node reach each other directly, and not through the host's memory. Default: the preset's.
   */
  peer_to_peer?: boolean;
}

export interface Documents<N = Amount> {
  /**
   * A published histogram.
   */
  preset?: string;
  /**
   * The median of a log-normal distribution. In tokens.
   */
  median?: N;
  /**
   * Rows of `[from, to, count]`, with both ends included.
   *
   * @minItems 1
   * @maxItems 10000
   */
  histogram?: N[][];
  /**
   * Your own documents' lengths, which are drawn from at random. In tokens.
   *
   * @minItems 1
   * @maxItems 1000000
   */
  lengths?: N[];
  /**
   * The standard deviation of the lengths' logarithm. A median needs it. Other lengths are stretched about their median until they have it. Default: their own.
   */
  sigma?: N;
}

export interface Fault<N = Amount> {
  /**
   * The kind of time that is slower than predicted.
   */
  kind?:
    | 'inter_node'
    | 'in_node'
    | 'compute'
    | 'matmul'
    | 'attention'
    | 'memory_bound'
    | 'host'
    | 'gradient'
    | 'bubble';
  /**
   * How many times longer it takes.
   */
  factor?: N;
}

export interface BatchRamp<N = Amount> {
  /**
   * The first batch, which climbs to the phase's own. In tokens.
   */
  from_tokens: N;
  /**
   * The share of the run that the ramp takes. As a fraction.
   */
  share?: N;
  /**
   * The equal stages in which it climbs.
   */
  stages?: N;
}

export interface Lengths<N = Amount> {
  /**
   * Your own length for each step, in place of drawn ones: a list, or text with repeats folded, `4096x20 812`.
   */
  trace?: N[] | string;
  /**
   * The median of the log-normal distribution of drawn lengths. In tokens.
   */
  median?: N;
  /**
   * The standard deviation of their logarithm.
   */
  sigma?: N;
  /**
   * The longest that is drawn. In tokens.
   */
  longest?: N;
  /**
   * The steps that are drawn.
   */
  steps?: N;
  /**
   * The mean number of steps for which a drawn length holds.
   */
  run_steps?: N;
  /**
   * A length is padded up to the next of these. In tokens. Default: the powers of two from 128.
   *
   * @minItems 0
   * @maxItems 64
   */
  buckets?: N[];
}

export interface Failures<N = Amount> {
  /**
   * The failures of one node in a day.
   */
  per_node_day?: N;
  /**
   * The mean time until a failed node returns. In s.
   */
  repair_seconds?: N;
  /**
   * A failure costs the work since the last checkpoint. In s.
   */
  checkpoint_seconds?: N;
  /**
   * Outages at stated times.
   *
   * @minItems 0
   * @maxItems 1000
   */
  events?: Outage<N>[];
}

export interface MeasuredJob<N = Amount> {
  /**
   * A preset, or a shape.
   */
  model: string | GroupedShape<N> | ShorthandShape<N>;
  /**
   * The GPUs and their network.
   */
  cluster?: Cluster<N>;
  /**
   * The software.
   */
  training?: Training<N>;
  /**
   * Its measured steps.
   *
   * @minItems 0
   * @maxItems 2000
   */
  runs?: MeasuredRun<N>[];
}

export interface Attention<N = Amount> {
  /**
   * The query heads.
   */
  heads: N;
  /**
   * The key and value heads, which divide `heads`. Fewer is GQA. Default: `heads`.
   */
  kv_heads?: N;
  /**
   * The width of a head. Under MLA, its part without RoPE. Default: `hidden` / `heads`.
   */
  head_dim?: N;
  /**
   * The width of a value head; 0 is `head_dim`.
   */
  value_head_dim?: N;
  /**
   * MLA and compressed attention: the rank of the queries.
   */
  q_lora_rank?: N;
  /**
   * Above 0 marks MLA: the rank of the keys and values.
   */
  kv_lora_rank?: N;
  /**
   * MLA: the part of a head that RoPE rotates.
   */
  rope_head_dim?: N;
  /**
   * A token sees this many before it; 0 is all. In tokens.
   */
  window?: N;
  /**
   * A token sees only its own chunk of this length; 0 is none. In tokens.
   */
  chunk?: N;
  /**
   * The query, key and value projections have a bias.
   */
  qkv_bias?: boolean;
  /**
   * The output projection has a bias.
   */
  output_bias?: boolean;
  /**
   * Each head has a learned attention sink.
   */
  sinks?: boolean;
  /**
   * How queries and keys are normalised.
   */
  qk_norm?: 'none' | 'per_head' | 'full';
  /**
   * Gated attention: a gate scales each head's output, or each element of it.
   */
  output_gate?: 'none' | 'per_head' | 'full';
  /**
   * The three projections are one module, so LoRA gives them one adapter.
   */
  fused_qkv?: boolean;
  /**
   * One projection gives both the keys and the values.
   */
  keys_as_values?: boolean;
  /**
   * The layer uses an earlier layer's keys and values.
   */
  borrows_kv?: boolean;
  /**
   * Above 0 marks sparse attention: the keys that an indexer picks for a query.
   */
  selected_keys?: N;
  /**
   * The heads of the layer's indexer; with 0 it shares an earlier layer's.
   */
  index_heads?: N;
  /**
   * The width of an indexer's head.
   */
  index_head_dim?: N;
  /**
   * Above 0 marks DeepSeek V4's compressed attention: its output's groups.
   */
  output_groups?: N;
  /**
   * Compressed attention: the width that each group is narrowed to.
   */
  output_rank?: N;
  /**
   * Compressed attention: the tokens in one key; with 0 it has only a window.
   */
  compress_ratio?: N;
}

export interface LinearMixer<N = Amount> {
  /**
   * Mamba-2, a gated delta net, Kimi's delta attention, or a short convolution.
   */
  kind: 'none' | 'mamba2' | 'gated_delta' | 'kimi_delta' | 'short_conv';
  /**
   * The value heads. A short convolution has none. Default: none.
   */
  heads?: N;
  /**
   * The width of a value head. It is needed beside `heads`. Default: none.
   */
  head_dim?: N;
  /**
   * The query and key heads, or Mamba's groups. Default: `heads`.
   */
  key_heads?: N;
  /**
   * The width of a key, or Mamba's state size. Default: `head_dim`.
   */
  key_dim?: N;
  /**
   * The length of the short causal convolution. In tokens.
   */
  conv_kernel?: N;
  /**
   * The tokens that the scan takes at once. In tokens.
   */
  chunk?: N;
  /**
   * The input and output projections have a bias.
   */
  bias?: boolean;
  /**
   * The convolution has a bias.
   */
  conv_bias?: boolean;
  /**
   * The scan's output has a norm.
   */
  output_norm?: boolean;
  /**
   * The modules that the input projection is, each with its LoRA adapter.
   */
  input_modules?: N;
}

export interface Mlp<N = Amount> {
  /**
   * The width of the MLP, or of one routed expert.
   */
  ffn: N;
  /**
   * The MLP has three matrices, as with SwiGLU, and not two.
   */
  gated?: boolean;
  /**
   * The MLP has biases.
   */
  bias?: boolean;
  /**
   * The routed experts of an MoE layer; 0 is a dense layer.
   */
  experts?: N;
  /**
   * The experts that each token goes to. It is needed beside `experts`.
   */
  top_k?: N;
  /**
   * The width of the expert that every token goes to.
   */
  shared_expert_ffn?: N;
  /**
   * The shared expert has a gate of its own.
   */
  shared_expert_gate?: boolean;
  /**
   * The router has a bias.
   */
  router_bias?: boolean;
  /**
   * Above 0, the routed experts work on tokens narrowed to this width.
   */
  latent?: N;
  /**
   * The gate and up projections are one module, so LoRA gives them one adapter.
   */
  fused_gate?: boolean;
}

export interface LayerEmbedding<N = Amount> {
  /**
   * The width of the layer's own embedding.
   */
  width: N;
  /**
   * The rows of its table.
   */
  vocab: N;
}

export interface Outage<N = Amount> {
  /**
   * When the nodes are lost, from the start of the run. In s.
   */
  at_seconds: N;
  /**
   * How many are lost.
   */
  nodes?: N;
  /**
   * How long they are away. In s. Default: they never return.
   */
  down_seconds?: N;
}

export interface MeasuredRun<N = Amount> {
  /**
   * What the page calls the run.
   */
  id?: string;
  /**
   * The tokens in a sequence. In tokens.
   */
  seq: N;
  /**
   * The length of masked documents; 0 for none. In tokens.
   */
  document_length?: N;
  /**
   * The layers in the pipeline's first chunk. Default: the framework's split.
   */
  first_chunk_layers?: N;
  /**
   * The layers in its last chunk. Default: the framework's split.
   */
  last_chunk_layers?: N;
  /**
   * The time of one optimizer step. In s.
   */
  step_time_s: N;
  /**
   * On the fullest GPU. Above the prediction, it widens the margin of safe layouts. In GiB.
   */
  peak_memory_gib?: N;
  /**
   * PyTorch's allocated or reserved peak; the device's is not used. Default: `allocated`.
   */
  memory_kind?: 'allocated' | 'reserved' | 'device';
  /**
   * Replicas that each take a part of the batch. dp · tp · pp · cp + `idle_gpus` is the number of GPUs.
   */
  dp?: N;
  /**
   * Ranks that split each GEMM.
   */
  tp?: N;
  /**
   * Stages that each hold some of the layers.
   */
  pp?: N;
  /**
   * Ranks that split each sequence.
   */
  cp?: N;
  /**
   * Ranks that share out the experts of an MoE layer.
   */
  ep?: N;
  /**
   * Ranks that split the GEMMs of one expert.
   */
  etp?: N;
  /**
   * Chunks on a pipeline stage: 1 is the 1F1B schedule, and more are interleaved.
   */
  vpp?: N;
  /**
   * 1 shards the optimizer, 2 the gradients too, and 3 (FSDP) the weights too.
   */
  zero?: N;
  /**
   * The ranks that ZeRO shards over. Fewer than dp · cp is HSDP.
   */
  shard_group?: N;
  /**
   * Sequences in a micro-batch.
   */
  micro_batch?: N;
  /**
   * Sequences in a step.
   */
  global_batch: N;
  /**
   * The activations that are computed again in the backward pass.
   */
  recompute?: 'none' | 'selective' | 'full';
  /**
   * Tensor-parallel ranks also split the residual stream and the norms.
   */
  sequence_parallel?: boolean;
  /**
   * How context-parallel ranks exchange: ring attention, or all-to-all (Ulysses).
   */
  cp_comm?: 'ring' | 'a2a';
  /**
   * How tokens reach their experts: NCCL's all-to-all, DeepEP or HybridEP.
   */
  dispatcher?: 'alltoall' | 'deepep' | 'hybridep';
  /**
   * One micro-batch's expert traffic runs beside another's compute.
   */
  ep_overlap?: boolean;
  /**
   * What `selective` runs again, by Megatron's names. None listed is the framework's own choice.
   *
   * @minItems 0
   * @maxItems 8
   */
  recompute_modules?: (
    | 'core_attn'
    | 'layernorm'
    | 'mla_up_proj'
    | 'moe_act'
    | 'mlp_act'
    | 'mlp'
    | 'shared_experts'
    | 'moe'
  )[];
}
