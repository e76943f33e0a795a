/** What a label leaves out: the settings that change with no switch. Each is said only where it applies. */

import type { Layout } from '../engine/types/layout.ts';

const DISPATCHERS: Record<string, string> = { deepep: 'DeepEP', hybridep: 'HybridEP' };

/** Empty for the all-to-all that every framework has. */
export function dispatcherName({ ep = 1, dispatcher = 'alltoall' }: Layout): string | undefined {
  return ep > 1 ? DISPATCHERS[dispatcher] : undefined;
}

export function expertWords(layout: Layout): string[] {
  return [dispatcherName(layout), layout.ep_overlap && 'expert overlap'].filter(
    (words) => typeof words === 'string',
  );
}

export function recomputedModules({ recompute, recompute_modules: modules = [] }: Layout): string {
  return recompute === 'selective' ? [modules].flat().join(' + ') : '';
}

/** Empty under the teaching formula. */
export function tuningWords(layout: Layout | null): string {
  if (!layout?.recompute) return '';
  const modules = recomputedModules(layout);
  return [
    `micro-batch ${layout.micro_batch}`,
    ...(layout.recompute === 'none'
      ? []
      : [modules ? `recompute ${modules}` : `${layout.recompute} recompute`]),
    ...expertWords(layout),
  ].join(' · ');
}
