import { css, html, nothing, type TemplateResult } from 'lit';
import {
  formatCompact,
  formatDuration,
  formatInteger,
  formatNumber,
  formatPercent,
} from '../../charts/format.ts';
import { isRetuned, nameOf, STRATEGIES } from '../../charts/plan/strategies.ts';
import type { PlanReport, Range, Strategy, Totals } from '../../engine/types/plan.ts';
import '../fields/number-field.ts';
import type { Report } from '../state/store.ts';
import '../parts/table.ts';
import type { Column } from '../parts/table.ts';
import { View } from '../view.ts';
import { term } from '../wording/term.ts';
import { glossed } from '../wording/words.ts';

function saving(
  label: string,
  { low, expected, high }: Range,
  format: (value: number) => string,
): TemplateResult {
  return html`<div><dt>${label}</dt><dd><b>${format(expected)}</b>${
    low === high ? nothing : `${format(low)} to ${format(high)}`
  }</dd></div>`;
}

interface Row {
  name: string;
  strategy?: Strategy;
  totals: Totals;
}

function rowsOf(plan: PlanReport): Row[] {
  const rows: Row[] = STRATEGIES.map((strategy) => ({
    name: nameOf(plan, strategy),
    strategy,
    totals: plan.totals[strategy],
  }));
  if (plan.yours && isRetuned(plan))
    rows.splice(2, 0, { name: 'your layout as it stands', totals: plan.yours.totals });
  return rows;
}

function columnsOf({ verdict }: PlanReport): Column<Row>[] {
  return [
    {
      label: 'Strategy',
      value: ({ name }) => name,
      cell: ({ name, strategy, totals }) =>
        html`${strategy ? term(strategy, name) : name}${totals.completed ? nothing : html`<small>stops early</small>`}`,
    },
    { label: 'Completes', value: ({ totals }) => (totals.completed ? 'yes' : 'no'), only: 'saved' },
    { label: 'Tokens', value: ({ totals }) => totals.tokens, format: formatCompact },
    {
      label: 'Time (s)',
      heading: 'Time',
      value: ({ totals }) => totals.seconds,
      cell: ({ totals }) => formatDuration(totals.seconds),
      format: formatNumber,
    },
    { label: 'Switches', value: ({ totals }) => totals.switches, format: formatInteger },
    {
      label: 'Not training (s)',
      heading: 'Not training',
      value: ({ totals }) => totals.stall_seconds,
      cell: ({ totals }) => formatDuration(totals.stall_seconds),
      format: formatNumber,
      only: 'wide',
    },
    {
      label: 'GPU-hours',
      value: ({ totals }) => totals.gpu_hours,
      format: formatCompact,
      only: 'wide',
    },
    {
      label: `Cost (${verdict.currency})`,
      value: ({ totals }) => totals.money,
      format: formatCompact,
      only: 'wide',
    },
  ];
}

/** The differences between the table's first two rows. A timed run gains tokens, and no time. */
function savingsOf(plan: PlanReport): TemplateResult[] {
  const { savings, currency } = plan.verdict;
  if (!savings || (plan.speedup ?? 1) <= 1) return [];
  const compact = (value: number): string => formatCompact(value, 2);
  if (plan.phase_unit === 'seconds')
    return [saving('More tokens in the same time', savings.tokens, compact)];
  const saved = isRetuned(plan) ? 'saved beyond retuning' : 'saved';
  return [
    saving(`Time ${saved}`, savings.days, (days) => formatDuration(days * 86_400, 2)),
    saving(`GPU-hours ${saved}`, savings.gpu_hours, compact),
    saving(`Money ${saved} (${currency})`, savings.money, compact),
  ];
}

/** What switching saves over the best fixed layout, and the cost at which it stops paying. */
export default class WorthView extends View {
  static override styles = [
    View.styles,
    css`
      dl { display: grid; gap: 16px 0; margin: 20px 0;
        grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); }
      dl > div { padding: 0 14px; border-left: 1px solid var(--ss-rule); color: var(--ss-muted);
        font-size: 13px; }
      dd { margin: 0; }
      dd b { display: block; color: var(--ss-ink); font: 400 28px/1.25 var(--ss-serif); }
      ss-number { max-width: 130px; margin-top: 2px; }
    `,
  ];

  protected draw({ plan, partial }: Report): TemplateResult {
    const { switch_text, currency, price_per_gpu_hour } = plan.verdict;
    const breakEven = plan.break_even_switch_seconds;
    return html`
      <p class="prose">${glossed(`${plan.verdict.text} ${switch_text}`)}</p>
      <dl>
        ${savingsOf(plan)}
        <div><dt>${term('break_even', 'Break-even switch cost')}</dt>
          <dd><b>${breakEven === null ? (partial ? '…' : 'none') : formatDuration(breakEven)}</b></dd></div>
        <div ?hidden=${!plan.capabilities.real_job}><dt aria-hidden="true">Price of a GPU-hour</dt><dd>
          <ss-number compact label="Price of a GPU-hour" path="price.per_gpu_hour" unit=${currency}
            placeholder=${price_per_gpu_hour} .store=${this.store}></ss-number></dd></div>
      </dl>
      <ss-table name="totals" caption="Each strategy over the whole run" .columns=${columnsOf(plan)} .rows=${rowsOf(plan)}>
        ${plan.optimality_gap > 0 ? `The schedule is within ${formatPercent(plan.optimality_gap, 2)} of the best one.` : ''}
      </ss-table>`;
  }
}
