/** A model's shape, field by field as the engine's tables list them. */

import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { ref } from 'lit/directives/ref.js';
import { formatCount, formatInteger } from '../../charts/format.ts';
import type { GroupedShape, LayerGroup } from '../../engine/types/model.ts';
import type { FieldSpec } from '../../schema/field-spec.ts';
import { fieldsOf } from '../../schema/fields.ts';
import { valueAt } from '../state/paths.ts';
import { choicesAt, type Inputs } from './inputs.ts';

type Row = [key: string, field: FieldSpec];

/** Shown at once, with each field that has no fixed default. The rest are folded away. */
const OFTEN_EDITED = ['tied_embeddings', 'window', 'experts', 'top_k', 'gated'];

/** A field's own label, but where its table's heading is needed to tell it from another. */
const LABELS: Record<string, string> = {
  'Attention.heads': 'Attention heads',
  'Attention.kv_heads': 'KV heads (GQA)',
  'LinearMixer.heads': 'Mixer heads',
  'LinearMixer.head_dim': 'Mixer head size',
  'Mlp.experts': 'MoE experts',
};

const CHOICE_WORDS = {
  mamba2: 'Mamba-2',
  gated_delta: 'Gated delta net',
  kimi_delta: 'Kimi delta attention',
  short_conv: 'Short convolution',
  per_head: 'per head',
};

/** What a block starts as, when it is added to a layer. */
function newBlock(key: string, { hidden, vocab }: GroupedShape): object | undefined {
  const heads = { heads: 16, head_dim: 128 };
  return {
    attention: heads,
    mixer: { kind: 'gated_delta', ...heads },
    mlp: { ffn: 4 * hidden },
    embedding: { width: 256, vocab },
  }[key];
}

function input(inputs: Inputs, at: string, table: string, [key, field]: Row): TemplateResult {
  const [path, label] = [`${at}.${key}`, LABELS[`${table}.${key}`] ?? field.label];
  if (field.kind === 'flag') return inputs.flag(path, label, field.default === true);
  if (field.kind !== 'choice') {
    const fallback = field.default === 0 ? 'none' : field.default;
    return inputs.number(
      path,
      label,
      fallback === undefined ? {} : { placeholder: String(fallback) },
    );
  }
  const { store } = inputs;
  const options = choicesAt(path, CHOICE_WORDS).filter(
    ({ value }) => !field.required || value !== 'none',
  );
  const choose = ({ detail }: CustomEvent): void => {
    store.set(path, detail);
    store.endEdit();
  };
  return html`<ss-choice .label=${label} .options=${options} .value=${live(store.get(path) ?? field.default)}
    @change=${choose}></ss-choice>`;
}

/** A table's numbers, flags and choices. The fold names those that are set. */
function tableFields(inputs: Inputs, at: string, table: string, values: unknown): TemplateResult {
  const rows = fieldsOf(table).filter(([, { kind }]) =>
    ['whole', 'number', 'flag', 'choice'].includes(kind),
  );
  const isMain = ([key, field]: Row): boolean =>
    field.default === undefined || OFTEN_EDITED.includes(key);
  const folded = rows.filter((row) => !isMain(row));
  const set = folded.flatMap(([key, { label, default: defaultValue }]) => {
    const value = valueAt(values, key) ?? defaultValue;
    if (value === defaultValue) return [];
    return [
      typeof value === 'number'
        ? `${label} ${formatInteger(value)}`
        : `${label}${value ? '' : ' off'}`,
    ];
  });
  const draw = (some: Row[]) => some.map((row) => input(inputs, at, table, row));
  const hasProblem = folded.some(([key]) => inputs.store.problem?.field === `${at}.${key}`);
  const unfold = (details: Element | undefined): void => {
    if (hasProblem) details?.setAttribute('open', '');
  };
  return html`${draw(rows.filter(isMain))}
    <details class="full inner" ?hidden=${folded.length === 0} ${ref(unfold)}>
      <summary>More${set.length > 0 ? `: ${set.join(', ')}` : ''}</summary>
      <div class="form">${draw(folded)}</div>
    </details>`;
}

function groupFields(
  inputs: Inputs,
  shape: GroupedShape,
  group: LayerGroup,
  index: number,
): TemplateResult {
  const at = `model.groups[${index}]`;
  const block = ([key, field]: Row): unknown => {
    if (field.kind !== 'object') return nothing;
    const [path, values] = [`${at}.${key}`, valueAt(group, key)];
    const toggle = (on: boolean): void =>
      inputs.store.set(path, on ? newBlock(key, shape) : undefined);
    const isIn = Boolean(inputs.has('model.groups') ? inputs.has(path) : values);
    return html`${inputs.checkbox(html`<b>${field.label}</b>`, isIn, toggle)}
      ${isIn ? tableFields(inputs, path, field.table, values) : nothing}`;
  };
  const name = shape.groups.length > 1 ? `Group ${index + 1}: ` : '';
  return html`<h4 class="full">${name}${formatCount(group.count, 'layer')}</h4>
    ${tableFields(inputs, at, 'LayerGroup', group)} ${fieldsOf('LayerGroup').map(block)}`;
}

export function shapeFields(inputs: Inputs, shape: GroupedShape): TemplateResult {
  return html`${tableFields(inputs, 'model', 'GroupedShape', shape)}
    ${shape.groups.map((group, index) => groupFields(inputs, shape, group, index))}`;
}
