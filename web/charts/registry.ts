import { badInput } from '../engine/errors.ts';
import type { LayoutRequest } from '../engine/types/layout.ts';
import type { Scenario } from '../engine/types/scenario.ts';
import type { ChartOptions, Drawing } from './chart.ts';
import type { Call, Panel, Scene } from './scenes/scene.ts';
import type { Seen, ViewState } from './scenes/seen.ts';

interface SharedView {
  label: string;
  /** A view of words or a table has none, and so no picture. */
  scene?: () => Promise<{ scene: Scene }>;
}

/** The views that an author can put in a post. A row gives a view its snippet and its picture. */
export const sharedViews: Record<string, SharedView> = {
  verdict: { label: 'Verdict' },
  filling: { label: 'Memory filling', scene: () => import('./scenes/filling.ts') },
  throughput: { label: 'Throughput', scene: () => import('./scenes/throughput.ts') },
  morph: { label: 'Best layout', scene: () => import('./scenes/morph.ts') },
  beside: { label: 'Two models', scene: () => import('./scenes/beside.ts') },
  table: { label: 'Phase table' },
  layouts: { label: 'All layouts' },
  breakdown: { label: 'Time, memory', scene: () => import('./scenes/breakdown.ts') },
  map: { label: 'Map', scene: () => import('./scenes/map.ts') },
  sizing: { label: 'Cluster size', scene: () => import('./scenes/sizing.ts') },
  ladder: { label: 'Fine-tuning', scene: () => import('./scenes/ladder.ts') },
  packing: { label: 'Mixed lengths', scene: () => import('./scenes/packing.ts') },
  'packing-gain': { label: 'Gain by tail', scene: () => import('./scenes/packing-gain.ts') },
  why: { label: 'Why it moves' },
  cluster: { label: 'The cluster', scene: () => import('./scenes/cluster.ts') },
  layers: { label: 'The layers', scene: () => import('./scenes/layers.ts') },
  compare: { label: 'Compare two', scene: () => import('./scenes/compare.ts') },
  formulas: { label: 'Formulas' },
  traffic: { label: 'Traffic', scene: () => import('./scenes/traffic.ts') },
  worth: { label: 'Savings' },
  timeline: { label: 'Timeline', scene: () => import('./scenes/timeline.ts') },
  breakeven: { label: 'Break-even', scene: () => import('./scenes/breakeven.ts') },
  launch: { label: 'Launch flags' },
  watch: { label: 'Your job’s log', scene: () => import('./scenes/watch.ts') },
  accuracy: { label: 'Accuracy', scene: () => import('./scenes/accuracy.ts') },
};

const scenes: Record<string, SharedView['scene']> = {
  ...Object.fromEntries(Object.entries(sharedViews).map(([name, { scene }]) => [name, scene])),
  calibration: () => import('./scenes/calibration.ts'),
};

/** The charts that are not named for their view, and the settings that would hide each. */
const OTHER_CHARTS: Record<string, { view: string; settings?: ViewState }> = {
  time: { view: 'breakdown' },
  memory: { view: 'breakdown' },
  crossover: { view: 'traffic', settings: { switch: undefined } },
  degrees: { view: 'map', settings: { map_mode: undefined } },
  pipeline: { view: 'cluster' },
  errors: { view: 'accuracy' },
};

/** Every name that can be drawn: the views that have a picture, and their other charts. */
export const chartNames = [
  ...Object.keys(scenes).filter((name) => scenes[name]),
  ...Object.keys(OTHER_CHARTS),
];

/** All the charts that a view shows, in its order. */
export async function panelsOf(view: string, seen: Seen, call: Call): Promise<Panel[]> {
  const load = Object.hasOwn(scenes, view) ? scenes[view] : undefined;
  return load ? (await load()).scene(seen, call) : [];
}

/** What to draw a chart of, where there is no page. */
export interface Subject {
  call: Call;
  scenario: Scenario | string;
  /** As a link holds it. */
  view?: ViewState | undefined;
  /** For a chart of one phase, in place of the view's. */
  phase?: number | undefined;
  /** One stands in for the plan's layout, and two are compared. */
  layouts?: LayoutRequest[] | undefined;
}

/** The subject's view state, with its phase and its layouts chosen as a reader would choose them. */
export function viewOf({
  view,
  phase,
  layouts = [],
}: Omit<Subject, 'call' | 'scenario'>): ViewState {
  const leaves = phase !== undefined && phase !== view?.phase;
  return {
    ...view,
    ...(leaves && { phase, layout: undefined, moment: undefined, length: undefined }),
    ...(layouts.length > 0 && { layout: layouts[0], moment: undefined }),
    ...(layouts.length > 1 && { pins: layouts.slice(0, 2) }),
  };
}

export async function seenOf(subject: Subject): Promise<Seen> {
  const { call, scenario, phase = 0 } = subject;
  const resolved = await call('scenario', { scenario });
  const plan = await call('plan', { scenario, break_even: false });
  if (phase >= plan.phases.length) {
    throw badInput('phase', `must be at most ${plan.phases.length - 1}, counting from 0`);
  }
  const catalog = await call('catalog', {});
  return { scenario: resolved.given, resolved, plan, catalog, view: viewOf(subject) };
}

async function panelsNamed(name: string, subject: Subject): Promise<Panel[]> {
  if (Object.hasOwn(scenes, name) && !scenes[name]) {
    throw badInput('view', `"${name}" is words or a table, and has no picture`);
  }
  if (!chartNames.includes(name)) {
    throw badInput('view', `"${name}" is not one of ${chartNames.join(', ')}`);
  }
  const other = OTHER_CHARTS[name];
  const compares = other?.view === 'breakdown' && (subject.layouts?.length ?? 0) > 1;
  const seen = await seenOf({ ...subject, view: { ...subject.view, ...other?.settings } });
  const panels = await panelsOf(compares ? 'compare' : (other?.view ?? name), seen, subject.call);
  const named = panels.filter((panel) => panel.name === name);
  const shown = other || named.length > 0 ? named : panels;
  if (shown.length === 0) throw badInput('view', `"${name}" has no layout to draw in this phase`);
  return shown;
}

export async function drawChart(
  name: string,
  subject: Subject,
  options: ChartOptions,
): Promise<Drawing> {
  const [{ chart, report, selection }] = await panelsNamed(name, subject);
  return chart(report, { selection, ...options });
}

/** The text of an SVG file that stands alone. */
export async function renderChart(
  name: string,
  subject: Subject,
  options: ChartOptions,
): Promise<string> {
  const panels = await panelsNamed(name, subject);
  return (await import('./svg-file.ts')).toPicture(panels, options).svg;
}
