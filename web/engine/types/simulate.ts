import type { Finding } from './control.ts';
import type { LabelParts, Layout } from './layout.ts';
import type { Capabilities, SwitchEnds, SwitchTime, Totals, Workload } from './plan.ts';
import type { CostModelName, ScenarioRequest } from './scenario.ts';
import type { ViewChange } from './traffic.ts';

export type PolicyName =
  'static_small' | 'static_robust' | 'greedy' | 'hysteresis' | 'payback' | 'optimal';

/** Only where the scenario has a hidden fault, of which these two are not told. */
export type UntoldPolicyName = 'open_loop' | 'learning';

export interface SimulateRequest extends ScenarioRequest {
  /** True adds `timeline`. */
  timeline?: boolean;
  /** This policy's `log` holds every switch, up to 20,000. */
  whole_log?: PolicyName | UntoldPolicyName;
}

export interface PolicyTotals extends Totals {
  label: string;
  rule: string;
  /** How much longer than `optimal` it takes for a token, as a fraction; null if it stops. */
  behind_optimal: number | null;
  /** The same in words: "takes 4.4% longer", "takes 11.1× as long" or "does not complete". */
  standing: string;
}

/** A stretch of one lane. A lane too busy to draw is cut into equal stretches instead. */
export interface Span {
  start_s: number;
  end_s: number;
  /** `stall`: switching, restarting or redoing lost work. `wait`: until nodes return. */
  state: 'run' | 'stall' | 'wait';
  /** Indices into the timeline's `layouts` and `workloads`: those that hold for most of it. */
  layout: number;
  workload: number;
  tokens_per_s: number;
  /** The switches that begin in it, and the share of it that is not spent running. */
  switches: number;
  stall_share: number;
  /** The time in it that is spent redoing the steps since a checkpoint. */
  lost_work_s: number;
}

export interface LoggedSwitch extends SwitchEnds, SwitchTime, ViewChange {
  number: number;
  at_seconds: number;
  /** The old layout could not go on. */
  forced: boolean;
}

export interface Lane {
  policy: PolicyName | UntoldPolicyName;
  spans: Span[];
  /** Where it stops short. `cause` is `reason` without the layout's label. */
  stop: { at_seconds: number; workload: number; reason: string; cause: string } | null;
  /**
   * The time that it has lost to the optimum for good: never negative, and never falling. In a timed
   * run, the tokens that it is short of, at the optimum's mean rate.
   */
  lost: { at_seconds: number; seconds: number }[];
  /** Its first 50 switches. */
  log: LoggedSwitch[];
}

/** Every time is in seconds from the start. In a run given in tokens, lanes end at their own. */
export interface Timeline {
  /** The end of the longest lane. */
  seconds: number;
  layouts: { layout: Layout; label: string; label_parts: LabelParts }[];
  workloads: Workload[];
  /** The workload as the optimal schedule meets it. */
  workload: { start_s: number; end_s: number; workload: number }[];
  /** With a hidden fault, only those of `optimal`, `open_loop` and `learning`. */
  lanes: Lane[];
}

export interface HiddenFault {
  kind: string;
  label: string;
  factor: number;
  /** What the learning controller holds at the end, and since when. */
  finding: Finding | null;
  found_at_seconds: number | null;
  text: string;
}

export interface SimulateReport {
  engine_version: string;
  cost_model: CostModelName;
  capabilities: Capabilities;
  phase_unit: 'tokens' | 'seconds';
  policies: Record<PolicyName, PolicyTotals> & Partial<Record<UntoldPolicyName, PolicyTotals>>;
  fault?: HiddenFault;
  /** The faults that this cost model can have. */
  fault_kinds: { kind: string; label: string }[];
  optimality_gap: number;
  /** The outcome in a sentence. */
  text: string;
  notes: string[];
  timeline?: Timeline;
}
