import type { Layout, LayoutRequest } from './layout.ts';
import type { WorkloadRequest } from './scenario.ts';

export interface PipelineRequest extends WorkloadRequest {
  /** Axes left out take their best value. */
  layout?: LayoutRequest;
}

export interface PipelineSlot {
  pass: 'forward' | 'backward';
  micro_batch: number;
  /** Which of the stage's `vpp` chunks. */
  chunk: number;
  start_s: number;
  end_s: number;
}

export interface PipelineStage {
  stage: number;
  /** Null under the teaching formula. */
  layers: number | null;
  /** The most forward passes, of one chunk each, that wait for their backward pass at once. */
  in_flight: number;
  slots: PipelineSlot[];
}

export interface PipelineReport {
  layout: Layout;
  label: string;
  schedule: '1f1b' | 'interleaved';
  pp: number;
  vpp: number;
  micro_batches: number;
  /** The share of the whole step that the cost model charges to the bubble. */
  bubble_share: number;
  /** Fewer than `micro_batches` where the schedule is shortened for drawing. */
  drawn_micro_batches: number;
  /** When the last drawn slot ends, and the share of that time for which the stages idle. */
  drawn_seconds: number;
  drawn_idle_share: number;
  /** Every stage, or in a very deep pipeline an even sample with the first and the last. */
  stages: PipelineStage[];
}
