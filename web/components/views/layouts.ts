import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatCount, formatGib, formatInteger, formatTokens } from '../../charts/format.ts';
import type {
  LayoutRow,
  LayoutStatus,
  LayoutsReport,
  LayoutsRequest,
  SortKey,
} from '../../engine/types/search.ts';
import type { Answer, Work } from '../state/answer.ts';
import '../fields/choice-field.ts';
import { sameLayout } from '../../charts/scenes/layouts.ts';
import { layoutColumns } from '../parts/layout-columns.ts';
import { type Query, queryOf, savedQuery } from '../parts/layout-query.ts';
import { remedyButton, shortfallNotice } from '../parts/remedies.ts';
import type { Report } from '../state/store.ts';
import '../parts/table.ts';
import { View } from '../view.ts';
import { term } from '../wording/term.ts';

const PAGE_ROWS = 8;
const SAVED_PAGE_ROWS = 1000;
const ANY_STATUS: LayoutStatus[] = ['fits', 'out_of_memory', 'rejected'];
const STATUS_OPTIONS = [
  { value: 'any', label: 'Every layout' },
  { value: 'fits', label: 'Those that fit' },
  { value: 'out_of_memory', label: 'Out of memory' },
  { value: 'rejected', label: 'Ruled out' },
];
const ROW_OPTIONS = [
  { value: 'degrees', label: 'Best of each split' },
  { value: 'all', label: 'Every tuning' },
];

/** Every layout at the selected phase. The engine sorts, filters and pages them. */
export default class LayoutsView extends View {
  private readonly layouts: Answer<'layouts'> = this.ask('layouts', () => ({
    ...this.request,
    offset: this.offset,
    limit: PAGE_ROWS,
  }));
  private readonly advice = this.ask('advice', () => this.workload);

  static override styles = [
    View.styles,
    css`
      .filters { margin-bottom: 8px; align-items: end; }
      .filters > * { flex: 0 1 200px; }
      label { color: var(--ss-muted); font-size: 13px; }
      input { display: block; width: 100%; margin-top: 3px; color: var(--ss-ink); font-size: 14px; }
      .pages { gap: 0 12px; }
      @media (width < 500px) { .filters > * { flex: 1 1 140px; } }
    `,
  ];

  private get query(): Query {
    return queryOf(this.store.view.layouts, this.store.catalog.axes);
  }

  /** An edit can leave fewer rows than the reader had paged past. */
  private get offset(): number {
    const { offset } = this.query;
    return offset < (this.layouts.result?.total ?? Number.POSITIVE_INFINITY) ? offset : 0;
  }

  private get request(): LayoutsRequest {
    const { status, where, offset: _, ...order } = this.query;
    return {
      ...this.workload,
      ...order,
      status: status === 'any' ? ANY_STATUS : [status],
      where: where.trim() || undefined,
    };
  }

  private refine(change: Partial<Query>, offset = 0): void {
    this.store.setView({ layouts: savedQuery({ ...this.query, ...change, offset }) });
  }

  private sortBy({ detail: sort }: CustomEvent<SortKey>): void {
    const highestFirst = sort === 'tokens_per_s' || sort === 'mfu';
    this.refine({
      sort,
      descending: sort === this.query.sort ? !this.query.descending : highestFirst,
    });
  }

  private readonly allRows = async ({ signal, onProgress }: Work): Promise<LayoutRow[]> => {
    const { request } = this;
    const rows: LayoutRow[] = [];
    for (;;) {
      const page = await this.store.engine.call(
        'layouts',
        {
          ...request,
          offset: rows.length,
          limit: SAVED_PAGE_ROWS,
        },
        { signal },
      );
      rows.push(...page.rows);
      const { total } = page;
      onProgress(rows.length / total, { done: rows.length, total, units: 'rows listed' });
      if (page.rows.length === 0 || rows.length >= page.total) return rows;
    }
  };

