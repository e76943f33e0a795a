import type { LayoutRequest } from './layout.ts';
import type { Amount } from './scenario.ts';

export type SwitchMethod = 'fixed' | 'restart' | 'reshard';

/** No switch has been measured: every default here is an assumption. */
export interface SwitchSettings<N = Amount> {
  /** `restart` under the transformer model; `fixed` under the teaching one, or beside `seconds`. */
  method?: SwitchMethod;
  /** `fixed`: the whole cost. */
  seconds?: N;
  /** `restart`: launching the job. */
  startup_seconds?: N;
  /** The checkpoint store's bandwidth, for the whole job. */
  storage_gb_per_s?: N;
  /** `restart`: how many times longer a checkpoint takes to load into another layout. */
  resharded_load_factor?: N;
  /** `reshard`: forming the new process groups. */
  regroup_seconds?: N;
}

export interface ControllerSettings<N = Amount> {
  /** The relative standard deviation of a throughput estimate. */
  noise?: N;
  seed?: N;
  /** Left out, it is 10 and lengthens as a long run goes on. */
  interval_seconds?: N;
  /** `hysteresis` switches when the gain has stayed above `threshold` for `dwell_seconds`. */
  threshold?: N;
  dwell_seconds?: N;
}

/** The batch climbs in equal stages from `from_tokens` to the phase's own. */
export interface BatchRamp<N = Amount> {
  from_tokens: N;
  /** The share of the run that the ramp takes. */
  share?: N;
  stages?: N;
}

/**
 * Lengths that vary by step: the user's `trace`, or else `steps` draws from a log-normal
 * distribution. They stand in for `phases`, which become one phase to a bucket.
 */
export interface Lengths<N = Amount> {
  /** A length for each step, or as text with repeats folded: "4096x20 812 8192x3". */
  trace?: N[] | string;
  median?: N;
  sigma?: N;
  longest?: N;
  steps?: N;
  /** The mean number of steps for which a drawn length holds. */
  run_steps?: N;
  /** A length is padded up to the next of these; powers of two by default. */
  buckets?: N[];
}

export interface Outage<N = Amount> {
  at_seconds: N;
  nodes?: N;
  /** Left out, the nodes never return. */
  down_seconds?: N;
}

export interface Failures<N = Amount> {
  /** Failures of one node in a day. */
  per_node_day?: N;
  /** The mean time until a failed node returns. */
  repair_seconds?: N;
  checkpoint_seconds?: N;
  events?: Outage<N>[];
}

/** What moves in a run, besides its phases. */
export interface WorkloadSettings<N = Amount> {
  seed?: N;
  batch_ramp?: BatchRamp<N>;
  lengths?: Lengths<N>;
  failures?: Failures<N>;
}

/** A resolved scenario has every field of `switch`, `controller` and `price`, but the interval. */
export interface ControlSettings<N = Amount> {
  switch?: SwitchSettings<N>;
  controller?: ControllerSettings<N>;
  workload?: WorkloadSettings<N>;
  /** The user's own layout, to stand in for static-robust. */
  baseline?: LayoutRequest;
  price?: { per_gpu_hour?: N; currency?: string };
}
