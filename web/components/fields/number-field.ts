import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatNumber } from '../../charts/format.ts';
import { engine } from '../../engine/client.ts';
import type { NumberReport } from '../../engine/types/number.ts';
import { define } from '../define.ts';
import { problemOf } from '../state/latest.ts';
import { valueAt } from '../state/paths.ts';
import type { Store } from '../state/store.ts';
import { Field } from './field.ts';
import { causeOf, unitAfter, type Wording, withUnit } from './problem-words.ts';
import { nearestStop, type Range, sliderStops } from './slider-stops.ts';

const inFull = (value: number): string => formatNumber(value, 15);
const tidy = (value: number): number => Number(value.toPrecision(12));

/** Never rounded, since the reader may edit it and hand it back. */
function written(value: unknown): string {
  if (typeof value !== 'number') return String(value ?? '');
  const [suffix, size] = value >= 1e12 ? ['T', 1e12] : ['B', 1e9];
  const isRound = value >= 1e9 && value % (size / 1000) === 0;
  return isRound ? `${inFull(value / size)}${suffix}` : inFull(value);
}

/** A number to type, with a slider where it has a `range`. The engine reads whatever is typed. */
class NumberField extends Field {
  static override properties = {
    unit: {},
    placeholder: {},
    scale: { type: Number },
    range: { attribute: false },
  };
  declare unit: string | undefined;
  declare placeholder: string | undefined;
  /** The scenario's units in one of the field's: 1e9 shows bytes as GB. */
  declare scale: number | undefined;
  declare range: Range | undefined;
  /** What the engine made of the draft. */
  private reading: NumberReport | undefined;
  private unread: Wording['unread'];
  /** Why the draft was not handed on. */
  private refusal: string | undefined;
  private typings = 0;

  static override styles = [
    ...Field.styles,
    css`
      .entry { display: flex; gap: 6px; align-items: baseline; color: var(--ss-muted);
        font-size: 13px; white-space: nowrap; }
      #input { width: 100%; min-width: 0; color: var(--ss-ink); font-size: 14px;
        font-variant-numeric: tabular-nums; }
      .sliding { display: flex; align-items: baseline; justify-content: space-between; }
      .sliding label { flex: 1 0 auto; max-width: 75%; margin: 0; }
      .sliding + input + div .note { margin-top: -2px; text-align: right; }
      .sliding .entry { gap: 0; min-width: 0; }
      .sliding #input { width: auto; min-height: 26px; padding: 0 3px; background: none;
        font-weight: 600; text-align: right; }
      .sliding #input:not(:hover, :focus, [aria-invalid='true']) { border-color: transparent; }
      @media (pointer: coarse) { #input { font-size: 16px; } }
    `,
  ];

  /** The value as a number, however it was typed. */
  private get amount(): number {
    const { current, store, path } = this;
    return Number(
      this.shown(typeof current === 'number' || !path ? current : store?.resolved(path)),
    );
  }

  private shown(value: unknown): unknown {
    return typeof value === 'number' && this.scale ? tidy(value / this.scale) : value;
  }

  private stored(value: unknown): unknown {
    return typeof value === 'number' && this.scale ? tidy(value * this.scale) : value;
  }

  /** The brackets keep the scenario's reader from taking the text in another unit. */
  private get unitMark(): string {
    return this.unit ? ` [${this.unit}]` : '';
  }

  private get text(): string {
    const { current, draft, store, path } = this;
    if (draft !== undefined) return draft;
    if (typeof current !== 'string') return written(this.shown(current));
    if (this.unit && current.endsWith(this.unitMark))
      return current.slice(0, -this.unitMark.length);
    // A file's "80e9" is in the scenario's unit, and not in this field's.
    return this.scale && path && !this.problem
      ? written(this.shown(store?.resolved(path)))
      : current;
  }

  /** How the text was read, where that is not plain to see. */
  private get echo(): string | undefined {
    const { current, store, path } = this;
    const answered = path && valueAt(store?.report?.scenario, path) === current;
    const read = this.draft === undefined ? undefined : this.reading?.value;
    const amount = typeof read === 'number' ? read : answered ? this.amount : Number.NaN;
    const plain = [inFull(amount), String(amount), written(amount), ''].includes(this.text.trim());
    if (plain || !Number.isFinite(amount)) return undefined;
    return `= ${withUnit(formatNumber(amount, 6), typeof read === 'number' ? this.unit : '')}`;
  }

