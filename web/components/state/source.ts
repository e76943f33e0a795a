import type { Seen } from '../../charts/scenes/seen.ts';
import { decodeLink, type LinkState, linkTo, looksLikeLink } from '../../engine/link.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import type { Report, Store, ViewState } from './store.ts';

export type Source = string | Scenario | null | undefined;

/** Reads a link, a fragment, JSON text or an object. With none, a page opens on the first example. */
export async function readSource(source: Source, store: Store): Promise<LinkState<ViewState>> {
  if (typeof source === 'object' && source) return { scenario: source };
  if (!source?.trim()) {
    // An embed with no scenario has always had free switches. The example gives them a cost.
    const released: Scenario = { version: 1, cost_model: 'teaching' };
    return { scenario: store.ownsPage ? store.catalog.examples[0].scenario : released };
  }
  if (looksLikeLink(source)) return decodeLink<ViewState>(source);
  // The engine reads the text, so that an error can name its line.
  return { scenario: (await store.engine.call('scenario', { scenario: source })).given };
}

/** What a store shows, which its link holds and its pictures are drawn from. */
export function seenIn({ view, catalog }: Store, { scenario, resolved, plan }: Report): Seen {
  return { scenario, resolved, plan, view, catalog };
}

/** The link that restores what a store shows. It holds the last good scenario, so it always opens. */
export function linkOf(store: Store, base: string): string {
  return linkTo(base, {
    scenario: store.report?.scenario ?? store.scenario,
    view: Object.keys(store.view).length > 0 ? store.view : undefined,
    engine_version: store.catalog.engine_version,
  });
}

export function linkIfItFits(store: Store, base: string): string | undefined {
  try {
    return linkOf(store, base);
  } catch {
    return undefined;
  }
}
