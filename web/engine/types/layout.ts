import type { LayoutFields } from './generated/fields.ts';

/** Under the teaching formula a layout has only `dp`, `tp` and `pp`. */
export interface Layout extends LayoutFields<number> {
  dp: number;
  tp: number;
  pp: number;
}

export type Recompute = Required<Layout>['recompute'];
export type CpComm = Required<Layout>['cp_comm'];

export type Axis = Exclude<keyof Layout, 'stage_layers'>;

/** A whole or partial layout, or its text: "dp=8,tp=8". Axes left out take their best value. */
export type LayoutRequest = Partial<Layout> | string;

/** The parts of a label in order, by axis: `{ dp: 'dp 8', zero: 'ZeRO 1' }`. */
export type LabelParts = Record<string, string>;

export type Packing = 'padded' | 'packed' | 'balanced' | 'dynamic' | 'hybrid';

export interface Result {
  /** Only where the workload has `documents`: how they are placed. Tokens are then real ones. */
  packing?: Packing;
  /** Where nothing fits, the layout that comes closest; null where there is no valid layout. */
  layout: Layout | null;
  /** The layout in a few words: "dp 8 · tp 4 · ZeRO 1". */
  label: string;
  label_parts: LabelParts;
  fits: boolean;
  /** It fits with the margin of memory that a recommendation keeps. */
  safe: boolean;
  tokens_per_s: number;
  step_time_s: number | null;
  peak_memory_gib: number | null;
  /** The peak with the allocator's slack and the runtime's own memory: what has to fit. */
  required_memory_gib: number | null;
  /** The GPUs of a server offload more to it than it has. */
  out_of_host_memory: boolean;
  mfu: number | null;
}
