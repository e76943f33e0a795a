import type { LayoutRequest, Result } from './layout.ts';
import type { WorkloadRequest } from './scenario.ts';
import type { Traffic, TrafficAxis } from './traffic.ts';
import type { Trust } from './trust.ts';

export interface ExplainRequest extends WorkloadRequest {
  layout?: LayoutRequest;
  /** False leaves `traffic.matrix` out. */
  matrix?: boolean;
}

export interface Term {
  name: string;
  label: string;
  /** The parallelism that causes it; null for the work itself. */
  axis: TrafficAxis | null;
  /** Seconds for a time term, GiB for a memory term. */
  amount: number;
  formula: string;
  inputs: { symbol: string; value: number; unit: '' | 's' | 'B' | 'B/s' | 'FLOP' | 'FLOP/s' }[];
}

export interface ExplainReport extends Result {
  engine_version: string;
  seq: number;
  gpus: number;
  gpus_per_node: number;
  micro_batches: number;
  time_s: Record<string, number>;
  memory_gib: Record<string, number>;
  /** The allocator's slack and the runtime's own memory, which `fits` also counts. */
  overhead_gib: Record<string, number>;
  required_memory_gib: number;
  capacity_gib: number;
  /** What the GPUs of one server offload to its memory, which `fits` also counts. */
  host_memory_gib: Record<string, number>;
  /** The memory of one server. Null under the teaching formula. */
  host_capacity_gib: number | null;
  /** Every weight, or under LoRA the adapters'. Null under the teaching formula. */
  trainable_params: number | null;
  terms: { time: Term[]; memory: Term[]; overhead: Term[]; host: Term[] };
  traffic: Traffic;
  trust: Trust | null;
  /** In words: why it wins, why it lost, or why it is ruled out. */
  why: string;
}

export interface CompareRequest extends WorkloadRequest {
  layouts: [LayoutRequest, LayoutRequest];
}

export interface TermPair {
  name: string;
  label: string;
  axis: TrafficAxis | null;
  amounts: [number, number];
  /** The second less the first. */
  difference: number;
}

export interface CompareReport {
  results: [Result, Result];
  /** Seconds for the tokens of the first layout's step, so that unequal batches compare. */
  time_s: TermPair[];
  memory_gib: TermPair[];
  capacity_gib: number;
  why: string;
}
