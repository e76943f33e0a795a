import type { MapAxis } from '../../engine/types/map.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import type { Chart } from '../chart.ts';
import { lossMapChart, mapChart, measureMapCharts, throughputMapChart } from '../map/map.ts';
import { degreePanelsChart } from '../map/panels.ts';
import type { MapPicture } from '../map/picture.ts';
import { type MapQuestion, searchMap } from './map-search.ts';
import type { Panel, Scene } from './scene.ts';
import { chosen, layoutOf, pinsOf, type Seen, teaches } from './seen.ts';
import { runSubject, subjectOf } from './subject.ts';

const AXES: { value: MapAxis; label: string }[] = [
  { value: 'gpus', label: 'GPUs' },
  { value: 'inter_node_gbit_per_gpu', label: 'Network speed' },
  { value: 'memory_gib', label: 'Memory' },
  { value: 'batch_tokens', label: 'Batch' },
];

const MODES = [
  { value: 'layout', label: 'Best layout' },
  { value: 'throughput', label: 'Throughput' },
  { value: 'loss', label: 'Loss from holding a layout' },
  { value: 'replica', label: 'GPUs per replica' },
  { value: 'tp', label: 'Tensor degree (tp)' },
  { value: 'pp', label: 'Pipeline degree (pp)' },
  { value: 'cp', label: 'Context degree (cp)' },
  { value: 'ep', label: 'Expert degree (ep)' },
] as const;

type Mode = (typeof MODES)[number];

const CHARTS: Record<Mode['value'], Chart<MapPicture>> = {
  layout: mapChart,
  throughput: throughputMapChart,
  loss: lossMapChart,
  ...measureMapCharts,
};

/** The options of `map_axis`. The teaching formula has no batch to vary. */
export function mapAxes(seen: Seen): typeof AXES {
  return teaches(seen) ? AXES.slice(0, -1) : AXES;
}

/** The options of `map_mode`, which says what gives a cell its colour. */
export function mapModes(seen: Seen): Mode[] {
  const { model } = seen.resolved;
  const real = !teaches(seen);
  const experts = real && model.active_params < model.total_params;
  return MODES.filter(({ value }) => (value !== 'cp' || real) && (value !== 'ep' || experts));
}

const modeOf = (seen: Seen): Mode['value'] => chosen(seen, 'map_mode', mapModes(seen));

/** `own` is the reader's scenario and layout, where the page shows one of the map's cells. */
export function mapQuestion(
  seen: Seen,
  own = { scenario: seen.scenario, layout: layoutOf(seen) },
): MapQuestion & { scenario: Scenario } {
  return {
    scenario: own.scenario,
    costModel: seen.plan.cost_model,
    axis: chosen(seen, 'map_axis', mapAxes(seen)),
    ...(modeOf(seen) === 'loss' && { pinned: pinsOf(seen)[0] ?? seen.view.layout ?? own.layout }),
  };
}

function mapSubject(seen: Seen, { grid }: MapPicture): string {
  return grid.axis === 'gpus' ? subjectOf(seen, { gpus: [] }) : runSubject(seen);
}

export function mapPanel(seen: Seen, report: MapPicture): Panel<MapPicture> {
  const mode = modeOf(seen);
  const chart = mode === 'loss' && !report.map.pinned_loss ? mapChart : CHARTS[mode];
  return { name: 'map', chart, report, subject: mapSubject(seen, report) };
}

/** The small maps, one to a degree, that go under the map of the best layout. */
export function degreePanels(seen: Seen, report: MapPicture): Panel<MapPicture>[] {
  if (modeOf(seen) !== 'layout' || report.map.region.every((region) => region < 0)) return [];
  return [{ name: 'degrees', chart: degreePanelsChart, report, subject: mapSubject(seen, report) }];
}

export const scene: Scene = async (seen, call) => {
  const picture = await searchMap({ call }, mapQuestion(seen));
  return [mapPanel(seen, picture), ...degreePanels(seen, picture)];
};
