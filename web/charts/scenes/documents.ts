import { phaseOf, type Seen, teaches } from './seen.ts';

/** Undefined where a phase may be given documents. */
export function whyUnmixable(seen: Pick<Seen, 'plan' | 'resolved'>): string | undefined {
  if (teaches(seen))
    return 'The teaching formula has one length in a step. Choose a model to mix them.';
  return seen.resolved.scenario.workload?.lengths
    ? 'This run draws one length for each step, so it cannot also mix them within one.'
    : undefined;
}

/** The selected phase where it has documents, and else the last that has any. */
export function documentsPhase(seen: Pick<Seen, 'plan' | 'resolved' | 'view'>): number | undefined {
  if (whyUnmixable(seen)) return undefined;
  const { phases } = seen.resolved.scenario;
  const selected = phaseOf(seen);
  const phase = phases[selected]?.documents
    ? selected
    : phases.findLastIndex(({ documents }) => documents);
  return phase < 0 ? undefined : phase;
}
