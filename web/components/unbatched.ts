import type { LayoutRequest } from '../engine/types/layout.ts';

/** A layout that outlives a change of phase, with its batch left to follow the length. */
export function unbatched(layout: LayoutRequest): LayoutRequest {
  return typeof layout === 'string' ? layout : { ...layout, global_batch: undefined };
}
