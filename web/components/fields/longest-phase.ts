import type { Scenario } from '../../engine/types/scenario.ts';
import { withValue } from '../state/paths.ts';
import type { Report, Store } from '../state/store.ts';

/** A scaled length keeps this many binary digits, so that it still divides among GPUs. */
const LENGTH_BITS = 6;

const lengthsIn = (report: Report | undefined): number[] =>
  report?.resolved.scenario.phases.map(({ seq }) => seq) ?? [];

const lastLongest = new WeakMap<Store, number>();

/** It stays the same phase through a tie, as when a length is typed digit by digit. */
export function longestPhase(store: Store): number {
  const lengths = lengthsIn(store.report);
  const [longest, last] = [Math.max(...lengths), lastLongest.get(store) ?? -1];
  const phase = lengths[last] === longest ? last : Math.max(0, lengths.lastIndexOf(longest));
  lastLongest.set(store, phase);
  return phase;
}

/** The longest length over the shortest. */
export function lengthSpread(store: Store): number {
  const lengths = lengthsIn(store.report);
  return lengths.length > 0 ? Math.max(...lengths) / Math.min(...lengths) : 1;
}

function roundLength(tokens: number): number {
  const unit = 2 ** Math.max(0, Math.floor(Math.log2(tokens)) + 1 - LENGTH_BITS);
  return Math.max(1, Math.round(tokens / unit) * unit);
}

/** Scales every other phase as the longest has been scaled, so that the run keeps its shape. */
export function scaleOtherPhases(scenario: Scenario, longest: unknown, before: Report): Scenario {
  if (typeof longest !== 'number' || !(longest >= 1)) return scenario;
  const lengths = lengthsIn(before);
  const was = Math.max(...lengths);
  return lengths.reduce((scaled, seq, phase) => {
    const rounded = Math.min(longest, roundLength((seq * longest) / was));
    const length = seq === was ? longest : longest === was ? seq : rounded;
    return withValue(scaled, `phases[${phase}].seq`, length);
  }, scenario);
}
