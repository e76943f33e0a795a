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
  /** Phases of the scenario to search too, counted from 0, each on its own workload. */
  phases?: number[];
  /** A layout to hold in every cell, with dp rescaled and its tuning free. */
  pinned?: LayoutRequest;
}

/** A best layout by its degrees other than dp, which follows from the GPUs. */
export interface MapRegion {
  label: string;
  degrees: Omit<Layout, 'dp'>;
  /** tp × pp × cp */
  gpus_per_replica: number;
}

/** Each array holds a cell at `row * seqs.length + column`. */
export interface MapReport {
  /** The distinct best layouts. */
  regions: MapRegion[];
  /** An index into `regions`, or -1 where nothing fits. */
  region: number[];
  tokens_per_s: number[];
  tokens_per_s_per_gpu: number[];
  /** The share of throughput lost by holding `pinned`; 1 where it does not run. */
  pinned_loss?: number[];
  /** What is held of `pinned`: "tp 8 · cp 8 · ZeRO 1". */
  pinned_label?: string;
  /** A cell for each of the request's `phases`. */
  phases?: MapReport;
}

/** Redraws a searched map in few regions, each of layouts that tie with the best in its cells. */
export interface MapTiesRequest extends Pick<MapRequest, 'scenario' | 'axis' | 'seqs' | 'values'> {
  map: Pick<MapReport, 'regions' | 'region' | 'tokens_per_s'>;
}

export interface MapTies {
  /** The share of the best layout's speed within which another ties with it. */
  tie_band: number;
  /** Each of degrees within one doubling, as in "tp 8 · cp 5–8". `degrees` are its largest. */
  regions: MapRegion[];
  /** For each cell, an index into `regions`, or -1 where nothing fits. */
  region: number[];
  /** For each cell, the share of the best's speed that its region's layout gives up. */
  loss: number[];
}

export interface MapCellRequest extends ScenarioRequest {
  axis: MapAxis;
  seq: number;
  value: number;
}

/** How the scenario that opens a cell differs from the one that was given. */
export interface MapCellChange {
  /** The top-level figure on the map's axis. */
  value_before: number;
  value_after: number;
  /** The phases that state another figure, and keep it. */
  phases_with_own_value: number;
  /** The unit of the amounts. */
  phase_unit: 'tokens' | 'seconds';
  /** The length of the cell's phase; null where the run already had it. */
  added_amount: number | null;
  run_amount_before: number;
  run_amount_after: number;
}

/** The scenario that opens a cell, and the index of the cell's phase in it. */
export interface MapCell {
  scenario: Scenario;
  phase: number;
  change: MapCellChange;
  result: Result;
}
