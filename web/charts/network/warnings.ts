import type { TrafficMatrix, TrafficReport } from '../../engine/types/traffic.ts';
import { outOfMemory } from '../format.ts';

/** Where nothing fits, the traffic is that of the layout which comes closest. */
export function misfitWarning(traffic: TrafficReport): string | undefined {
  return traffic.fits === false
    ? `This layout is ${outOfMemory(traffic)}, so it cannot run.`
    : undefined;
}

/** The teaching formula charges a pipeline for its bubble alone. */
export function uncountedTraffic({ layout, bytes_by_axis }: TrafficMatrix): string | undefined {
  return layout.pp > 1 && bytes_by_axis.pp === 0
    ? 'Pipeline stages send each other activations, which the teaching formula does not count.'
    : undefined;
}
