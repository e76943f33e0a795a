import { minIndex } from 'd3-array';
import type { MemoryCurve } from '../../engine/types/memory-curve.ts';
import { fillingChart } from '../filling/filling.ts';
import { formatLength } from '../format.ts';
import type { Panel, Scene } from './scene.ts';
import { phaseOf, type Seen } from './seen.ts';
import { subjectOf } from './subject.ts';

/** The index of the item whose length is the nearest by ratio. */
export function nearestInLength(items: readonly { seq: number }[], seq: number): number {
  return Math.max(
    0,
    minIndex(items, (item) => Math.abs(Math.log(item.seq / seq))),
  );
}

/** The point nearest to the view's `length`, or to the chosen phase's, or else to the run's start. */
export function cursorOf(seen: Seen, { points }: MemoryCurve): number {
  const { length, phase } = seen.view;
  const ofPhase = seen.plan.phases[Number.isInteger(phase) ? phaseOf(seen) : 0].seq;
  const seq = typeof length === 'number' && length > 0 ? length : ofPhase;
  return nearestInLength(points, seq);
}

export function fillingPanel(seen: Seen, report: MemoryCurve): Panel<MemoryCurve> {
  const selection = cursorOf(seen, report);
  const detail = `at ${formatLength(report.points[selection].seq)} tokens`;
  const subject = subjectOf(seen, { gpus: [report.gpus], detail });
  return { name: 'filling', chart: fillingChart, report, selection, subject };
}

export const scene: Scene = async (seen, call) => [
  fillingPanel(seen, await call('memory_curve', { scenario: seen.scenario })),
];
