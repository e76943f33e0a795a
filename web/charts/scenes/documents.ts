import { phaseOf, type Seen, teaches } from './seen.ts';

/** The selected phase where it has documents, and else the last that has any. */
export function documentsPhase(seen: Pick<Seen, 'plan' | 'resolved' | 'view'>): number | undefined {
  const { phases, workload } = seen.resolved.scenario;
  if (teaches(seen) || workload?.lengths) return undefined;
  const selected = phaseOf(seen);
  const phase = phases[selected]?.documents
    ? selected
    : phases.findLastIndex(({ documents }) => documents);
  return phase < 0 ? undefined : phase;
}
