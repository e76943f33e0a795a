/** The settings that the timeline and the traffic view share: `moment` and `policy`. */

import type { Lane, Timeline } from '../../engine/types/simulate.ts';
import type { Seen } from './seen.ts';

export function chosenMoment({ view }: Pick<Seen, 'view'>): number | undefined {
  return Number.isFinite(view.moment) ? view.moment : undefined;
}

/** The lane that the log and the traffic view follow. Under a fault, it is at first the learner's. */
export function chosenLane({ view }: Pick<Seen, 'view'>, { lanes }: Timeline): Lane | undefined {
  return (
    lanes.find(({ policy }) => policy === view.policy) ??
    lanes.find(({ policy }) => policy === 'learning') ??
    lanes.find(({ policy }) => policy === 'optimal')
  );
}

/** The index of the logged switch at which the playhead stands, or -1. */
export function openedSwitch(seen: Pick<Seen, 'view'>, { log }: Lane): number {
  return log.findIndex((entry) => entry.at_seconds === chosenMoment(seen));
}
