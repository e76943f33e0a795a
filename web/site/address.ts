import type { ShardShift } from '../components/shard-shift.ts';
import { linkOf } from '../components/source.ts';
import type { Change, Store } from '../components/store.ts';

/**
 * Keeps the scenario in the page's address. Each gesture that changes the scenario makes one
 * history entry, however many edits it holds; a change of view only rewrites the current one.
 */
export function keepAddressInStep(element: ShardShift): void {
  let store: Store | undefined;
  /** What the gesture that owns the current entry edits. */
  let gesture: string | undefined;
  let needsEntry = false;
  let restoring = true;

  function restore(): void {
    restoring = true;
    needsEntry = false;
    gesture = undefined;
    element.scenario = location.hash;
    // The attribute may be what it was, while the reader's edits have moved the scenario on.
    element.requestUpdate('scenario', null);
  }

  function write(): void {
    // Browsers refuse a page that rewrites its address at the rate of a drag.
    if (!store || store.dragging || element.dataset.state !== 'ready') return;
    restoring = false;
    const link = linkOf(store, location.href);
    if (link === location.href) return;
    history[needsEntry ? 'pushState' : 'replaceState'](null, '', link);
    needsEntry = false;
  }

  function follow(change: Change): void {
    if (change.kind === 'settled') write();
    if (restoring || (change.kind !== 'edit' && change.kind !== 'scenario')) return;
    const path = change.kind === 'edit' ? change.path : undefined;
    needsEntry ||= path === undefined || path !== gesture;
    gesture = path;
  }

  function endGesture(): void {
    gesture = undefined;
  }

  element.addEventListener('shard-shift-change', () => {
    if (!store) element.store?.subscribe(follow);
    store = element.store;
    write();
  });
  addEventListener('pointerdown', endGesture);
  addEventListener('focusout', endGesture);
  addEventListener('pointerup', () => setTimeout(write));
  addEventListener('popstate', restore);
  restore();
}
