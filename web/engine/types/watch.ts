import type { ControlAdvice } from './control.ts';
import type { ExportTarget } from './export.ts';
import type { Layout } from './layout.ts';
import type { RestartCost } from './plan.ts';
import type { Scenario } from './scenario.ts';

export type LogForm = 'none' | 'megatron' | 'torchtitan' | 'trainer_state' | 'table';

/** A reading is one logged time: the mean of the steps since the reading before. */
export type ReadingKind = 'steady' | 'warm_up' | 'checkpoint' | 'evaluation' | 'outlier';

export interface LineCounts {
  /** Those that are not blank. */
  total: number;
  readings: number;
  /** The same step again, as from another rank. */
  duplicates: number;
  /** They should have given a time, or were too long to hold. */
  unreadable: number;
  /** They say nothing that is used. */
  other: number;
  /** The numbers of the first five that were unreadable. */
  first_unreadable: number[];
}

/** In a digest a `time` is the seconds that one of its `unit` takes, and 0 means not logged. */
export interface DigestPoint {
  launch: number;
  step: number;
  global_batch: number;
  time: number;
  kind: ReadingKind;
}

export interface DigestLaunch {
  number: number;
  /** Only those that change time or memory. None is a path. */
  arguments: { name: string; value: string }[];
  device: string;
  last_step: number;
  total_steps: number;
  global_batch: number;
  peak_memory_bytes: number;
  memory_kind: 'allocated' | 'reserved' | 'device';
  out_of_memory: boolean;
  /** From the last reading of the launch before to this one's first, and the steps in that time. */
  gap_seconds: number;
  gap_steps: number;
  stretches: {
    first_step: number;
    last_step: number;
    global_batch: number;
    readings: number;
    steps: number;
    time: number;
  }[];
}

/** What is kept of a log of any size. `import`, `calibrate` and `watch` take it for the text. */
export interface LogDigest {
  log_version: number;
  form: LogForm;
  unit: 'step' | 'sample' | 'token' | 'gpu_token';
  /** Of a table: the heading that was read. */
  metric: string;
  /** The steady times hold pauses that the log gives no way to take out. */
  includes_pauses: boolean;
  lines: LineCounts;
  /** The readings of each kind. */
  steady: number;
  warm_up: number;
  checkpoint: number;
  evaluation: number;
  outlier: number;
  launches: DigestLaunch[];
  steady_points: DigestPoint[];
  other_points: DigestPoint[];
}

export interface ReadLogRequest {
  /** The next piece, which may end in mid-line. */
  text: string;
  /** From the reply to the piece before. */
  state?: string | undefined;
  /** TensorBoard names a metric only there. */
  file_name?: string | undefined;
  /** What a table's column holds, in the place of its heading. */
  metric?: string | undefined;
  /** The file was replaced or truncated, and `text` is from its start. */
  reopened?: boolean | undefined;
  /** Nothing follows, so a last line with no line break is read too. */
  at_end?: boolean | undefined;
}

export interface ReadLogReport {
  /** Of all so far. */
  log: LogDigest;
  state: string;
}

export interface WatchRequest {
  /** It gives what the log does not state. */
  scenario?: Scenario | string;
  log: LogDigest | string;
}

interface LabelledLayout {
  layout: Layout;
  label: string;
  label_parts: Record<string, string>;
}

/** What to change in the job's command. */
export interface SwitchFlags {
  target: ExportTarget;
  /** The degrees, and each other flag that is new or has a new value. One word to an element. */
  args: string[];
  /** The same for a shell. */
  text: string;
  remove: string[];
  env: Record<string, string>;
  files: Record<string, string>;
  notes: string[];
}

export interface LogAdvice
  extends Pick<ControlAdvice, 'action' | 'reason' | 'why' | 'layout' | 'predicted_step_time_s'> {
  /** Null where neither the log nor the scenario says. */
  remaining_steps: number | null;
  /** The layout to switch to, or the best that was passed over. */
  alternative:
    | (LabelledLayout & { speedup: number; switch_seconds: number; saved_seconds: number | null })
    | null;
  restart: RestartCost | null;
  /** Null unless the advice is to switch, and a target can state both layouts. */
  flags: SwitchFlags | null;
}

export interface Watched {
  form: LogForm;
  /** The advice, or why there is none. */
  text: string;
  advice: LogAdvice | null;
  /** The latest, in the layout and the workload that the job now has. */
  slowdown: {
    text: string;
    first_step: number;
    ended_at_step: number | null;
    before_s: number;
    during_s: number;
  } | null;
  /** The latest steady steps, against the prediction without them. */
  measured: {
    text: string;
    step_time_s: number;
    predicted_step_time_s: number;
    peak_memory_gib: number | null;
    predicted_memory_gib: number | null;
  } | null;
  step: number;
  total_steps: number | null;
  states_job: boolean;
  /** Neither the log nor the scenario's `baseline` gives the layout, so the best is assumed. */
  assumes_layout: boolean;
  /** What the scenario stood in for, and what is lacking; empty where the log states its job. */
  needs: string;
  /** What was read and what was not. */
  summary: string;
  lines: LineCounts;
  warnings: string[];
  launches: (LabelledLayout & {
    number: number;
    seq: number;
    gpus: number;
    out_of_memory: boolean;
    /** Into this launch, where timestamps show it. */
    restart_seconds: number | null;
  })[];
  /** Steady steps of one batch at one speed. */
  stretches: {
    launch: number;
    first_step: number;
    last_step: number;
    global_batch: number;
    measured_s: number;
    predicted_s: number;
  }[];
  /** At most 208. In a long log a steady one is the mean of several readings. */
  points: { launch: number; step: number; step_time_s: number; kind: ReadingKind }[];
}

export interface WatchReport extends Watched {
  /** With the log's job, layout and restart, and a calibration on its steps. */
  scenario: Scenario;
}
