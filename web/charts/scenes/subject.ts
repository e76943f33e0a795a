/** The line that says what a saved picture is of. */

import type { Workload } from '../../engine/types/plan.ts';
import { formatCount, formatInteger, formatLength } from '../format.ts';
import { phaseOf, type Seen, teaches } from './seen.ts';

interface Parts {
  /** The sizes of the cluster that the picture shows; none where it varies them. */
  gpus: number[];
  /** In place of the scenario's own. */
  accelerators?: string[];
  /** The layout, the length, or whatever else singles this picture out. */
  detail?: string;
}

function hardware(seen: Seen, { gpus, accelerators }: Parts): string {
  const [fewest, most] = [Math.min(...gpus), Math.max(...gpus)];
  const from = fewest < most ? `${formatInteger(fewest)} to ` : '';
  if (teaches(seen)) return gpus.length > 0 ? ` on ${from}${formatCount(most, 'GPU')}` : '';
  const names = (accelerators ?? [seen.resolved.accelerator.label]).join(', ');
  return gpus.length > 0 ? ` on ${from}${formatInteger(most)} × ${names}` : ` on ${names}`;
}

export function subjectOf(seen: Seen, parts: Parts): string {
  const what = `${hardware(seen, parts)}${parts.detail ? `, ${parts.detail}` : ''}`;
  return teaches(seen)
    ? `The teaching formula${what}. As predicted by Shardshift, of no real job.`
    : `${seen.resolved.model.name}${what}. As predicted by Shardshift, not measured.`;
}

export function runSubject(seen: Seen, detail = ''): string {
  return subjectOf(seen, { gpus: [...new Set(seen.plan.phases.map(({ gpus }) => gpus))], detail });
}

/** Of a layout at one workload, by default the selected phase's. */
export function stepSubject(
  seen: Seen,
  label: string | undefined,
  { gpus, seq }: Pick<Workload, 'gpus' | 'seq'> = seen.plan.phases[phaseOf(seen)],
): string {
  const detail = `${label ?? ''} at ${formatLength(seq)} tokens`.trim();
  return subjectOf(seen, { gpus: [gpus], detail });
}
