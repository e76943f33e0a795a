import type { Axis } from './layout.ts';
import type { Accelerator, Framework, Scenario } from './scenario.ts';

export interface Example {
  name: string;
  label: string;
  description: string;
  scenario: Scenario;
}

/** A row of the engine's axis table. */
export interface AxisEntry {
  name: Axis;
  label: string;
  kind: 'count' | 'flag' | 'choice' | 'subset';
  min: number;
  max: number;
  /** Of a choice or a subset. */
  names: string[];
  /** Changing it reshards weights or optimizer state. */
  moves_state: boolean;
  is_degree: boolean;
}

export interface Catalog {
  engine_version: string;
  /** Family by family. */
  models: {
    name: string;
    label: string;
    family: string;
    total_params: number;
    active_params: number;
  }[];
  accelerators: (Required<Accelerator<number>> & {
    label: string;
    gpus_per_node: number;
    market: 'data_centre' | 'workstation' | 'consumer';
    /** Of the usual server. */
    host_memory_gib: number;
  })[];
  networks: { name: string; label: string; gbit_per_gpu: number }[];
  /** Presets for a phase's `documents`. */
  documents: { name: string; label: string; credit: string }[];
  frameworks: { name: Framework; label: string }[];
  axes: AxisEntry[];
  /** Ready scenarios. The first is the teaching one, and the second its real-model companion. */
  examples: Example[];
  limits: Record<
    | 'gpus'
    | 'seq'
    | 'batch_tokens'
    | 'phases'
    | 'trace_rows'
    | 'document_lengths'
    | 'document_bins'
    | 'text_bytes',
    number
  >;
}
