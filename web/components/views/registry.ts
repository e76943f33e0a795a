import { badInput } from '../../engine/errors.ts';
import { define } from '../define.ts';
import type { View } from '../view.ts';
import MorphView from './morph.ts';
import ThroughputView from './throughput.ts';

/** Every name that the `view` attribute takes. All but the default two are fetched when shown. */
const views: Record<string, () => Promise<{ default: new () => View }>> = {
  breakdown: () => import('./breakdown.ts'),
  caveats: () => import('./caveats.ts'),
  compare: () => import('./compare.ts'),
  controls: () => import('./controls.ts'),
  editor: () => import('./editor.ts'),
  explorer: () => import('./explorer.ts'),
  filling: () => import('./filling.ts'),
  formulas: () => import('./formulas.ts'),
  import: () => import('./import.ts'),
  launch: () => import('./launch.ts'),
  layouts: () => import('./layouts.ts'),
  story: () => import('./story.ts'),
  table: () => import('./table.ts'),
  verdict: () => import('./verdict.ts'),
  why: () => import('./why.ts'),
  worth: () => import('./worth.ts'),
  throughput: async () => ({ default: ThroughputView }),
  morph: async () => ({ default: MorphView }),
  timeline: () => import('./timeline.ts'),
  breakeven: () => import('./breakeven.ts'),
  traffic: () => import('./traffic.ts'),
  map: () => import('./map.ts'),
  sizing: () => import('./sizing.ts'),
  ladder: () => import('./ladder.ts'),
  packing: () => import('./packing.ts'),
  'packing-gain': () => import('./packing-gain.ts'),
  cluster: () => import('./cluster.ts'),
  layers: () => import('./layers.ts'),
  beside: () => import('./beside.ts'),
  accuracy: () => import('./accuracy.ts'),
  watch: () => import('./watch.ts'),
  calibration: () => import('./calibration.ts'),
};

const viewNames = Object.keys(views);

export async function createView(name: string): Promise<View> {
  const load = Object.hasOwn(views, name) ? views[name] : undefined;
  if (!load) throw badInput('view', `"${name}" is not one of ${viewNames.join(', ')}`);
  const { default: NamedView } = await load();
  define(`ss-${name}-view`, NamedView);
  return new NamedView();
}
