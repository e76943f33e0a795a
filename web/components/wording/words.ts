import { html, nothing, type TemplateResult } from 'lit';
import { formatCount } from '../../charts/format.ts';
import { expertWords } from '../../charts/tuning-words.ts';
import type { Result } from '../../engine/types/layout.ts';
import type { TrafficAxis } from '../../engine/types/traffic.ts';
import { glossary, type TermName } from './glossary.ts';
import { term } from './term.ts';

const SPELLINGS: Record<string, TermName> = {
  dp: 'dp',
  tp: 'tp',
  pp: 'pp',
  cp: 'cp',
  ep: 'ep',
  vpp: 'vpp',
  etp: 'etp',
  zero: 'zero',
  fsdp: 'zero',
  hsdp: 'zero',
  degree: 'degree',
  degrees: 'degree',
  replica: 'replica',
  gradients: 'gradients',
  'optimizer state': 'optimizer_state',
  logits: 'logits',
  'all-to-all': 'all_to_all',
  recomputation: 'recompute',
  reshard: 'reshard',
  resharding: 'reshard',
  retune: 'retune',
  retuned: 'retune',
  retuning: 'retune',
  controller: 'controller',
  dwell: 'dwell',
  predictor: 'predictor',
  "prediction's error": 'error',
  'teaching formula': 'teaching',
  lora: 'lora',
  qlora: 'qlora',
  offload: 'offload',
  mfu: 'mfu',
  layout: 'layout',
  phase: 'phase',
  node: 'node',
  nvlink: 'nvlink',
  infiniband: 'infiniband',
  nic: 'nic',
  hbm: 'hbm',
  'all-reduce': 'all_reduce',
  nccl: 'nccl',
  moe: 'moe',
  gemm: 'gemm',
  deepep: 'dispatcher',
  hybridep: 'dispatcher',
  dispatcher: 'dispatcher',
  'expert overlap': 'ep_overlap',
  'recomputed modules': 'recompute_modules',
  'plain layouts': 'plain',
  'plain layout': 'plain',
  checkpoint: 'checkpoint',
  greedy: 'greedy',
  hysteresis: 'hysteresis',
  payback: 'payback',
  recompute: 'recompute',
  'micro-batch': 'micro_batch',
  bubble: 'bubble',
  activations: 'activations',
  'static-small': 'static_small',
  'static-robust': 'static_robust',
  'break-even': 'break_even',
};
const JARGON = new RegExp(`\\b(${Object.keys(SPELLINGS).join('|')})\\b`, 'i');

/** The words that are set like a label wherever a number follows them, and the colour of each. */
const AXIS_WORDS: Record<string, TrafficAxis | 'plain'> = {
  dp: 'dp',
  tp: 'tp',
  pp: 'pp',
  cp: 'cp',
  ep: 'ep',
  etp: 'plain',
  vpp: 'plain',
  ZeRO: 'plain',
};
const AXIS_AND_VALUE = new RegExp(
  `\\b(${Object.keys(AXIS_WORDS).join('|')}) (\\d+(?: over \\d+)?)( · )?`,
);
const AMOUNT = /(\d) (?=(?:[KMGT]iB|[mµ]?s|h|min|hours|days|GPUs)\b)/g;

function explained(words: string, seen: Set<TermName>): unknown[] {
  return words.split(JARGON).map((part, index) => {
    // In lower case, "zero" is only a number.
    const name = index % 2 === 1 && part !== 'zero' ? SPELLINGS[part.toLowerCase()] : undefined;
    if (!name || seen.has(name)) return part;
    seen.add(name);
    return term(name, part);
  });
}

/** Any prose, with its axes in colour and each term explained once. This is type-setting alone. */
export function glossed(sentence: string, seen = new Set<TermName>()): unknown[] {
  const text = sentence.replace(AMOUNT, '$1\u00a0');
  const found = AXIS_AND_VALUE.exec(text);
  if (!found) return explained(text, seen);
  const [whole, word, value, dot] = found;
  return [
    explained(text.slice(0, found.index), seen),
    html`<span class="layout"><span class=${value === '1' ? 'plain' : AXIS_WORDS[word]}>${explained(`${word} ${value}`, seen)}</span>${dot ? '\u00a0· ' : ''}</span>`,
    glossed(text.slice(found.index + whole.length), seen),
  ];
}

/** A layout's label, with each degree above 1 in the colour that the charts give its axis. */
export function layoutWords({
  layout,
  label,
  label_parts,
}: Pick<Result, 'layout' | 'label' | 'label_parts'>): TemplateResult {
  const parts = Object.entries(label_parts).map(([axis, text], index) => {
    const colour = axis === 'dp' && layout?.dp === 1 ? undefined : AXIS_WORDS[axis];
    // A table has many labels, and a term in each would be as many stops for the Tab key.
    const meaning = SPELLINGS[axis] && glossary[SPELLINGS[axis]].join(': ');
    return html`${index > 0 ? '\u00a0· ' : ''}<span class=${colour ?? 'plain'} title=${meaning ?? nothing}>${text}</span>`;
  });
  return html`<span class="layout">${parts.length > 0 ? parts : label}</span>`;
}

/** A label leaves out the GPUs that its layout does not use. */
export function idleTag({ layout }: Result): TemplateResult | undefined {
  return layout?.idle_gpus
    ? html`<span class="tag">${formatCount(layout.idle_gpus, 'GPU')} idle</span>`
    : undefined;
}

/** Nor does it say how tokens reach their experts. */
export function expertTags({ layout }: Result): TemplateResult[] {
  return (layout ? expertWords(layout) : []).map(
    (words) => html`<span class="tag">${words}</span> `,
  );
}
