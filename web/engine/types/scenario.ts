import type { Calibration } from './calibrate.ts';
import type * as fields from './generated/fields.ts';
import type {
  Accelerator,
  Amount,
  Cluster,
  Phase,
  TeachingConstants,
  Training,
} from './generated/fields.ts';
import type { Axis, LayoutRequest } from './layout.ts';
import type { ModelShape } from './model.ts';

export type { Accelerator, Amount, Cluster, Phase, TeachingConstants, Training };

export type CostModelName = Required<fields.Scenario<Amount>>['cost_model'];
export type Framework = Required<Training>['framework'];
export type Precision = Required<Training>['precision'];

/** The generated fields, with these narrowed to the forms that programs write and read back. */
export interface Scenario extends fields.Scenario<Amount> {
  version: number;
  model?: string | ModelShape;
  search?: Partial<Record<Axis, (number | string | boolean)[]>>;
  baseline?: LayoutRequest;
  calibration?: Calibration;
}

/** `scenario` is an object, or the text of a file so that an error can name its line. */
export interface ScenarioRequest {
  scenario: Scenario | string;
}

/**
 * One workload of a scenario: phase `phase`, counted from 0, or else the top-level cluster and
 * batch. `seq`, `gpus` and `batch_tokens` override either.
 */
export interface WorkloadRequest extends ScenarioRequest {
  phase?: number | string;
  seq?: Amount;
  gpus?: Amount;
  batch_tokens?: Amount;
}

/** A scenario with every default filled in and every number read. It is itself a valid scenario. */
export interface ResolvedScenario extends Scenario {
  cost_model: CostModelName;
  cluster: Required<Cluster<number>>;
  /** `memory_margin` stays out unless it is given, since the measured one follows `own_stack`. */
  training: Required<Omit<Training<number>, 'memory_margin' | 'offload_share'>> &
    Pick<Training<number>, 'memory_margin' | 'offload_share'>;
  teaching: Required<TeachingConstants<number>>;
  phases: Phase<number>[];
}

export interface ScenarioReport {
  engine_version: string;
  /** As it was given, with text parsed. */
  given: Scenario;
  scenario: ResolvedScenario;
  phase_unit: 'tokens' | 'seconds';
  /** For each phase, the sigma that its measured documents have by themselves; else null. */
  own_sigmas: (number | null)[];
  model: { name: string; shape: ModelShape; total_params: number; active_params: number };
  accelerator: Required<Accelerator<number>> & { label: string };
}

/** A JSON merge patch for a scenario, with the words for its button. */
export interface Remedy {
  text: string;
  patch: { [Key in keyof Scenario]?: Scenario[Key] | null };
}
