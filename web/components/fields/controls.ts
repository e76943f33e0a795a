import { html, type TemplateResult } from 'lit';
import { formatBytes, formatLength } from '../../charts/format.ts';
import { documentsPhase } from '../../charts/scenes/documents.ts';
import { badInput } from '../../engine/errors.ts';
import './choice-field.ts';
import type { Option } from './choice-field.ts';
import './number-field.ts';
import type { SideEdit, Store } from '../state/store.ts';
import { term } from '../wording/term.ts';
import { lengthSpread, longestPhase, scaleOtherPhases } from './longest-phase.ts';
import { boundOf, including, type Range, sliderStops } from './slider-stops.ts';

interface Slider {
  path: string;
  label: unknown;
  range: Range;
  unit?: string;
  scale?: number;
  hint?: string;
  sideEdit?: SideEdit;
}

interface Choice {
  path: string;
  label: unknown;
  options: Option[];
  other?: string;
}

/** Each method's own fixed cost, so that the slider acts on the scenario as it is. */
const SWITCH_COSTS = {
  fixed: { path: 'switch.seconds', label: html`Cost of a ${term('switch')}` },
  restart: { path: 'switch.startup_seconds', label: 'Start-up cost' },
  fitted: { path: 'switch.restart_seconds', label: 'Restart time' },
  reshard: { path: 'switch.regroup_seconds', label: 'Regroup cost' },
};

const teaches = (store: Store): boolean => store.report?.plan.capabilities.real_job === false;
export const hasOnePhase = (store: Store): boolean =>
  !teaches(store) && Boolean(store.report?.plan.verdict.one_phase);
const MARKETS = { data_centre: 'Data centre', workstation: 'Workstation', consumer: 'Consumer' };
const log = (min: number, max: number, step?: number): Range => ({ min, max, step, log: true });

const mixedPhase = ({ report, view }: Store): number | undefined =>
  report && documentsPhase({ ...report, view });

export function modelOptions({ catalog }: Store): Option[] {
  return catalog.models.map(({ name, family }) => ({ value: name, label: name, group: family }));
}

/** The shortest length to which the slider scales a phase. */
const MIN_SCALED_TOKENS = 64;

/** One length stands for the whole workload: the median of drawn lengths, or the longest phase's. */
function lengthSlider(store: Store): Slider {
  const [min, max] = teaches(store) ? [256, 2 ** 16] : [1024, 2 ** 20];
  const slider = { unit: 'tokens', range: log(min, max) };
  if (store.scenario.workload?.lengths) {
    return {
      ...slider,
      path: 'workload.lengths.median',
      label: html`Median ${term('seq', 'length')}`,
    };
  }
  const spread = lengthSpread(store);
  const least = 2 ** Math.round(Math.log2(spread * MIN_SCALED_TOKENS));
  return {
    ...slider,
    path: `phases[${longestPhase(store)}].seq`,
    sideEdit: scaleOtherPhases,
    label: term('seq', 'Length'),
    ...(spread > 1 && {
      label: html`Longest ${term('seq', 'length')}`,
      hint: 'Every phase scales with it',
      range: log(Math.min(Math.max(min, least), max / 8), max),
    }),
  };
}

