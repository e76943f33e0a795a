import type { SwitchMethod } from './control.ts';
import type { Axis, LabelParts, Layout, Packing, Result } from './layout.ts';
import type { CostModelName, ScenarioRequest } from './scenario.ts';
import type { Shortfall } from './search.ts';
import type { Trust } from './trust.ts';

export interface PlanRequest extends ScenarioRequest {
  /** False leaves `break_even_switch_seconds` null. Finding it is most of a large plan's work. */
  break_even?: boolean;
  /** False leaves out what the margin of memory costs, which takes a search of each phase. */
  margin_cost?: boolean;
}

export type Strategy = 'adaptive' | 'static_small' | 'static_robust';

export interface Workload {
  seq: number;
  gpus: number;
  batch_tokens: number;
  document_length?: number;
}

export interface StrategyResult extends Result {
  /** It fits, but is not safe where another layout is, so the strategy stops here. */
  lacks_margin: boolean;
}

/**
 * One for each phase of the resolved scenario. Where the workload or the layout moves within a
 * phase, these are the ones that do most of its work.
 */
export interface PlanPhase extends Workload, Record<Strategy, StrategyResult> {
  /** What the adaptive schedule trains in the phase, and how long it takes, stalls included. */
  tokens: number;
  seconds: number;
  /** Adaptive's throughput over static-robust's; null where either does not fit. */
  gain: number | null;
  trust: Trust | null;
  /** Where nothing fits. Only the first few such phases carry one. */
  shortfall: Shortfall | null;
}

/** A run that stops counts what it did until then. */
export interface Totals {
  tokens: number;
  seconds: number;
  tokens_per_s: number;
  switches: number;
  completed: boolean;
  /** The part of `seconds` spent switching, restarting, redoing lost work and waiting. */
  stall_seconds: number;
  /** The part of that spent redoing the steps since a checkpoint. */
  lost_work_seconds: number;
  days: number;
  gpu_hours: number;
  money: number;
}

export interface Range {
  low: number;
  expected: number;
  high: number;
}

/** A whole restart into another layout. One that was `measured` in your own job has no range. */
export interface RestartCost {
  seconds: Range;
  measured: boolean;
}

export interface Verdict {
  /** `must_switch`: no single layout completes the run. `no_fit`: no schedule does. */
  kind: 'switch' | 'stay_put' | 'must_switch' | 'no_fit';
  /**
   * Why to stay put; null for the other kinds. `retuning_pays`: keep your sharding, and change its
   * tuning. `restart_costs`: the gain is clear only for a job that has not started.
   */
  stay_reason: 'no_gain' | 'inside_error' | 'retuning_pays' | 'restart_costs' | null;
  /** The answer, in a sentence or a few. */
  text: string;
  /** A little more, on what a switch costs and may cost; empty where there is nothing to say. */
  switch_text: string;
  /** Null unless `switch.method` is `fitted`. */
  restart: RestartCost | null;
  /** The workload never moves and there is no `baseline`, so no switch is weighed. */
  one_phase: boolean;
  /** On the fullest GPU, where one layout runs one workload throughout; else null. */
  spare_memory_gib: number | null;
  /** The prediction's error on `speedup`. A gain inside it is a reason to stay put. */
  error: number;
  /**
   * What adaptive's totals gain on static-robust's; null when either does not complete. A timed run
   * gains only `tokens`, and a run given in tokens only the rest.
   */
  savings: { days: Range; gpu_hours: Range; money: Range; tokens: Range } | null;
  price_per_gpu_hour: number;
  currency: string;
}

/** From the scenario's `baseline` to the plan. A speedup is null where either side stops short. */
export interface YourLayout {
  /** In the first phase, with its own micro-batch, recompute and other tuning. */
  as_it_stands: Result;
  /** The whole run as it stands. `totals.static_robust` is the same sharding, retuned. */
  totals: Totals;
  /** Retuned over as it stands; adaptive over retuned; and adaptive over as it stands. */
  retuning_speedup: number | null;
  layout_speedup: number | null;
  speedup: number | null;
  /**
   * The restart that a running job would pay, and what is then left of the gain over the job as it
   * stands: for retuning where the verdict weighs only that, and else for the plan. Null where
   * there is nothing to pay.
   */
  leaving: { seconds: number; speedup: number; saved_seconds: number; extra_tokens: number } | null;
}

/** An axis of the sharding that a switch changes. */
export interface AxisChange {
  axis: Axis;
  /** To stand before a value: "ZeRO". */
  label: string;
  before: number;
  after: number;
}

