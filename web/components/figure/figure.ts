import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import type { Chart, ChartOptions, Drawing, Target } from '../../charts/chart.ts';
import { clamp } from '../../charts/kit/geometry.ts';
import type { ThemeName } from '../../charts/theme.ts';
import { define } from '../define.ts';
import { baseStyles } from '../style/styles.ts';
import { morphFills } from './morph-fills.ts';
import type { PictureFormat } from './save-picture.ts';
import { figureStyles } from './styles.ts';
import type { tableOf } from './table-of.ts';

/** The detail of `figure-select`, and of `figure-point`, where no index means that the pointer left. */
export type FigureEvent<Index = number> = CustomEvent<{ index: Index }>;

const MIN_WIDTH = 280;
const REDRAWN_BY = ['chart', 'report', 'selection', 'theme', 'width'];

/** Shows a chart at the width it is given, and lets anyone read it, point at it and save it. */
class Figure<Report> extends LitElement {
  static override properties = {
    chart: { attribute: false },
    report: { attribute: false },
    selection: { attribute: false },
    start: { attribute: false },
    theme: {},
    caption: {},
    subject: {},
    choosable: { type: Boolean },
    morphs: { type: Boolean },
    width: { state: true },
    pointed: { state: true },
    byKeyboard: { state: true },
    drawTable: { state: true },
    problem: { state: true },
  };
  declare chart: Chart<Report> | undefined;
  declare report: Report | undefined;
  declare selection: number | undefined;
  /** The target that the keyboard is on as soon as it comes to the chart. */
  declare start: number | undefined;
  declare theme: ThemeName | undefined;
  declare caption: string | undefined;
  /** What a saved picture says that it is of. */
  declare subject: string | undefined;
  /** A click or Enter fires `figure-select`. It is implied by a `selection`. */
  declare choosable: boolean | undefined;
  /** Colours fade from one report to the next. */
  declare morphs: boolean | undefined;
  declare private width: number | undefined;
  declare private pointed: number | undefined;
  declare private byKeyboard: boolean | undefined;
  /** There while the table is shown. */
  declare private drawTable: typeof tableOf | undefined;
  declare private problem: string | undefined;

  static override styles = [baseStyles, figureStyles];

