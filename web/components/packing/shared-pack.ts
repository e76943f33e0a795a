import type { PackingRequest } from '../../charts/scenes/packing.ts';
import { isAborted } from '../../engine/errors.ts';
import type { PackReport } from '../../engine/types/pack.ts';
import type { Work } from '../state/answer.ts';
import { askedBy, sameRequest } from '../state/asked.ts';
import type { Store } from '../state/store.ts';

const newest = new WeakMap<Store, { request: PackingRequest; answer: Promise<PackReport> }>();

/** The picture and the gain's marker both follow the slider, and share one call to the engine. */
export function sharedPack(store: Store, request: PackingRequest, work: Work): Promise<PackReport> {
  const known = newest.get(store);
  if (known && sameRequest(askedBy(known.request), askedBy(request))) {
    // The view that asked first may have given up.
    return known.answer.catch((error) =>
      isAborted(error) && !work.signal.aborted
        ? sharedPack(store, request, work)
        : Promise.reject(error),
    );
  }
  const answer = store.engine.call('pack', request, work).catch((error) => {
    if (newest.get(store)?.answer === answer) newest.delete(store);
    throw error;
  });
  newest.set(store, { request, answer });
  return answer;
}
