import type { Calibration } from './calibrate.ts';
import type { ControlSettings } from './control.ts';
import type { Axis } from './layout.ts';
import type { ModelShape } from './model.ts';

/** A number, or one as people type it: "128k", "15T", "8,192". */
export type Amount = number | string;

export type CostModelName = 'transformer' | 'teaching';
export type Framework = 'megatron' | 'torchtitan' | 'fsdp' | 'nanotron' | 'deepspeed';
export type Precision = 'bf16' | 'fp16' | 'fp8';

/** Figures left out are those of the preset named by `like`, whose efficiencies also apply. */
export interface Accelerator<N = Amount> {
  name?: string;
  like?: string;
  bf16_tflops?: N;
  fp8_tflops?: N;
  best_matmul_tflops?: N;
  memory_gib?: N;
  memory_tb_per_s?: N;
  in_node_gb_per_s?: N;
  peer_gb_per_s?: N;
}

export interface Cluster<N = Amount> {
  accelerator?: string | Accelerator<N>;
  gpus?: N;
  gpus_per_node?: N;
  inter_node_gbit_per_gpu?: N;
}

export interface Training<N = Amount> {
  framework?: Framework;
  precision?: Precision;
  batch_tokens?: N;
  batch_tolerance?: N;
  grad_reduce?: 'default' | 'bf16' | 'fp32';
  /** `legacy`: those of 2023 and before, with the first FlashAttention or none. */
  kernels?: 'current' | 'legacy';
  overlap?: boolean;
  flash_attention?: boolean;
  fused_loss?: boolean;
  routing_imbalance?: N;
}

export interface TeachingConstants<N = Amount> {
  capacity_bytes?: N;
  state_bytes?: N;
  activation_bytes_per_token?: N;
  work_seconds?: N;
  micro_batches?: N;
  tensor_bytes_per_token?: N;
  in_node_bytes_per_s?: N;
  inter_node_bytes_per_s?: N;
  gradient_seconds?: N;
}

/** The phases of a scenario are all in `tokens` or all in `seconds`. */
export interface Phase<N = Amount> {
  seq: N;
  tokens?: N;
  seconds?: N;
  gpus?: N;
  batch_tokens?: N;
  document_length?: N;
}

export interface Scenario extends ControlSettings {
  $schema?: string;
  version: number;
  engine_version?: string;
  name?: string;
  cost_model?: CostModelName;
  model?: string | ModelShape;
  cluster?: Cluster;
  training?: Training;
  teaching?: TeachingConstants;
  phases?: Phase[];
  search?: Partial<Record<Axis, (number | string | boolean)[]>>;
  calibration?: Calibration;
}

/** `scenario` is an object, or the text of a file so that an error can name its line. */
export interface ScenarioRequest {
  scenario: Scenario | string;
}

/**
 * One workload of a scenario: phase `phase`, counted from 0, or else the top-level cluster and
 * batch. `seq`, `gpus` and `batch_tokens` override either.
 */
export interface WorkloadRequest extends ScenarioRequest {
  phase?: number | string;
  seq?: Amount;
  gpus?: Amount;
  batch_tokens?: Amount;
}

/** A scenario with every default filled in and every number read. It is itself a valid scenario. */
export interface ResolvedScenario extends Scenario {
  cost_model: CostModelName;
  cluster: Required<Cluster<number>>;
  training: Required<Training<number>>;
  teaching: Required<TeachingConstants<number>>;
  phases: Phase<number>[];
}

export interface ScenarioReport {
  engine_version: string;
  /** As it was given, with text parsed. */
  given: Scenario;
  scenario: ResolvedScenario;
  phase_unit: 'tokens' | 'seconds';
  model: { name: string; shape: ModelShape; total_params: number; active_params: number };
  accelerator: Required<Accelerator<number>> & { label: string };
}

/** A JSON merge patch for a scenario, with the words for its button. */
export interface Remedy {
  text: string;
  patch: Partial<Scenario>;
}
