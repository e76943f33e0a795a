import type { LabelParts, Layout } from './layout.ts';

/** A layout, and what its fullest GPU holds. The three parts sum to `required_memory_gib`. */
export interface FilledLayout {
  layout: Layout;
  label: string;
  label_parts: LabelParts;
  /** tp × pp × cp */
  gpus_per_replica: number;
  fits: boolean;
  safe: boolean;
  /** Weights, gradients and optimizer state. */
  state_gib: number;
  activations_gib: number;
  /** Logits, buffers, the allocator's slack and the runtime. */
  other_gib: number;
  required_memory_gib: number;
}

export interface MemoryPoint {
  seq: number;
  /** At a phase's length, the plan's layout. Null where nothing fits. */
  held: FilledLayout | null;
  /** The layout that was given up last, as it would be at this length. */
  former: FilledLayout | null;
  /** `former` was held at the length before. */
  changes: boolean;
  text: string;
}

/** A GPU's memory at round lengths around the run's, on its first phase's GPUs and batch. */
export interface MemoryCurve {
  gpus: number;
  capacity_gib: number;
  /** By rising length. */
  points: MemoryPoint[];
}
