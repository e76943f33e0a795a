export type AccuracyRequest = Record<string, never>;

/** A published run whose time is scored. */
export interface AccuracyRun {
  id: string;
  source: string;
  model: string;
  accelerator: string;
  framework: string;
  precision: string;
  gpus: number;
  seq: number;
  pp: number;
  /** The layout in a few words. */
  label: string;
  measured_s: number;
  /** With the constants fitted on every run. */
  predicted_s: number;
  /** With the constants fitted on every model but this run's. */
  held_out_s: number;
  /** `held_out_s` over `measured_s`, less one. */
  held_out_error: number;
}

/** Sizes of the relative error of step time, as fractions. */
export interface ErrorSummary {
  runs: number;
  median_error: number;
  p90_error: number;
  held_out_median_error: number;
  held_out_p90_error: number;
}

export interface AccuracySource extends ErrorSummary {
  name: string;
  /** Who measured it, and where it is published. */
  credit: string;
  /** The stack and the hardware, in a few words. */
  description: string;
  caveat: string | null;
}

export interface AccuracyReport {
  overall: ErrorSummary;
  sources: AccuracySource[];
  runs: AccuracyRun[];
  /** The runs with the largest held-out errors, worst first. */
  worst: AccuracyRun[];
  memory: { kind: 'allocated' | 'reserved'; runs: number; median_error: number }[];
  /** How many runs ran or failed, and of each how many the model got right. */
  verdicts: {
    ran: number;
    ran_said_to_fit: number;
    failed: number;
    failed_said_not_to_fit: number;
  };
  /** The mean throughput lost by taking the model's pick of each sweep over its measured best. */
  picks: { sweeps: number; mean_loss: number };
  /** How the held-out figures were made, in a sentence. */
  method: string;
}