  protected override get wording(): Wording {
    return { ...super.wording, unit: this.unit, scale: this.scale, unread: this.unread };
  }

  protected override get problem(): string | undefined {
    return (this.draft !== undefined && this.refusal) || super.problem;
  }

  private type(event: Event): void {
    const text = (event.target as HTMLInputElement).value;
    const { store, path, range, unit } = this;
    const typing = ++this.typings;
    const isNewest = (): boolean => typing === this.typings;
    this.draft = text;
    this.reading = undefined;
    if (!text.trim()) {
      this.refusal = undefined;
      this.commit(undefined);
      return;
    }
    const reading = (store?.engine ?? engine).call('number', { text, unit });
    const standIn = text + this.unitMark;
    const keptByStore = store && path && !range?.binding;
    const noted = reading.then(
      (read) => isNewest() && this.take(read, !keptByStore),
      (error) => {
        if (!isNewest()) return;
        const cause = causeOf(problemOf(error));
        if (keptByStore) this.unread = { standIn, cause };
        else this.refusal = cause;
        this.nameThePath();
        this.requestUpdate();
      },
    );
    this.nameThePath();
    if (keptByStore) this.keep(store, path, standIn, reading);
    else store?.waitFor(noted);
  }

  /** The scenario keeps text such as "128k" as it was typed, and a side edit needs its amount. */
  private keep(store: Store, path: string, standIn: string, reading: Promise<NumberReport>): void {
    const { sideEdit } = this;
    let amount: unknown;
    const value = reading.then((read) => {
      amount = this.stored(read.amount);
      return this.stored(read.value);
    });
    store.setOnceRead(
      path,
      standIn,
      value,
      sideEdit && ((edited, _, before) => sideEdit(edited, amount, before)),
    );
  }

  /** With `commits`, the value is handed on only now, and only if the figure takes it. */
  private take(reading: NumberReport, commits: boolean): void {
    const { range } = this;
    const outside = range?.binding && (reading.amount < range.min || reading.amount > range.max);
    this.reading = reading;
    this.refusal = outside
      ? `This figure takes a number from ${inFull(range.min)} to ${inFull(range.max)}.`
      : undefined;
    if (commits && !outside) this.commit(this.stored(reading.value));
    this.requestUpdate();
  }

  protected override endDraft(): void {
    if (!this.refusal) super.endDraft();
  }

  private slider(range: Range): TemplateResult {
    const stops = sliderStops(range);
    const slide = (event: Event): void => {
      this.draft = this.refusal = undefined;
      this.typings += 1;
      this.commit(this.stored(stops[(event.target as HTMLInputElement).valueAsNumber]));
    };
    return html`<input type="range" aria-labelledby="label" max=${stops.length - 1}
      aria-valuetext="${inFull(this.amount)} ${unitAfter(inFull(this.amount), this.unit)}"
      .value=${live(String(nearestStop(stops, this.amount)))} @input=${slide}
      @pointerdown=${() => this.store?.endEdit()} @blur=${this.endDraft}>`;
  }

  protected override render(): TemplateResult {
    const { text } = this;
    const fallback = this.path && written(this.shown(this.store?.resolved(this.path)));
    return html`
      <div class=${this.range ? 'sliding' : nothing}>
        ${this.drawLabel()}
        <span class="entry">
          <input id="input" type="text" autocomplete="off" spellcheck="false" autocapitalize="off"
            name=${this.path ?? nothing} aria-describedby="unit messages"
            aria-invalid=${this.problem !== undefined}
            placeholder=${this.placeholder ?? fallback ?? nothing}
            .value=${live(text)} size=${Math.min(12, Math.max(2, text.length))}
            @input=${this.type} @blur=${this.endDraft}>
          <span id="unit" part="unit" ?hidden=${!this.unit}>${unitAfter(text || (this.placeholder ?? fallback ?? ''), this.unit)}</span>
        </span>
      </div>
      ${this.range ? this.slider(this.range) : nothing}
      ${this.drawMessages(this.echo ?? this.hint)}`;
  }
}

define('ss-number', NumberField);
