import { css, html, nothing, type TemplateResult } from 'lit';
import { sentences } from '../../charts/format.ts';
import { lossMapChart } from '../../charts/map/map.ts';
import { cellOfPhase, type MapPicture, placeOf } from '../../charts/map/picture.ts';
import { degreePanels, mapAxes, mapModes, mapPanel, mapQuestion } from '../../charts/scenes/map.ts';
import { type MapQuestion, searchMap } from '../../charts/scenes/map-search.ts';
import type { MapGrid } from '../../engine/types/map.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { ChartView } from '../figure/chart-view.ts';
import { LongAnswer } from '../figure/long-answer.ts';
import { closeCell, type OpenCell, type Own, openCell, openCellOf } from '../figure/open-cell.ts';
import { describeOpenCell } from '../figure/open-cell-words.ts';
import { Trailing } from '../figure/trailing.ts';
import { problemOf } from '../state/latest.ts';
import type { Change } from '../state/store.ts';

const PLAN_MAY_DIFFER =
  'Each phase is shown at its own best. The plan may run another layout there, since it also counts switches and what a checkpoint can load into.';

function cellAt({ axis, seqs, values }: MapGrid, open: OpenCell | undefined): number | undefined {
  if (open?.axis !== axis) return undefined;
  const [column, row] = [seqs.indexOf(open.seq), values.indexOf(open.value)];
  return column < 0 || row < 0 ? undefined : row * seqs.length + column;
}

export default class MapView extends ChartView {
  static override styles = [
    ChartView.styles,
    css`
      /* Under the map, so that it moves no cell; and in sight whenever the map is. */
      .notice { position: sticky; bottom: 0; z-index: 1; background: var(--ss-paper); }
      .notice .callout { margin: 8px 0 0; padding-block: 6px; font-size: 14px; }
      .panels { margin-top: 24px; }
    `,
  ];

  private readonly picture = new LongAnswer<MapQuestion & { scenario: Scenario }, MapPicture>(
    this,
    () => mapQuestion(this.seen, this.own),
    (question, work) => searchMap(this.store.engine, question, work),
  );

  private readonly panels = new Trailing<MapPicture>(this);
  private problem: string | undefined;
  /** A cell has been chosen, and the page has yet to show it. */
  private opening = false;

  /** The map is of the reader's own scenario, and stays so while the page shows one of its cells. */
  private get own(): Own {
    const { store, phase, layout } = this;
    const { scenario } = this.report;
    return openCellOf(store, scenario)?.own ?? { scenario, view: store.view, phase, layout };
  }

  private async open(grid: MapGrid, cell: number): Promise<void> {
    const { store } = this;
    // The report may still be of the scenario before the open cell's.
    const own = openCellOf(store)?.own ?? this.own;
    try {
      await openCell(store, own, { axis: grid.axis, ...placeOf(grid, cell) });
      this.opening = true;
      this.problem = undefined;
    } catch (error) {
      this.problem = problemOf(error).message;
    }
    this.requestUpdate();
  }

  protected override follow(change: Change): void {
    super.follow(change);
    if (change.kind !== 'answer' || !this.opening) return;
    this.opening = this.store.pending;
    if (this.store.ownsPage) this.holdStill();
  }

  /** The plan's table above gains a row, which would push the map from under the pointer. */
  private holdStill(): void {
    const { top } = this.getBoundingClientRect();
    requestAnimationFrame(() => {
      if (this.isConnected)
        scrollBy({ top: this.getBoundingClientRect().top - top, behavior: 'instant' });
    });
  }

  private close(cell: OpenCell): void {
    closeCell(this.store, cell);
    this.problem = undefined;
    this.requestUpdate();
    // The button that has the focus is about to go.
    this.renderRoot.querySelector<HTMLElement>('ss-figure')?.focus({ preventScroll: true });
  }

  private drawMap(picture: MapPicture): TemplateResult {
    const { grid } = picture;
    const panel = mapPanel(this.seen, picture);
    const held =
      this.store.pins.length > 0
        ? 'This holds your first pinned layout.'
        : 'This holds the layout selected in your scenario; pin another to hold that.';
    const selection = cellAt(grid, openCellOf(this.store));
    return this.panel(panel, {
      caption: sentences(
        panel.chart === lossMapChart && held,
        'Choose a cell to open it.',
        this.report.plan.capabilities.real_job && PLAN_MAY_DIFFER,
      ),
      selection,
      start: selection ?? cellOfPhase(grid, this.own.phase),
      onSelect: (cell) => this.open(grid, cell),
    });
  }

  private notice(): TemplateResult {
    const cell = openCellOf(this.store);
    return html`<div class="notice">
      ${this.problem && html`<p class="problem" role="alert">${this.problem}</p>`}
      <div role="status">${
        cell &&
        html`<p class="callout">${describeOpenCell(cell)}
          <button class="link" @click=${() => this.close(cell)}>Back to your scenario</button></p>`
      }</div>
    </div>`;
  }

  protected draw(): TemplateResult {
    const result = this.panels.behind(this.picture.result);
    const [degrees] = result ? degreePanels(this.seen, result) : [];
    return html`<div class="fields">
        ${this.choice('map_axis', 'Sequence length against', mapAxes(this.seen))}
        ${this.choice('map_mode', 'Colour by', mapModes(this.seen))}
      </div>
      <p class="note" ?hidden=${!this.report.plan.within_step}>The cells take whole sequences, and not
        your documents of mixed length.</p>
      <div>${this.picture.show((picture) => this.drawMap(picture))}${this.notice()}</div>
      ${degrees ? html`<div class="panels">${this.panel(degrees)}</div>` : nothing}`;
  }
}