/** The controls that an author can name in `controls`, and that the explorer's forms share. */
export const controls = {
  seq: lengthSlider,
  gpus: (store) => ({
    path: 'cluster.gpus',
    label: 'GPUs',
    range: hasOnePhase(store)
      ? { ...log(1, 16_384), doubling: true }
      : log(8, teaches(store) ? 1024 : 16_384, Number(store.resolved('cluster.gpus_per_node'))),
  }),
  tokens: (store) => ({
    path: `phases[${store.phase}].tokens`,
    label: `Tokens${store.report?.plan.phases.length === 1 ? ' to train' : `, phase ${store.phase + 1}`}`,
    range: { ...log(1e6, 1e13), decimal: true },
  }),
  tail: (store) => ({
    path: `phases[${mixedPhase(store) ?? store.phase}].documents.sigma`,
    label: html`${term('tail', 'Tail')} of the lengths, σ`,
    range: { min: 0, max: 2.5, step: 0.1 },
  }),
  gpus_per_node: () => ({
    path: 'cluster.gpus_per_node',
    label: html`GPUs in a ${term('node')}`,
    range: { ...log(1, 64), doubling: true },
  }),
  memory: (store) => ({
    label: 'GPU memory',
    range: { min: 16, max: 320, step: 8 },
    ...(teaches(store)
      ? {
          path: 'teaching.capacity_bytes',
          unit: 'GB',
          scale: 1e9,
          hint: `= ${formatBytes(Number(store.resolved('teaching.capacity_bytes')))}`,
        }
      : { path: 'cluster.accelerator.memory_gib', unit: 'GiB' }),
  }),
  network: (store) => ({
    label: 'Network',
    unit: 'Gbit/s',
    range: { min: 25, max: 3200, step: 25 },
    ...(teaches(store)
      ? { path: 'teaching.inter_node_bytes_per_s', scale: 1e9 / 8 }
      : { path: 'cluster.inter_node_gbit_per_gpu' }),
  }),
  batch: () => ({
    path: 'training.batch_tokens',
    label: term('batch', 'Batch'),
    unit: 'tokens',
    range: log(2 ** 16, 2 ** 26),
  }),
  switch: ({ report }) => ({
    ...SWITCH_COSTS[report?.plan.switch_method ?? 'fixed'],
    unit: 's',
    range: log(0, 4096, 1),
  }),
  noise: () => ({
    path: 'controller.noise',
    label: 'Measurement noise',
    unit: '%',
    scale: 0.01,
    range: { min: 0, max: 30, step: 1 },
  }),
  threshold: () => ({
    path: 'controller.threshold',
    label: html`${term('hysteresis', 'Hysteresis')} threshold`,
    unit: '%',
    scale: 0.01,
    range: { min: 0, max: 30, step: 1 },
  }),
  dwell: () => ({
    path: 'controller.dwell_seconds',
    label: html`Hysteresis ${term('dwell')}`,
    unit: 's',
    range: log(0, 4096, 1),
  }),
  fault_factor: () => ({
    path: 'controller.fault.factor',
    label: 'How much slower',
    unit: '×',
    range: { min: 1, max: 50, step: 1 },
  }),
  outage_nodes: () => ({
    path: 'workload.failures.events[0].nodes',
    label: 'Nodes lost',
    range: { min: 1, max: 7, step: 1 },
  }),
  outage_hours: () => ({
    path: 'workload.failures.events[0].down_seconds',
    label: 'Away for',
    unit: 'h',
    scale: 3600,
    range: { min: 0.25, max: 4, step: 0.25 },
  }),
  model: (store) => ({
    path: 'model',
    label: 'Model',
    options: modelOptions(store),
    other: store.report?.resolved.model.name,
  }),
  accelerator: ({ catalog, report }) => ({
    path: 'cluster.accelerator',
    label: 'Accelerator',
    options: Object.entries(MARKETS).flatMap(([sold, group]) =>
      catalog.accelerators
        .filter(({ market }) => market === sold)
        .map(({ name, label }) => ({ value: name, label, group })),
    ),
    // A preset may be written in another way, such as "RTX 4090".
    other:
      typeof report?.resolved.scenario.cluster.accelerator === 'string'
        ? report.resolved.accelerator.label
        : `Custom, like ${report?.resolved.accelerator.like}`,
  }),
  method: () => ({
    path: 'training.method',
    label: 'Method',
    options: [
      { value: 'full', label: 'Full training' },
      { value: 'lora', label: 'LoRA' },
      { value: 'qlora', label: 'QLoRA' },
    ],
  }),
  framework: ({ catalog }) => ({
    path: 'training.framework',
    label: 'Framework',
    options: catalog.frameworks.map(({ name, label }) => ({ value: name, label })),
  }),
  precision: ({ report }) => ({
    path: 'training.precision',
    label: 'Precision',
    options: [
      'bf16',
      'fp16',
      'fp8',
      ...(report?.resolved.accelerator.fp4_tflops ? ['fp4'] : []),
    ].map((value) => ({ value, label: value.toUpperCase() })),
  }),
} satisfies Record<string, (store: Store) => Slider | Choice>;

/** A control that sets a field of the scenario. */
export type FieldControl = keyof typeof controls;
export type ControlName = FieldControl | 'phase';

const OF_A_REAL_MODEL: ControlName[] = [
  'batch',
  'model',
  'accelerator',
  'framework',
  'precision',
  'method',
];