  private drawing: Drawing | undefined;
  // Drawing changes the height, which an observer may not do in the frame that it reports.
  private readonly resizes = new ResizeObserver(() => requestAnimationFrame(() => this.measure()));

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizes.disconnect();
  }

  override focus(options?: FocusOptions): void {
    this.renderRoot.querySelector<HTMLElement>('.stage')?.focus(options);
  }

  private measure(): void {
    if (this.clientWidth > 0) this.width = Math.max(MIN_WIDTH, this.clientWidth);
  }

  private get options(): ChartOptions {
    const { width = MIN_WIDTH, theme = 'light', selection } = this;
    return { width, theme, selection, document: this.ownerDocument };
  }

  private get chooses(): boolean {
    return Boolean(this.drawing?.targets) && (this.choosable ?? this.selection !== undefined);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.hasUpdated) this.measure();
    if (!this.width || !REDRAWN_BY.some((name) => changed.has(name))) return;
    const before = this.drawing;
    this.drawing = this.report === undefined ? undefined : this.chart?.(this.report, this.options);
    this.drawing?.svg.setAttribute('aria-hidden', 'true');
    if (this.morphs && changed.has('report') && before && this.drawing)
      morphFills(before.svg, this.drawing.svg);
    if ((this.pointed ?? 0) >= (this.drawing?.targets?.count ?? 0)) this.pointed = undefined;
  }

  private get target(): Target | undefined {
    return this.pointed === undefined ? undefined : this.drawing?.targets?.at(this.pointed);
  }

  /** Chart pixels to a CSS pixel: more than one where the figure is narrower than a chart can be. */
  private get zoom(): number {
    return this.options.width / (this.clientWidth || 1);
  }

  private point(index: number | undefined, byKeyboard = false): void {
    this.byKeyboard = byKeyboard;
    if (index === this.pointed) return;
    this.pointed = index;
    this.dispatchEvent(new CustomEvent('figure-point', { detail: { index } }));
  }

  private choose(): void {
    if (!this.chooses || this.pointed === undefined) return;
    this.dispatchEvent(new CustomEvent('figure-select', { detail: { index: this.pointed } }));
  }

  private onPointer(event: MouseEvent): void {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    const at = { x: (event.clientX - left) * this.zoom, y: (event.clientY - top) * this.zoom };
    this.point(this.drawing?.targets?.find(at));
    if (event.type === 'click') this.choose();
  }

  private onLeave(event: PointerEvent): void {
    // A finger always leaves, and its reader still wants the tip.
    if (event.pointerType !== 'touch') this.point(undefined);
  }

  private onFocus({ target }: FocusEvent): void {
    if (this.start !== undefined && (target as Element).matches(':focus-visible'))
      this.point(this.start, true);
  }

  private onKey(event: KeyboardEvent): void {
    const targets = this.drawing?.targets;
    if (!targets || event.altKey || event.ctrlKey || event.metaKey) return;
    const from = this.pointed ?? this.start ?? this.selection;
    const step = (by: number): number => {
      if (from === undefined) return 0;
      return from + by >= 0 && from + by < targets.count
        ? from + by
        : clamp(from, 0, targets.count - 1);
    };
    const moves: Record<string, number | undefined> = {
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      ArrowUp: step(-targets.down),
      ArrowDown: step(targets.down),
      Home: 0,
      End: targets.count - 1,
      Enter: step(0),
      ' ': step(0),
      Escape: undefined,
    };
    if (!(event.key in moves)) return;
    if (event.key !== 'Escape') event.preventDefault();
    this.point(moves[event.key], true);
    if (event.key === 'Enter' || event.key === ' ') this.choose();
  }

  private get fileName(): string {
    return (this.drawing?.title ?? 'chart')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-|-$/g, '');
  }

  /** Tables and files are fetched when first asked for, since an embed's first chart needs neither. */
  private async fetched<Module>(module: Promise<Module>): Promise<Module | undefined> {
    this.problem = undefined;
    try {
      return await module;
    } catch {
      this.problem =
        'This part of the figure could not be loaded. Check the connection and reload.';
      return undefined;
    }
  }

  private async toggleTable(): Promise<void> {
    this.drawTable = this.drawTable
      ? undefined
      : (await this.fetched(import('./table-of.ts')))?.tableOf;
  }

  private async save(format: PictureFormat): Promise<void> {
    const { chart, report, selection, subject = '' } = this;
    if (!chart || report === undefined) return;
    const saver = await this.fetched(import('./save-picture.ts'));
    if (!saver) return;
    try {
      await saver.savePicture(
        this.fileName,
        format,
        { chart, report, selection, subject },
        this.options,
      );
    } catch {
      this.problem = 'This page does not let the browser draw a PNG. Save the SVG instead.';
    }
  }

  // Positions go through the CSS object model, because a strict policy refuses style attributes.
  protected override updated(): void {
    const [ring, tip] = this.renderRoot.querySelectorAll<HTMLElement>('.ring, .stage .tip');
    const { target } = this;
    if (!ring || !target) return;
    // Reading it forces a layout, which a drag with nothing pointed at need not pay for.
    const { zoom } = this;
    const [x, y, width, height] = [
      target.x / zoom,
      target.y / zoom,
      target.width / zoom,
      target.height / zoom,
    ];
    ring.style.translate = `${x - 1}px ${y - 1}px`;
    ring.style.width = `${width + 2}px`;
    ring.style.height = `${height + 2}px`;
    if (!tip) return;
    const room = this.clientWidth - tip.offsetWidth;
    const side = [x + width + 8, x - tip.offsetWidth - 8].find((left) => left >= 0 && left <= room);
    const left = side ?? clamp(x + (width - tip.offsetWidth) / 2, 0, room);
    tip.style.translate = `${left}px ${side === undefined ? y + height + 6 : y}px`;
  }

  private tools({ title }: Drawing): TemplateResult {
    const saver = (format: PictureFormat): TemplateResult =>
      html`<button class="link" aria-label="Save as ${format.toUpperCase()}: ${title}"
        @click=${() => this.save(format)}>${format.toUpperCase()}</button>`;
    return html`<div class="tools">
      <button class="link" aria-label="Table: ${title}" aria-expanded=${Boolean(this.drawTable)}
        @click=${this.toggleTable}>Table</button>${saver('svg')}${saver('png')}
    </div>`;
  }

  protected override render(): TemplateResult | typeof nothing {
    const { drawing, target } = this;
    if (!drawing) return nothing;
    const { title, summary, note, svg, targets } = drawing;
    const keys = `Arrow keys move${this.chooses ? ', and Enter chooses' : ''}.`;
    const caption = [targets?.tipBelow ? '' : this.caption, note].filter(Boolean).join(' ');
    const lines = target?.lines.map((line) => html`<div>${line}</div>`);
    const tip = lines && html`<div class="tip" aria-hidden="true">${lines}</div>`;
    return html`<figure aria-labelledby="title">
      <div class="heading"><p class="title" id="title">${title}</p>${this.tools(drawing)}</div>
      <p class="spoken" id="summary">${summary}</p>
      <div class="stage ${this.chooses && target ? 'choosable' : ''}"
        role=${targets ? 'application' : 'img'} aria-roledescription=${targets ? 'chart' : nothing}
        aria-label=${targets ? `${title}. ${keys}` : title} aria-describedby="summary"
        tabindex=${targets ? 0 : nothing} @pointermove=${this.onPointer} @click=${this.onPointer}
        @pointerleave=${this.onLeave} @focus=${this.onFocus} @blur=${() => this.point(undefined)}
        @keydown=${this.onKey}>
        ${svg}
        ${target && html`<div class="ring ${this.byKeyboard ? 'keyed' : ''}"></div>${targets?.tipBelow ? nothing : tip}`}
      </div>
      ${targets?.tipBelow ? html`<div class="readout">${tip ?? html`<p class="note">${this.caption}</p>`}</div>` : nothing}
      <p class="spoken" aria-live="polite">${this.byKeyboard ? target?.lines.join('. ') : ''}</p>
      ${this.problem && html`<p class="problem" role="alert">${this.problem}</p>`}
      ${
        this.drawTable
          ? html`<div class="data"><p class="note">${summary}</p>${this.drawTable(drawing.table(), this.fileName, title)}</div>`
          : nothing
      }
      ${caption && html`<figcaption>${caption}</figcaption>`}
    </figure>`;
  }
}

define('ss-figure', Figure);
