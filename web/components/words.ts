import { css, html, type TemplateResult } from 'lit';
import type { Result } from '../engine/types/layout.ts';
import type { TermName } from './glossary.ts';
import { term } from './term.ts';
import { colour } from './tokens.ts';

const SPELLINGS: Record<string, TermName> = {
  dp: 'dp',
  tp: 'tp',
  pp: 'pp',
  cp: 'cp',
  ep: 'ep',
  zero: 'zero',
  layout: 'layout',
  phase: 'phase',
  node: 'node',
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

/** One of the engine's sentences, with each term explained where it first appears. */
export function glossed(sentence: string, seen = new Set<TermName>()): unknown[] {
  return sentence.split(JARGON).map((part, index) => {
    // In lower case, "zero" is only a number.
    const name = index % 2 === 1 && part !== 'zero' ? SPELLINGS[part.toLowerCase()] : undefined;
    if (!name || seen.has(name)) return part;
    seen.add(name);
    return term(name, part);
  });
}

/** A layout's label, with each degree in the colour that the charts give its axis. */
export function layoutWords({ label }: Pick<Result, 'label'>): TemplateResult {
  return html`<span class="layout">${label.split(' · ').map((part, index) => {
    const axis = /^([dtpce]p) (?!1$)/.exec(part)?.[1];
    return html`${index > 0 ? '\u00a0· ' : ''}<span class=${axis ?? 'plain'}>${part}</span>`;
  })}</span>`;
}

export const layoutStyles = css`
  .layout { color: var(--ss-muted); font-family: var(--ss-sans); }
  .layout span { white-space: nowrap; }
  .layout span:not(.plain) { font-weight: 600; }
  .dp { color: ${colour(({ axis }) => axis.dp)}; }
  .tp { color: ${colour(({ axis }) => axis.tp)}; }
  .pp { color: ${colour(({ axis }) => axis.pp)}; }
  .cp { color: ${colour(({ axis }) => axis.cp)}; }
  .ep { color: ${colour(({ axis }) => axis.ep)}; }
`;
