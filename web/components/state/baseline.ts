import type { Engine } from '../../engine/engine.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import type { Entry, Origin } from './history.ts';
import { withValue } from './paths.ts';
import { same } from './rebase.ts';

/** What an edit of `entry` into `scenario` has to carry the user's own layout over from, if at all. */
export function baselineToCarry(
  entry: Entry,
  origin: Origin,
  scenario: Scenario,
): Entry['baseline'] {
  if (!scenario.baseline) return undefined;
  if (origin.kind === 'cell') return { statedFor: origin.cell.own.scenario, carried: false };
  if (origin.kind !== 'edit' || !same(scenario.baseline, entry.scenario.baseline)) return undefined;
  const waiting = entry.baseline && !entry.baseline.carried && !entry.answered;
  return { statedFor: (waiting && entry.baseline?.statedFor) || entry.scenario, carried: false };
}

/** The entry's scenario, once the engine has adapted or dropped a baseline that its edit outdates. */
export async function withBaselineCarried(
  engine: Engine,
  entry: Entry,
  signal?: AbortSignal,
): Promise<Scenario> {
  const { scenario, baseline } = entry;
  if (!baseline || baseline.carried) return scenario;
  // A bad value is reported when the scenario is planned.
  const reply = await engine
    .call('baseline', { scenario, previous: baseline.statedFor }, { signal })
    .catch(() => undefined);
  const changes = reply && reply.outcome !== 'kept';
  const carried = changes ? withValue(scenario, 'baseline', reply.baseline ?? undefined) : scenario;
  if (entry.scenario === scenario) {
    entry.scenario = carried;
    entry.notice = reply?.note;
    baseline.carried = reply !== undefined;
  }
  return carried;
}
