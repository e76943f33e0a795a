import type { Amount, ScenarioRequest } from './scenario.ts';

export interface SizingRequest extends ScenarioRequest {
  /** Preset names; the scenario's own accelerator by default. */
  accelerators?: string[];
  deadline_days?: Amount;
  most_gpus?: Amount;
}

export interface SizingPoint {
  gpus: number;
  days: number;
  gpu_hours: number;
}

export interface SizingCurve {
  accelerator: string;
  label: string;
  /** The cluster sizes at which every phase fits, rising. */
  points: SizingPoint[];
  fewest_that_fit: SizingPoint | null;
  fewest_by_deadline: SizingPoint | null;
  text: string;
}

export interface SizingReport {
  tokens: number;
  gpus: number;
  deadline_days: number | null;
  curves: SizingCurve[];
}
