import type { Layout, LayoutRequest, Result } from './layout.ts';
import type { Scenario, ScenarioRequest } from './scenario.ts';

export type MapAxis = 'gpus' | 'inter_node_gbit_per_gpu' | 'memory_gib' | 'batch_tokens';

/** Lays out a map of `size` by `size` cells, or fewer where an axis has too few valid values. */
export interface MapGridRequest extends ScenarioRequest {
  axis: MapAxis;
  size?: number;
}

export interface MapGrid {
  axis: MapAxis;
  axis_label: string;
  /** The columns' sequence lengths and the rows' values, both rising. */
  seqs: number[];
  values: number[];
  /** The scenario's phases, with the nearest cell of each. */
  path: { seq: number; value: number; column: number; row: number }[];
}

/** Searches the cells of the given columns and rows. A tile of a map is one such request. */
export interface MapRequest extends ScenarioRequest {
  axis: MapAxis;
  seqs: number[];
  values: number[];
  /** A layout to hold in every cell, with dp rescaled and its tuning free. */
  pinned?: LayoutRequest;
}

/** Each array holds a cell at `row * seqs.length + column`. */
export interface MapReport {
  /** The distinct best layouts, by their degrees other than dp, which follows from the GPUs. */
  regions: { label: string; degrees: Omit<Layout, 'dp'> }[];
  /** An index into `regions`, or -1 where nothing fits. */
  region: number[];
  tokens_per_s: number[];
  tokens_per_s_per_gpu: number[];
  /** The share of throughput lost by holding `pinned`; 1 where it does not run. */
  pinned_loss?: number[];
}

export interface MapCellRequest extends ScenarioRequest {
  axis: MapAxis;
  seq: number;
  value: number;
}

/** The scenario that opens a cell, and the index of the cell's phase in it. */
export interface MapCell {
  scenario: Scenario;
  phase: number;
  result: Result;
}