/** Whether a control moves anything in this scenario. */
export function applies(name: ControlName, store: Store): boolean {
  if (OF_A_REAL_MODEL.includes(name)) return !teaches(store);
  if (name === 'fault_factor') return Boolean(store.scenario.controller?.fault);
  if (name === 'tail') return mixedPhase(store) !== undefined;
  if (name === 'tokens')
    return store.report?.plan.phase_unit === 'tokens' && !store.scenario.workload?.lengths;
  return !name.startsWith('outage') || Boolean(store.scenario.workload?.failures?.events?.length);
}

/** Sets a control's field, and whatever moves with it. `value` is in the field's own unit. */
export function setControl(name: FieldControl, store: Store, value: unknown): void {
  const spec: Slider | Choice = controls[name](store);
  store.set(spec.path, value, 'sideEdit' in spec ? spec.sideEdit : undefined);
}

/** The field's units in one of the control's. */
export function unitScale(name: FieldControl, store: Store): number {
  const spec: Slider | Choice = controls[name](store);
  return ('scale' in spec && spec.scale) || 1;
}

/** A slider's value in its own unit, as the engine last read it. */
export function shownValue(name: FieldControl, store: Store): number {
  const value = Number(store.resolved(controls[name](store).path));
  return Number((value / unitScale(name, store)).toPrecision(12));
}

/** By field, how its slider was last widened for a value at which it had no stop. */
const widenings = new WeakMap<Store, Map<string, Pick<Range, 'min' | 'max' | 'own'>>>();

/**
 * The author's range or the default, widened to the scenario's own value. It stays so when the
 * reader slides away, or the slider would change its scale under the pointer.
 */
export function rangeOf(
  store: Store,
  name: FieldControl,
  bounds: ControlRequest['bounds'],
): Range | undefined {
  const spec: Slider | Choice = controls[name](store);
  if ('options' in spec) return undefined;
  const given = { ...spec.range, ...bounds, binding: Boolean(bounds) };
  const widened = widenings.get(store) ?? new Map();
  widenings.set(store, widened);
  const key = `${spec.path} ${given.min} ${given.max}`;
  const held: Range = { ...given, ...widened.get(key) };
  const value = shownValue(name, store);
  if (!Number.isFinite(value) || sliderStops(held).includes(value)) return held;
  // A range that binds the box must not narrow between two keystrokes.
  const { min, max, own } = including(given.binding ? held : given, value);
  widened.set(key, { min, max, own });
  return { ...given, min, max, own };
}

export interface ControlRequest {
  name: ControlName;
  bounds?: { min: number; max: number };
}

/** Reads a `controls` attribute such as "gpus:8..512 seq:1k..128k memory". */
export function parseControls(text: string): ControlRequest[] {
  const names = [...Object.keys(controls), 'phase'];
  return (text.match(/[^\s,]+/g) ?? []).map((word) => {
    const [name = '', range] = word.split(':');
    if (!names.includes(name)) {
      throw badInput('controls', `"${name}" is not one of ${names.join(', ')}`);
    }
    if (range === undefined) return { name: name as ControlName };
    const [min = Number.NaN, max = Number.NaN] = range.split('..').map(boundOf);
    if (!(min >= 0 && min < max && Number.isFinite(max))) {
      throw badInput('controls', `"${word}" needs a rising range, such as ${name}:8..512`);
    }
    return { name: name as ControlName, bounds: { min, max } };
  });
}

export function phaseChoice(store: Store, compact = false): TemplateResult {
  const options = store.report?.plan.phases.map(({ seq }, value) => ({
    value,
    label: `Phase ${value + 1} · ${formatLength(seq)}`,
  }));
  return html`<ss-choice label="Phase shown" ?compact=${compact} .options=${options} .value=${store.phase}
    @change=${({ detail }: CustomEvent<number>) => store.setView({ phase: detail })}></ss-choice>`;
}

export function control(store: Store, { name, bounds }: ControlRequest): TemplateResult {
  if (name === 'phase') return phaseChoice(store);
  const spec: Slider | Choice = controls[name](store);
  if ('options' in spec) {
    return html`<ss-choice .store=${store} path=${spec.path} .label=${spec.label}
      .options=${spec.options} .other=${spec.other}></ss-choice>`;
  }
  return html`<ss-number .store=${store} path=${spec.path} .label=${spec.label} .unit=${spec.unit}
    .scale=${spec.scale} .hint=${spec.hint} .sideEdit=${spec.sideEdit} .range=${rangeOf(store, name, bounds)}></ss-number>`;
}
