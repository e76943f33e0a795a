import type * as fields from './generated/fields.ts';
import type { Layout, LayoutRequest } from './layout.ts';
import type { ModelShape } from './model.ts';
import type { Amount, Scenario, WorkloadRequest } from './scenario.ts';
import type { LogDigest } from './watch.ts';

/** A run's length, layout and time, named as the columns of a runs table are. */
export type MeasuredRun = fields.MeasuredRun<Amount>;

/** Runs that share a model, a cluster and a software stack, stated as in a scenario. */
export interface MeasuredJob extends fields.MeasuredJob<Amount> {
  model: string | ModelShape;
  runs: MeasuredRun[];
}

/** The user's measured runs. It holds no constant: the engine refits it each time it is loaded. */
export interface Calibration {
  jobs: MeasuredJob[];
}

/**
 * New runs come from `table`, or from one `step_time_s` of `layout` at a workload of the scenario.
 * They are added to the scenario's own calibration. With neither, the report is of that alone.
 */
export interface CalibrateRequest extends Omit<WorkloadRequest, 'scenario'> {
  scenario?: Scenario | string;
  /** The text of a runs table, or of a log. */
  table?: string;
  /** A job's log, or its digest. Its steady steps and peak memory become runs. */
  log?: LogDigest | string;
  /** The text of each file that a `config` cell names, under that cell's path. */
  configs?: Record<string, string>;
  /** Axes left out take their best value. */
  layout?: LayoutRequest;
  step_time_s?: Amount;
}

export interface CalibratedRun {
  id: string;
  /** Its place in `calibration`: `jobs[job].runs[run]`. */
  job: number;
  run: number;
  /** The model, GPUs, length and layout, in a few words. */
  label: string;
  measured_s: number;
  before_s: number;
  after_s: number;
}

/** One kind of cost that a calibration can move. */
export interface CalibratedTerm {
  name: string;
  label: string;
  /** What its time is multiplied by. */
  factor: number;
  /** Relative, at one standard deviation. */
  uncertainty_before: number;
  uncertainty_after: number;
  /** The runs spend enough time in it to tell it from the others. */
  exercised: boolean;
}

export interface SuggestedRun {
  seq: number;
  gpus: number;
  layout: Layout;
  label: string;
  predicted_s: number;
  why: string;
}

export interface CalibrateReport {
  /** A scenario takes this under the same name. */
  calibration: Calibration;
  /** The median relative error of step time; null where there are no runs. */
  error_before: number | null;
  error_after: number | null;
  runs: CalibratedRun[];
  terms: CalibratedTerm[];
  /** The two runs most worth measuring next; empty without a scenario. */
  next_runs: SuggestedRun[];
  /** Rows that were left out, and why. */
  warnings: string[];
}

export interface TableConfigsRequest {
  /** The text of a runs table. */
  table: string;
}

export interface TableConfigsReport {
  /** The files that its `config` cells name, each once. */
  paths: string[];
}

export interface PredictRequest {
  /** The text of a runs table. */
  table: string;
  /** The text of each file that a `config` cell names, under that cell's path. */
  configs?: Record<string, string>;
  /** Lends the rows its model, cluster, training and calibration. */
  scenario?: Scenario | string;
}

export interface Prediction {
  id: string;
  step_time_s: number;
  peak_memory_gib: number;
  reserved_memory_gib: number;
  fits: boolean;
  /** Nine in ten measured step times lie within this fraction of the prediction. */
  error_band: number;
  /** It fits with the memory margin that a recommendation keeps. */
  safe: boolean;
}

export interface PredictReport {
  rows: Prediction[];
  warnings: string[];
}
