import { css, html, type TemplateResult } from 'lit';
import {
  formatBandwidth,
  formatBytes,
  formatCount,
  formatDuration,
  formatGib,
  formatNumber,
  formatTokens,
} from '../../charts/format.ts';
import { explainRequest } from '../../charts/scenes/breakdown.ts';
import type { ExplainReport, Term } from '../../engine/types/explain.ts';
import { View } from '../view.ts';
import { meaningOf } from '../wording/symbols.ts';
import { layoutWords } from '../wording/words.ts';

type Input = Term['inputs'][number];

const inPowers = (value: number, unit: string): string =>
  `${value.toExponential(2).replace('+', '')} ${unit}`;

const INPUT_FORMATS: Record<Input['unit'], (value: number) => string> = {
  '': (value) => formatNumber(value, 4),
  s: (value) => formatDuration(value, 4),
  B: (value) => formatBytes(value, 4),
  'B/s': formatBandwidth,
  FLOP: (value) => inPowers(value, 'FLOP'),
  'FLOP/s': (value) => inPowers(value, 'FLOP/s'),
};

/** Which terms are open. */
interface Folding {
  isOpen(name: string): boolean;
  toggle(name: string): (event: Event) => void;
}

function opened(
  { name, label, amount, formula, inputs }: Term,
  format: (value: number) => string,
  { isOpen, toggle }: Folding,
): TemplateResult {
  return html`<details .open=${isOpen(name)} @toggle=${toggle(name)}>
    <summary><span>${label}</span><span class="amount">${format(amount)}</span></summary>
    <p class="formula">${formula}</p>
    <dl>${inputs.map(
      ({
        symbol,
        value,
        unit,
      }) => html`<div><dt>${symbol}</dt><dd>${INPUT_FORMATS[unit](value)}</dd>
        <dd class="meaning">${meaningOf({ name }, symbol)}</dd></div>`,
    )}</dl>
  </details>`;
}

function listed(
  terms: Term[],
  format: (value: number) => string,
  folding: Folding,
): TemplateResult {
  const [spent, free] = [true, false].map((isSpent) =>
    terms
      .filter((term) => term.amount > 0 === isSpent)
      .map((term) => opened(term, format, folding)),
  );
  return html`${spent}<details class="free" ?hidden=${free.length === 0}
    .open=${folding.isOpen('zero')} @toggle=${folding.toggle('zero')}>
    <summary>${formatCount(free.length, 'term is', 'terms are')} zero here</summary>${free}</details>`;
}

function total(label: string, amount: string): TemplateResult {
  return html`<p class="total"><span>${label}</span><span class="amount">${amount}</span></p>`;
}

/** Each term of a layout's time and memory, which opens to its formula and live values. */
export default class FormulasView extends View {
  private readonly explained = this.ask('explain', () => explainRequest(this.seen));

  static override styles = [
    View.styles,
    css`
      details { border-top: 1px solid var(--ss-rule); }
      summary, .total { display: flex; gap: 8px; margin: 0; padding: 7px 0; }
      summary::before { width: 10px; color: var(--ss-muted); content: '+' / ''; }
      [open] > summary::before { content: '−' / ''; }
      summary span:first-child::first-letter { text-transform: uppercase; }
      summary::-webkit-details-marker { display: none; }
      .free { color: var(--ss-muted); }
      .free details { margin-left: 18px; }
      .amount { margin-left: auto; font-variant-numeric: tabular-nums; white-space: nowrap; }
      .total { padding-left: 18px; border-top: 1px solid var(--ss-faint); font-weight: 600; }
      .formula { margin: 0 0 6px 18px; font: italic 17px/1.4 var(--ss-serif); }
      dl { display: grid; gap: 2px; margin: 0 0 10px 18px;
        color: var(--ss-muted); font-size: 13px; }
      dt { display: inline; font: italic 15px var(--ss-serif); }
      dt::after { content: ' = '; font-style: normal; }
      dd { display: inline; margin: 0; color: var(--ss-ink); }
      .meaning { color: inherit; }
      .meaning::before { content: '· ' / ''; }
    `,
  ];

  /** The open terms are the view state's `formulas`, each as "time.compute". */
  private folding(side: 'time' | 'memory'): Folding {
    const { store } = this;
    const listed = (): unknown[] => (Array.isArray(store.view.formulas) ? store.view.formulas : []);
    const isOpen = (name: string): boolean => listed().includes(`${side}.${name}`);
    return {
      isOpen,
      toggle: (name) => (event) => {
        const { open } = event.target as HTMLDetailsElement;
        if (open === isOpen(name)) return;
        const key = `${side}.${name}`;
        const keys = open ? [...listed(), key] : listed().filter((other) => other !== key);
        store.setView({ formulas: keys.length > 0 ? keys : undefined });
      },
    };
  }

  private sums(explained: ExplainReport): TemplateResult {
    const { time, memory, overhead } = explained.terms;
    return html`
      <p class="note">${layoutWords(explained)} at ${formatTokens(explained.seq)}. Open a term for its formula.</p>
      <div class="sides">
        <div>
          ${listed(time, formatDuration, this.folding('time'))}
          ${total('One step', formatDuration(explained.step_time_s))}
        </div>
        <div>
          ${listed([...memory, ...overhead], formatGib, this.folding('memory'))}
          ${total('The fullest GPU', `${formatGib(explained.required_memory_gib)} of ${formatGib(explained.capacity_gib)}`)}
        </div>
      </div>`;
  }

  protected draw(): unknown {
    return this.explained.show((explained) => this.sums(explained));
  }
}
