import type { InputProblem } from './commands.ts';
import type { SwitchSettings } from './generated/fields.ts';
import type { Layout, LayoutRequest } from './layout.ts';
import type { ScenarioRequest } from './scenario.ts';

export type {
  BatchRamp,
  ControllerSettings,
  Failures,
  Lengths,
  Outage,
  SwitchSettings,
  WorkloadSettings,
} from './generated/fields.ts';

export type SwitchMethod = Required<SwitchSettings>['method'];

/** What a job tells its controller: one line of `shardshift control`. */
export interface Observation {
  /** The workload that runs next. Left out, `gpus` and `batch_tokens` are the scenario's. */
  seq: number | string;
  gpus?: number | string;
  batch_tokens?: number | string;
  /** What has just run, in the layout last answered. `step_time_s` is the mean of `steps`. */
  measured?: { seq?: number | string; steps?: number; step_time_s: number } | null;
  /** That layout failed. */
  out_of_memory?: boolean;
  /** What the job runs, where that is not the layout last answered. */
  running?: LayoutRequest;
  /** The steps that the workload has left, where the job knows. */
  remaining_steps?: number;
}

/** The kind of time that most likely explains why steps are off their prediction. */
export interface Finding {
  kind: string;
  label: string;
  factor: number;
  probability: number;
}

export interface ControlAdvice {
  /** At a new workload, `stay` keeps the sharding, and may change the micro-batch or recompute. */
  action: 'stay' | 'switch' | 'none';
  layout: Layout | null;
  predicted_step_time_s: number | null;
  why: string;
  reason:
    | 'start'
    | 'cannot_run'
    | 'out_of_memory'
    | 'pays'
    | 'trial'
    | 'prepares'
    | 'fastest'
    | 'within_doubt'
    | 'costs_too_much'
    | 'unmeasured'
    | 'nothing_fits'
    | 'cannot_resume';
  label: string | null;
  /** What became of the measurement. An outlier is held back, and counts once it has lasted. */
  measured: 'counted' | 'warm_up' | 'outlier' | 'lasting_change' | null;
  finding: Finding | null;
}

export interface ControllerOptions {
  /** True lets it read the scenario's phases, and plan ahead through them. */
  phases?: boolean | undefined;
  /** What an earlier controller for the same scenario saved. */
  state?: string | undefined;
}

export interface ControlRequest extends ScenarioRequest, ControllerOptions {
  observations: Observation[];
}

export interface ControlReport {
  answers: (ControlAdvice | { error: InputProblem })[];
  state: string;
}
