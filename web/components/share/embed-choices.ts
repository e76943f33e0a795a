import { formatNumber } from '../../charts/format.ts';
import { sharedViews } from '../../charts/registry.ts';
import { badInput } from '../../engine/errors.ts';
import {
  applies,
  type ControlName,
  controls,
  parseControls,
  shownValue,
} from '../fields/controls.ts';
import { boundOf, type Range } from '../fields/slider-stops.ts';
import type { Store } from '../state/store.ts';
import type { Look } from './picture.ts';
import type { Form, Settings } from './snippets.ts';

/** A slider's ends as the author typed them. An empty one keeps its default. */
export interface Ends {
  min?: string;
  max?: string;
}

/** All that an author picks in the Embed dialog. */
export interface Choices {
  views: string[];
  controls: Partial<Record<ControlName, Ends>>;
  theme: 'auto' | 'light' | 'dark';
  group: string;
  form: Form;
  /** Where the author puts the folder; undefined to use this site. */
  folder: string | undefined;
  /** The folder that the author puts pictures in; undefined to keep one inside the snippet. */
  pictureFolder: string | undefined;
  pictureSize: Look['size'];
}

export const offeredViews = Object.entries(sharedViews).map(
  ([name, { label }]): [string, string] => [name, label],
);

export function titleOf({ views }: Choices): string {
  return `Shardshift: ${views.map((view) => sharedViews[view].label).join(', ')}`;
}

const CONTROL_LABELS: Record<ControlName, string> = {
  phase: 'Phase shown',
  seq: 'Sequence length',
  tail: 'Tail of the lengths',
  tokens: 'Tokens',
  gpus: 'GPUs',
  gpus_per_node: 'GPUs in a node',
  memory: 'Memory of a GPU',
  network: 'Network',
  switch: 'Cost of a switch',
  noise: 'Measurement noise',
  threshold: 'Hysteresis: gain',
  dwell: 'Hysteresis: wait',
  batch: 'Batch',
  model: 'Model',
  accelerator: 'Accelerator',
  framework: 'Framework',
  precision: 'Precision',
  method: 'Method',
  fault_factor: 'Hidden fault: how much slower',
  outage_nodes: 'Nodes lost',
  outage_hours: 'Time away',
};

/** The controls that move something in this scenario. */
export function offeredControls(store: Store): [ControlName, string][] {
  const all = Object.entries(CONTROL_LABELS) as [ControlName, string][];
  return all.filter(([name]) => applies(name, store));
}

/** Undefined for a control that is a menu. */
export function sliderOf(
  name: ControlName,
  store: Store,
): { range: Range; unit?: string } | undefined {
  const spec = name === 'phase' ? undefined : controls[name](store);
  return spec && 'range' in spec ? spec : undefined;
}

/** Says so where a range leaves out the scenario's own value, to which the figure widens it. */
export function rangeNote(name: ControlName, ends: Ends, store: Store): string | undefined {
  if (name === 'phase') return undefined;
  const value = shownValue(name, store);
  const [min, max] = [ends.min, ends.max].map((end) => boundOf(end ?? ''));
  if (!(value < min || value > max)) return undefined;
  return `The slider also reaches the scenario’s own ${formatNumber(value, 15)}.`;
}

/** One word of the `controls` attribute. It throws what the element would say of a bad range. */
function controlWord(name: ControlName, ends: Ends, store: Store): string {
  const range = sliderOf(name, store)?.range;
  // The attribute parts its words with spaces and commas, so "1,024" cannot go in as typed.
  const [min, max] = [ends.min, ends.max].map((end) => end?.replace(/\s|,(?=\d{3})/g, ''));
  if (!range || !(min || max)) return name;
  const word = `${name}:${min || range.min}..${max || range.max}`;
  if (word.includes(',')) throw badInput('controls', `write decimals with a point in "${word}"`);
  parseControls(word);
  return word;
}

export function settingsOf(choices: Choices, store: Store): Settings {
  if (choices.views.length === 0) throw new Error('Choose at least one view.');
  const words = offeredControls(store).flatMap(([name]) => {
    const ends = choices.controls[name];
    return ends ? [controlWord(name, ends, store)] : [];
  });
  return {
    view: choices.views.join(' '),
    controls: words.join(' '),
    theme: choices.theme,
    group: choices.group.trim(),
  };
}
