import { css, html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { FILLING_AXIS } from '../../charts/filling/filling.ts';
import { formatCount } from '../../charts/format.ts';
import { cursorOf, fillingPanel, nearestInLength } from '../../charts/scenes/filling.ts';
import type { MemoryCurve, MemoryPoint } from '../../engine/types/memory-curve.ts';
import { ChartView } from '../figure/chart-view.ts';
import { LongAnswer } from '../figure/long-answer.ts';
import { glossed } from '../wording/words.ts';

const { leftPixels, rightPixels, widePixels, share, gapPixels } = FILLING_AXIS;
const HALF_THUMB_PIXELS = 9;

/** A GPU's memory as sequences grow. The slider moves through the run, and edits nothing. */
export default class FillingView extends ChartView {
  static override styles = [
    ...ChartView.styles,
    css`
      :host { position: relative; container-type: inline-size; }
      /* The room is kept while the engine loads, so that the page below does not jump. */
      .whole { min-height: 500px; }
      .whole:has(ss-figure) > .status { position: absolute; top: 24px; right: 0; z-index: 1; }
      .under { display: grid; gap: 6px 0; }
      .labelled { margin: 2px ${rightPixels - HALF_THUMB_PIXELS}px 0 ${leftPixels - HALF_THUMB_PIXELS}px; }
      .labelled span { display: block; text-align: center; font-variant-numeric: tabular-nums; }
      .prose { min-height: 5.6em; margin: 0; font-size: 16px; line-height: 1.4; }
      @container (width >= ${widePixels}px) {
        .whole { min-height: 376px; }
        .under { grid-template-columns: ${share * 100}% minmax(0, 1fr); }
        .prose { position: relative; margin: -30px 0 0 ${gapPixels}px; }
      }
    `,
  ];

  private readonly curve = new LongAnswer(
    this,
    () => ({ scenario: this.report.scenario }),
    (request, { signal, onProgress }): Promise<MemoryCurve> =>
      this.store.engine.call('memory_curve', request, { signal, onProgress }),
  );

  /** The rest of the page follows, to the nearest phase: of those with this layout, if any has it. */
  private moveTo({ seq, held }: MemoryPoint): void {
    const { phases } = this.report.plan;
    const alike = phases.filter(({ adaptive }) => adaptive.label === held?.label);
    const among = alike.length > 0 ? alike : phases;
    this.store.setView({ phase: phases.indexOf(among[nearestInLength(among, seq)]), length: seq });
  }

  private figure(curve: MemoryCurve): TemplateResult {
    const { points } = curve;
    const cursor = cursorOf(this.seen, curve);
    const length = formatCount(points[cursor].seq, 'token');
    const slide = ({ target }: Event): void =>
      this.moveTo(points[(target as HTMLInputElement).valueAsNumber]);
    return html`${this.panel(fillingPanel(this.seen, curve))}
      <div class="under">
        <label class="labelled"><input type="range" max=${points.length - 1} aria-label="Length"
          aria-valuetext=${length} .value=${live(String(cursor))} @input=${slide}>
          <span>Drag the length: <b>${length}</b></span></label>
        <p class="prose" aria-live="polite" aria-atomic="true">${glossed(points[cursor].text)}</p>
      </div>`;
  }

  protected draw(): TemplateResult {
    return html`<div class="whole">${this.curve.show((curve) => this.figure(curve))}</div>`;
  }
}
