import type { Result } from './layout.ts';
import type { Range, Workload } from './plan.ts';
import type { ScenarioRequest } from './scenario.ts';

export type PackStrategy = 'padded' | 'packed' | 'balanced' | 'dynamic';

export interface PackRequest extends ScenarioRequest {
  /** Counted from 0. By default, the first phase that has `documents`. */
  phase?: number | string;
  /** False leaves `sample` null. It is most of the reply's size, and the picture does not need it. */
  sample?: boolean;
}

/** Where the GPUs' time goes, over all the drawn steps. The shares sum to 1. */
export interface TimeShares {
  /** On real tokens, with their tensor and expert traffic. */
  work: number;
  padding: number;
  /** What context parallelism adds: the traffic that shows, and its smaller kernels. */
  traffic: number;
  /** Waiting for a slower rank, or in a pipeline's bubble. */
  idle: number;
  /** The gradients' exchange and the optimizer. */
  update: number;
}

/** A strategy in its own best layout. `tokens_per_s` counts real tokens, over all the draws. */
export interface PackResult extends Result {
  /** The most that a rank holds in a micro-batch; 0 where there is no layout. */
  tokens_per_rank: number;
  /** Tokens/s of the slowest and the fastest drawn step. Null where nothing fits, as is `shares`. */
  spread: Range | null;
  shares: TimeShares | null;
}

export interface DocumentPlacement {
  /** Its index in `sample.lengths`. */
  document: number;
  /** The dp × cp ranks that hold it. */
  ranks: number[];
  /** Its micro-batch, counted from 0. */
  round: number;
}

/** A rectangle of a picture. Whatever no block covers before the step's end is idle time. */
export interface PackBlock {
  kind: 'documents' | 'padding' | 'traffic' | 'update';
  start_s: number;
  end_s: number;
  /** It covers `rows` rows from `row`. */
  row: number;
  rows: number;
  /** The dp × cp ranks that share the work. */
  ranks: number;
  /** Of a block of documents, and else 0. Neighbours too narrow to see are drawn as one block. */
  documents: number;
  tokens: number;
  longest: number;
}

/** One strategy on the drawn step. */
export interface PackedStep {
  /** Its whole length. Blocks stop at the picture's `seconds`, which only `padded` can pass. */
  seconds: number;
  /** dp × cp, each of `gpus_per_rank` GPUs: tp × pp. */
  ranks: number;
  gpus_per_rank: number;
  /** A row to a rank; where there are over 64 ranks, 64 that are evenly spaced. */
  rows: number;
  /** At most a few thousand. */
  blocks: PackBlock[];
}

/** The lengths as they are drawn. */
export interface DocumentFigures {
  median: number;
  /** The scenario's `sigma`, or else the lengths' own: where a slider of the tail starts. */
  sigma: number;
  /** These are of the drawn steps, after the cut to `seq`. */
  mean: number;
  longest: number;
  per_step: number;
  /** The share of the documents that were longer than `seq`. */
  cut_share: number;
  /** Of a preset. */
  credit: string | null;
}

export interface PackReport {
  engine_version: string;
  phase: number;
  /** Its `seq` is less than the phase's where no document needs that much. */
  workload: Workload;
  documents: DocumentFigures;
  /** How many steps were drawn. Every strategy runs the same ones. */
  draws: number;
  /** Null where the framework lacks it, and `unavailable` then says why. */
  strategies: Record<PackStrategy, PackResult | null>;
  unavailable: string | null;
  /** No placement of the same documents, on any of those layouts, is faster. 0 if none fits. */
  bound_tokens_per_s: number;
  /** `dynamic` over `balanced`, and on its worst and best draw. Null unless both run. */
  gain: Range | null;
  /** The same over `packed`, which is what published gains are measured against. */
  gain_over_packed: Range | null;
  /** The answer, in a sentence or a few. */
  text: string;
  /** What the figures assume, a sentence each. */
  notes: string[];
  /** The step of the picture: the draw whose gain is nearest to the whole's. */
  sample: {
    lengths: number[];
    placements: Record<PackStrategy, DocumentPlacement[] | null>;
  } | null;
  picture: {
    /** The scale that the strategies share. */
    seconds: number;
    steps: Record<PackStrategy, PackedStep | null>;
  };
}

export interface PackCurveRequest extends ScenarioRequest {
  phase?: number | string;
  /** Tails evenly spaced from 0 to `max_sigma`: by default, 11 of them to 2.5. */
  points?: number;
  max_sigma?: number;
}

export interface PackCurvePoint {
  sigma: number;
  gain: Range | null;
  gain_over_packed: Range | null;
  /** Null where it does not run. */
  tokens_per_s: Record<PackStrategy, number | null>;
}

/** The gain against the tail. Each point is what `pack` gives with that `documents.sigma`. */
export interface PackCurve {
  phase: number;
  points: PackCurvePoint[];
  current: PackCurvePoint;
  unavailable: string | null;
}