  private filters(teaching: boolean): TemplateResult {
    return html`<div class="row filters">
      <ss-choice label="Show" .options=${STATUS_OPTIONS} .value=${this.query.status}
        @change=${({ detail }: CustomEvent) => this.refine({ status: detail })}></ss-choice>
      <ss-choice label="Rows" ?hidden=${teaching} .options=${ROW_OPTIONS} .value=${this.query.rows}
        @change=${({ detail }: CustomEvent) => this.refine({ rows: detail })}></ss-choice>
      <label>Filter
        <input type="text" placeholder="tp=8, pp=1|2" spellcheck="false" autocapitalize="off" .value=${live(this.query.where)}
          aria-invalid=${Boolean(this.layouts.problem)}
          @input=${({ target }: Event) => this.refine({ where: (target as HTMLInputElement).value })}>
      </label>
    </div>`;
  }

  /** Faster layouts that are not safe can fill a page. */
  private planNote(rows: LayoutRow[]): unknown {
    const planned = this.report.plan.phases[this.phase]?.adaptive;
    if (!planned?.safe || rows.length === 0 || !rows.every((row) => row.fits && !row.safe))
      return nothing;
    return `None of these is, and the plan takes ${planned.label}, at ${formatInteger(planned.tokens_per_s)} tokens/s.`;
  }

  private table({
    rows,
    total,
    counts,
    capacity_gib,
    safe_capacity_gib,
  }: LayoutsReport): TemplateResult {
    const { offset, query, store } = this;
    const hasExperts =
      this.report.resolved.model.active_params < this.report.resolved.model.total_params;
    const turn = (label: string, to: number): TemplateResult =>
      html`<button class="link" ?hidden=${total <= PAGE_ROWS} ?disabled=${to < 0 || to >= total} @click=${() => this.refine({}, to)}>${label}</button>`;
    return html`
      <ss-table name="layouts" caption="Layouts at the selected phase" .rows=${rows} .allRows=${this.allRows}
        .columns=${layoutColumns(store.catalog.axes, rows[0]?.layout, hasExperts)} .sort=${{ key: query.sort, descending: query.descending }}
        .selected=${rows.findIndex((row) => sameLayout(this.layout, row.layout))} @sort=${this.sortBy}
        @choose=${({ detail }: CustomEvent<number>) => store.setView({ layout: rows[detail]?.layout })}>
        <div class="row pages">
          <span role="status">${total === 0 ? 'No layout matches' : `${offset + 1}–${offset + rows.length} of ${formatInteger(total)}`}</span>
          ${turn('Previous', offset - PAGE_ROWS)} ${turn('Next', offset + PAGE_ROWS)}
        </div>
      </ss-table>
      <p class="note">${formatCount(counts.fits, 'fits', 'fit')} in ${formatGib(capacity_gib)}, and
        ${formatCount(counts.out_of_memory, 'does', 'do')} not.
        ${counts.rejected > 0 ? `${formatCount(counts.rejected, 'more is', 'more are')} ruled out.` : nothing}
        ${rows.some((row) => row.tie) ? html`A ${term('tie')} is too close to the best to call.` : nothing}
        ${rows.some((row) => row.fits && !row.safe) ? html`A ${term('safe')} layout needs at most ${formatGib(safe_capacity_gib)}.` : nothing}
        ${this.planNote(rows)}
        ${rows.some((row) => row.tight && row.safe) ? html`${term('tight', 'Tight')} is close to the memory limit.` : nothing}
        ${rows.some((row) => (row.layout.vpp ?? 1) > 1) ? html`${term('vpp')} is the runs of layers in each pipeline stage.` : nothing}
        ${rows.some((row) => row.mfu) ? html`${term('mfu', 'MFU')} is the share of the GPUs’ peak arithmetic that is put to use.` : nothing}
      </p>`;
  }

  protected draw({ plan }: Report): TemplateResult {
    const { shortfall, better_batch: betterBatch } = this.advice.result ?? {};
    return html`
      <h3>Every layout at ${formatTokens(plan.phases[this.phase]?.seq)}</h3>
      ${shortfall ? shortfallNotice(this.store, shortfall) : nothing}
      ${this.filters(!plan.capabilities.all_axes)}
      ${this.layouts.show((layouts) => this.table(layouts))}
      ${betterBatch ? html`<div class="callout"><p>A batch close to yours allows a faster layout.</p>${remedyButton(this.store, betterBatch)}</div>` : nothing}`;
  }
}
