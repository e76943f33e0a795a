import type { Accelerator, Framework, Scenario } from './scenario.ts';

export interface Example {
  name: string;
  label: string;
  description: string;
  scenario: Scenario;
}

export interface Catalog {
  engine_version: string;
  models: { name: string; total_params: number; active_params: number }[];
  accelerators: (Required<Accelerator<number>> & { label: string; gpus_per_node: number })[];
  networks: { name: string; label: string; gbit_per_gpu: number }[];
  frameworks: { name: Framework; label: string }[];
  /** Ready scenarios. The first is the teaching one, and the second its real-model companion. */
  examples: Example[];
  limits: Record<'gpus' | 'seq' | 'batch_tokens' | 'phases' | 'trace_rows' | 'text_bytes', number>;
}