/** How long a switch takes. The parts sum to `seconds`. */
export interface SwitchTime {
  seconds: number;
  /** The restart or the resharding itself. */
  stall_seconds: number;
  /** Redoing the steps since the last checkpoint. */
  lost_work_seconds: number;
  /** While too few nodes were up for any layout. */
  wait_seconds: number;
}

/** The two sides of a switch. It is also what `switch_traffic` takes. */
export interface SwitchEnds {
  from: Layout;
  to: Layout;
  before: Workload;
  after: Workload;
  /** GPUs that failed at this moment. */
  lost_gpus: number;
}

export interface PlanSwitch extends SwitchEnds, SwitchTime {
  /** Counted from 1. */
  number: number;
  /** The phase that it opens or falls in. */
  phase: number;
  at_seconds: number;
  at_tokens: number;
  from_label: string;
  to_label: string;
  from_label_parts: LabelParts;
  to_label_parts: LabelParts;
  changes: AxisChange[];
  /** The part of `seconds` that holding the old layout would not have paid. */
  extra_seconds: number;
  why: string;
}

/** Another layout for a phase, and the share of the speed that lies between it and the plan's. */
export interface Alternative {
  phase: number;
  result: Result;
  loss: number;
}

/** Of the schedule that the verdict advises. Each list has the longest-running phase first. */
export interface Recommendation {
  /** The share of a GPU's memory that a safe layout leaves free. */
  memory_margin: number;
  /** The share of the run's speed that this gives up. */
  margin_cost: number;
  margin_text: string | null;
  /** Where some phase has no safe layout. */
  warning: string | null;
  /** The faster layouts that fit and are not safe. */
  passed_over: Alternative[];
  /** The scenario sets `plain_layouts`. */
  held_plain: boolean;
  /** Some layout is odd, and each odd one has a plain layout beside it. */
  can_be_plain: boolean;
  plain_text: string | null;
  /** The fastest plain layout beside each odd one. */
  plain: Alternative[];
}

/** What the cost model can speak of. Code that serves every model asks these, and not its name. */
export interface Capabilities {
  /** It scores the scenario's own model, accelerator and training. */
  real_job: boolean;
  /** Else a layout has only dp, tp and pp. */
  all_axes: boolean;
  /** A step holds the workload's batch; else the layout decides it. */
  fixed_batch: boolean;
  /** On measured runs: it has an error band, and can be calibrated. */
  fitted: boolean;
}

/** A phase with `documents`, as the adaptive schedule runs it. */
export interface WithinStep {
  phase: number;
  packing: Packing;
  tokens_per_rank: number;
  draws: number;
  /** Tokens/s, and those of the slowest and the fastest drawn step. */
  spread: Range;
  /** Over the phase's best fixed layout, as in `pack`. Null unless the ranks regroup. */
  gain: Range | null;
}

export interface PlanReport {
  /** Only where a phase has `documents`: one for each such phase that runs. */
  within_step?: WithinStep[];
  /** Null under the teaching formula. */
  recommendation: Recommendation | null;
  engine_version: string;
  cost_model: CostModelName;
  capabilities: Capabilities;
  phase_unit: 'tokens' | 'seconds';
  gpus_per_node: number;
  phases: PlanPhase[];
  totals: Record<Strategy, Totals>;
  /** Adaptive over static-robust; null when either does not complete. */
  speedup: number | null;
  verdict: Verdict;
  /** Whether `static_robust` is the best single layout or the scenario's `baseline`. */
  baseline: 'best' | 'user';
  /** Null without a `baseline`. */
  yours: YourLayout | null;
  switch_method: SwitchMethod;
  /** The cost of one switch at which staying put wins; null where it never does. */
  break_even_switch_seconds: number | null;
  /** Where the gain ends there abruptly, by a rule: that rule. */
  break_even_note: string | null;
  /** 0 where the schedule is exact; else at most this fraction separates it from the best. */
  optimality_gap: number;
  /** The first 100 of `totals.adaptive.switches`. */
  switches: PlanSwitch[];
  /** What the figures assume, a sentence each. */
  notes: string[];
}

export interface SwitchCurveRequest extends ScenarioRequest {
  points?: number;
}

/** The speedup of the optimal schedule against a fixed cost for each switch. */
export interface SwitchCurve {
  cost_model: CostModelName;
  /** Rising, and evenly spaced on a log scale. Empty where no static layout completes. */
  points: { switch_seconds: number; speedup: number; switches: number }[];
  break_even_switch_seconds: number | null;
  /** Where the gain ends there abruptly, by a rule: that rule. */
  break_even_note: string | null;
  /** The scenario's own mean cost of a switch, and its speedup. */
  current: { switch_seconds: number; speedup: number; switches: number } | null;
}
