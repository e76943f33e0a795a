/** Looks things up in a timeline, for its chart and for the views that follow its moment. */

import type { Lane, Span, Timeline } from '../engine/types/simulate.ts';

/** The run is scrubbed in this many equal slices. */
export const MOMENTS = 120;

export function secondsOfMoment(timeline: Timeline, index: number): number {
  return ((index + 0.5) / MOMENTS) * timeline.seconds;
}

export function momentAt(timeline: Timeline, seconds: number): number {
  return Math.max(
    0,
    Math.min(MOMENTS - 1, Math.floor((seconds / timeline.seconds) * MOMENTS) || 0),
  );
}

export function spanAt(lane: Lane, seconds: number): Span | undefined {
  return lane.spans.find((span) => span.start_s <= seconds && seconds < span.end_s);
}

/** What a policy is doing, in a few words. */
export function stateAt(timeline: Timeline, lane: Lane, seconds: number): string {
  const span = spanAt(lane, seconds);
  if (!span) return lane.stop ? `stopped: ${lane.stop.reason}` : 'finished';
  if (span.state === 'run') return timeline.layouts[span.layout]?.label ?? '';
  return span.state === 'stall' ? 'stalled' : 'waiting for nodes';
}
