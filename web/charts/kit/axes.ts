import { pairs, range, scaleLinear, scaleLog, scaleSqrt } from 'd3';
import { formatCompact, formatNumber, timeUnitFor } from '../format.ts';
import { clamp, horizontal, vertical } from './geometry.ts';
import type { Sheet } from './sheet.ts';
import { SMALL, textWidth, widest } from './text.ts';

export interface Tick {
  at: number;
  label: string;
}

/** A scale to pixels, with its ticks. */
export interface Axis {
  at(value: number): number;
  ticks: Tick[];
}

/** The pixels of the least and of the greatest value. */
export type Span = readonly [number, number];

/** The area inside the axes. */
export interface Frame {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

type Format = (value: number) => string;

/** The room under a frame that `drawBottomAxis` fills. */
export const BOTTOM_AXIS_HEIGHT = 38;
/** The room over a frame that the title of `drawLeftAxis` fills. */
export const AXIS_TITLE_HEIGHT = 26;

export function frameBox({ left, right, top, bottom }: Frame) {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function tickCount([from, to]: Span): number {
  return Math.max(2, Math.round(Math.abs(to - from) / (to > from ? 80 : 48)));
}

function withTicks(scale: (value: number) => number, values: number[], format: Format): Axis {
  const ticks = values.map((value) => ({ at: scale(value), label: format(value) }));
  return { at: scale, ticks };
}

/** Widened to round ends. */
export function linearAxis([least, most]: Span, span: Span, format: Format = formatCompact): Axis {
  const count = tickCount(span);
  const scale = scaleLinear([least, most > least ? most : least + 1], span).nice(count);
  return withTicks(scale, scale.ticks(count), format);
}

/** A square-root scale, which keeps small values apart and still has a zero. */
export function rootAxis([least, most]: Span, span: Span, format: Format): Axis {
  const round = (value: number): number => Number(value.toPrecision(1));
  const values = [0, most / 25, most / 4, most * 0.7].map(round);
  return withTicks(scaleSqrt([least, most], span), values, format);
}

/** From zero to exactly `seconds`, with ticks in the unit that suits it. */
export function timeAxis(seconds: number, span: Span): Axis & { unit: string } {
  const unit = timeUnitFor(seconds);
  const scale = scaleLinear([0, seconds || 1], span);
  const values = scaleLinear([0, (seconds || 1) / unit.seconds], span).ticks(tickCount(span));
  const inSeconds = values.map((value) => value * unit.seconds);
  const format = (value: number): string => formatNumber(value / unit.seconds);
  return { ...withTicks(scale, inSeconds, format), unit: unit.name };
}

/** Ticks at 1, 2 and 5 where there is room, and else at powers of ten. */
export function logAxis([least, most]: Span, span: Span, format: Format = formatCompact): Axis {
  const scale = scaleLog([least, most], span);
  const decades = range(Math.floor(Math.log10(least)), Math.ceil(Math.log10(most)) + 1);
  const inside = (steps: number[]): number[] =>
    decades
      .flatMap((decade) => steps.map((step) => Number(`${step}e${decade}`)))
      .filter((value) => value >= least && value <= most);
  const room = tickCount(span) + 2;
  const fine = inside([1, 2, 5]);
  if (fine.length < 3) return withTicks(scale, scaleLinear([least, most], span).ticks(3), format);
  return withTicks(
    scale,
    [fine, inside([1, 3])].find((all) => all.length <= room) ?? inside([1]),
    format,
  );
}

/** Every tick, or every second, or third: the most whose labels stay apart. */
export function thin(ticks: readonly Tick[], gap: (a: Tick, b: Tick) => number): Tick[] {
  for (let stride = 1; ; stride += 1) {
    const kept = ticks.filter((_, index) => index % stride === 0);
    if (pairs(kept).every(([a, b]) => Math.abs(b.at - a.at) >= gap(a, b))) return kept;
  }
}

/** Centred labels in a row, as many as have room, moved in from the sheet's edges. */
export function drawRow(sheet: Sheet, ticks: readonly Tick[], y: number, fill: string): void {
  const half = (tick: Tick): number => textWidth(tick.label, SMALL) / 2;
  const inside = ticks.map((tick) => ({
    ...tick,
    at: clamp(tick.at, half(tick) + 1, sheet.width - half(tick) - 1),
  }));
  for (const tick of thin(inside, (a, b) => half(a) + half(b) + 6)) {
    sheet.text(tick.label, { x: tick.at, y, anchor: 'middle' }, { ...SMALL, fill });
  }
}

export function drawBottomAxis(
  sheet: Sheet,
  frame: Frame,
  ticks: readonly Tick[],
  title: string,
): void {
  const { muted, rule } = sheet.palette;
  const { left, right, bottom } = frame;
  const marks = thin(ticks, () => 4).map((tick) => vertical(tick.at, bottom, bottom + 4));
  sheet.rules([horizontal(bottom, left, right), ...marks], { stroke: rule });
  drawRow(sheet, ticks, bottom + 13, muted);
  const half = textWidth(title, SMALL) / 2;
  const x = clamp((left + right) / 2, half, sheet.width - half);
  sheet.text(title, { x, y: bottom + 29, anchor: 'middle' }, { ...SMALL, fill: muted });
}

/** The room that a left axis needs for these ticks. */
export function leftMargin(ticks: readonly Tick[]): number {
  return (
    Math.ceil(
      widest(
        ticks.map((tick) => tick.label),
        SMALL,
      ),
    ) + 8
  );
}

export function drawAxisTitle(sheet: Sheet, title: string, y: number): void {
  sheet.text(title, { x: 0, y }, { ...SMALL, fill: sheet.palette.muted });
}

/** Labels and grid lines. The title stands level above them, where it is easiest to read. */
export function drawLeftAxis(
  sheet: Sheet,
  frame: Frame,
  ticks: readonly Tick[],
  title: string,
): void {
  const { muted, grid } = sheet.palette;
  const shown = thin(ticks, () => 16);
  sheet.rules(
    shown.map((tick) => horizontal(tick.at, frame.left, frame.right)),
    { stroke: grid },
  );
  for (const { at, label } of shown) {
    sheet.text(label, { x: frame.left - 6, y: at, anchor: 'end' }, { ...SMALL, fill: muted });
  }
  if (title) drawAxisTitle(sheet, title, frame.top - AXIS_TITLE_HEIGHT + 8);
}
