import { nice, pairs, range, ticks as roundValues } from 'd3-array';
import { type AxisScale, axisBottom, axisLeft, type Axis as Generator } from 'd3-axis';
import { select } from 'd3-selection';
import { formatCompact, formatNumber, timeUnitFor } from '../format.ts';
import { clamp, snap } from './geometry.ts';
import { linearScale, logScale, rootScale } from './scales.ts';
import { type Layer, labelBox, type Sheet } from './sheet.ts';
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
  const ends = nice(least, most > least ? most : least + 1, count);
  return withTicks(linearScale(ends, span), roundValues(...ends, count), format);
}

/** A square-root scale, which keeps small values apart and still has a zero. */
export function rootAxis([least, most]: Span, span: Span, format: Format): Axis {
  const round = (value: number): number => Number(value.toPrecision(1));
  const values = [0, most / 25, most / 4, most * 0.7].map(round);
  return withTicks(rootScale([least, most], span), values, format);
}

/** From zero to exactly `seconds`, with ticks in the unit that suits it. */
export function timeAxis(seconds: number, span: Span): Axis & { unit: string } {
  const unit = timeUnitFor(seconds);
  const scale = linearScale([0, seconds || 1], span);
  const values = roundValues(0, (seconds || 1) / unit.seconds, tickCount(span));
  const inSeconds = values.map((value) => value * unit.seconds);
  const format = (value: number): string => formatNumber(value / unit.seconds);
  return { ...withTicks(scale, inSeconds, format), unit: unit.name };
}

/** Ticks at 1, 2 and 5 where there is room, and else at powers of ten. */
export function logAxis([least, most]: Span, span: Span, format: Format = formatCompact): Axis {
  const scale = logScale([least, most], span);
  const decades = range(Math.floor(Math.log10(least)), Math.ceil(Math.log10(most)) + 1);
  const inside = (steps: number[]): number[] =>
    decades
      .flatMap((decade) => steps.map((step) => Number(`${step}e${decade}`)))
      .filter((value) => value >= least && value <= most);
  const room = tickCount(span) + 2;
  const fine = inside([1, 2, 5]);
  if (fine.length < 3) return withTicks(scale, roundValues(least, most, 3), format);
  return withTicks(
    scale,
    [fine, inside([1, 3])].find((all) => all.length <= room) ?? inside([1]),
    format,
  );
}

/** Every tick, or every second, or third: the most whose labels stay apart. */
export function thin<Own extends Tick>(
  ticks: readonly Own[],
  gap: (a: Own, b: Own) => number,
): Own[] {
  for (let stride = 1; ; stride += 1) {
    const kept = ticks.filter((_, index) => index % stride === 0);
    if (pairs(kept).every(([a, b]) => Math.abs(b.at - a.at) >= gap(a, b))) return kept;
  }
}

/** Centred labels in a row: as many as have room, moved in from the sheet's edges. */
function rowOf(sheet: Sheet, ticks: readonly Tick[]): (Tick & { index: number })[] {
  const half = (tick: Tick): number => textWidth(tick.label, SMALL) / 2;
  const inside = ticks.map((tick, index) => ({
    ...tick,
    index,
    at: clamp(tick.at, half(tick) + 1, sheet.width - half(tick) - 1),
  }));
  return thin(inside, (a, b) => half(a) + half(b) + 6);
}

/** Figures in a row, with no axis under them. */
export function drawRow(sheet: Sheet, ticks: readonly Tick[], y: number, fill: string): void {
  for (const { at, label } of rowOf(sheet, ticks)) {
    sheet.text(label, { x: at, y, anchor: 'middle' }, { ...SMALL, fill });
  }
}

/** Ticks come with their pixels, so d3's axes are given a scale that leaves those alone. */
function pixels(...ends: number[]): AxisScale<number> {
  const scale = Object.assign((at: number) => at, {
    domain: () => ends,
    range: () => ends,
    copy: (): AxisScale<number> => scale,
  });
  return scale;
}

/**
 * Draws one of d3's axes. Its offset is stated, since by default it follows the screen,
 * and a chart must be the same everywhere.
 */
function drawAxis(sheet: Sheet, axis: Generator<number>, ticks: readonly Tick[]): Layer {
  const sharp = ticks.map((tick) => Math.floor(tick.at));
  const layer = sheet.layer().call(
    axis
      .offset(0.5)
      .tickValues(sharp)
      .tickFormat((_, index) => ticks[index].label),
  );
  layer.selectAll('text').attr('fill', sheet.palette.muted);
  return layer.attr('font-family', null).attr('font-size', SMALL.size);
}

export function drawBottomAxis(
  sheet: Sheet,
  { left, right, bottom }: Frame,
  ticks: readonly Tick[],
  title: string,
): void {
  const { muted, rule } = sheet.palette;
  const marked = thin(ticks, () => 4);
  const axis = axisBottom(pixels(snap(left), snap(right - 1)))
    .tickSizeInner(4)
    .tickSizeOuter(0)
    .tickPadding(5);
  const layer = drawAxis(sheet, axis, marked).attr(
    'transform',
    `translate(0,${Math.floor(bottom)})`,
  );
  layer.selectAll('path, line').attr('stroke', rule);
  const row = new Map(rowOf(sheet, marked).map(({ index, at }) => [index, at]));
  layer.selectAll<SVGTextElement, unknown>('text').each((_, index, labels) => {
    const [text, x, { at, label }] = [select(labels[index]), row.get(index), marked[index]];
    if (x === undefined) return text.remove();
    sheet.reserve(labelBox(label, { x, y: bottom + 13, anchor: 'middle' }, SMALL));
    return text.attr('x', x === at ? null : snap(x - Math.floor(at) - 0.5));
  });
  if (!title) return;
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
  const shown = thin(ticks, () => 16);
  // Ticks of negative length run across the frame.
  const axis = axisLeft(pixels(frame.top, frame.bottom))
    .tickSize(snap(frame.left - frame.right))
    .tickPadding(6);
  const layer = drawAxis(sheet, axis, shown).attr('transform', `translate(${snap(frame.left)},0)`);
  layer.select('.domain').remove();
  layer.selectAll('line').attr('stroke', sheet.palette.grid);
  for (const { at, label } of shown) {
    sheet.reserve(labelBox(label, { x: frame.left - 6, y: at, anchor: 'end' }, SMALL));
  }
  if (title) drawAxisTitle(sheet, title, frame.top - AXIS_TITLE_HEIGHT + 8);
}
