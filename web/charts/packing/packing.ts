import type { PackedStep, PackReport, PackStrategy } from '../../engine/types/pack.ts';
import type { Box, Chart } from '../chart.ts';
import {
  formatCompact,
  formatDuration,
  formatInteger,
  formatLength,
  formatNumber,
  formatPercent,
  sentences,
  timeUnitFor,
} from '../format.ts';
import { type Axis, drawBottomAxis, timeAxis } from '../kit/axes.ts';
import { centre, vertical } from '../kit/geometry.ts';
import { drawKey, emptyDrawing, type KeyEntry } from '../kit/labels.ts';
import { Sheet, type Spot } from '../kit/sheet.ts';
import { listTargets } from '../kit/targets.ts';
import { lineHeight, SMALL, shorten, textWidth, wrap } from '../kit/text.ts';
import type { Table } from '../table.ts';
import type { Palette } from '../theme.ts';
import {
  describeBlock,
  drawBlocks,
  fillOf,
  placeBlocks,
  SHADE_EDGES,
  shadeFill,
} from './blocks.ts';
import {
  gainsInWords,
  SHARE_LABELS,
  STRATEGIES,
  STRATEGY_NAMES,
  wasteWords,
  whyItDoesNotRun,
} from './words.ts';

export const PACKING_TITLE = 'One step of mixed documents, placed in four ways';
const TWO_COLUMNS_FROM = 640;
const COLUMN_GAP = 24;
const HEADING_HEIGHT = 52;
const TICKS_HEIGHT = 30;
const NAME_FONT = { size: 13, bold: true };

type Part = Box & { describe(): string[] };

/** The height depends only on the cluster, so that nothing moves under a slider of the tail. */
function plotHeight(gpus: number, columns: number): number {
  if (gpus <= 4) return 32 + 16 * gpus;
  return columns === 1 || gpus < 32 ? 128 : 192;
}

function strategyLines(report: PackReport, name: PackStrategy): string[] {
  const result = report.strategies[name];
  const heading = `${name}: ${STRATEGIES[name]}`;
  if (!result?.shares || !result.spread) {
    return [heading, whyItDoesNotRun(result, report.unavailable)];
  }
  const { label, tokens_per_s, spread, shares } = result;
  return [
    heading,
    label,
    `${formatCompact(tokens_per_s)} tokens/s, from ${formatCompact(spread.low)} to ${formatCompact(spread.high)} by step`,
    [`work ${formatPercent(shares.work, 0)}`, wasteWords(shares)].filter(Boolean).join(', '),
  ];
}

/** The name and what it does; then its layout and its speed; then what it wastes. */
function drawHeading(sheet: Sheet, report: PackReport, name: PackStrategy, box: Box): void {
  const { muted, ink, policy } = sheet.palette;
  const result = report.strategies[name];
  const right = box.x + box.width;
  const fill = name === 'dynamic' ? policy.adaptive : ink;
  const named = sheet.text(name, { x: box.x, y: box.y + 9 }, { ...NAME_FONT, fill });
  const x = named.x + named.width + 7;
  sheet.text(shorten(STRATEGIES[name], right - x, SMALL), { x, y: box.y + 9.5 }, SMALL);
  if (!result?.shares) return;
  const speed = `${formatCompact(result.tokens_per_s)} tokens/s`;
  const second = box.y + 26;
  const taken = sheet.text(speed, { x: right, y: second, anchor: 'end' }, { bold: true, fill });
  const quiet = { ...SMALL, fill: muted };
  sheet.text(
    shorten(result.label, box.width - taken.width - 10, SMALL),
    { x: box.x, y: second },
    quiet,
  );
  const waste = wasteWords(result.shares);
  const third = { x: box.x, y: box.y + 41 };
  sheet.text(
    shorten(waste ? `Lost to ${waste}` : 'Next to no time lost', box.width, SMALL),
    third,
    quiet,
  );
}

function drawAbsence(sheet: Sheet, reason: string, plot: Box): void {
  const { muted, wash } = sheet.palette;
  sheet.boxes([plot], { fill: wash });
  const { x, y } = centre(plot);
  const height = wrap(reason, plot.width - 16, SMALL).length * lineHeight(SMALL);
  const top: Spot = { x, y: y - height / 2, anchor: 'middle' };
  sheet.paragraph(reason, top, plot.width - 16, { ...SMALL, fill: muted });
}

/** Where the step ends, with how long it took: beside the end, or else just inside it. */
function drawEnd(sheet: Sheet, step: PackedStep, plot: Box, x: Axis): void {
  const { ink, paper } = sheet.palette;
  const [end, edge] = [x.at(step.seconds), plot.x + plot.width];
  const runsOn = end > edge + 0.5;
  const label = `${runsOn ? 'goes on to ' : ''}${formatDuration(step.seconds)}`;
  const y = plot.y + plot.height / 2;
  if (runsOn) {
    const teeth = Math.round(plot.height / 8);
    const torn = Array.from({ length: teeth + 1 }, (_, tooth) => ({
      x: edge - (tooth % 2) * 6,
      y: plot.y + (tooth / teeth) * plot.height,
    }));
    const outside = [plot.y + plot.height, plot.y].map((at) => ({ x: edge + 1, y: at }));
    sheet.polygon([...torn, ...outside], { fill: paper });
  } else {
    sheet.rules([vertical(end, plot.y, plot.y + plot.height)], { stroke: ink });
  }
  const beside: Spot = { x: end + 5, y };
  const within: Spot = { x: Math.min(end, edge - 6) - 5, y, anchor: 'end' };
  const above = [-16, 16].map((by) => ({ ...within, y: y + by }));
  sheet.place(label, [beside, within, ...above], { bold: true, halo: true }, plot);
}

/** In dynamic's plot, a dashed line stands where the best fixed layout would still be running. */
function drawBalancedEnd(sheet: Sheet, { picture }: PackReport, plot: Box, x: Axis): void {
  const { balanced, dynamic } = picture.steps;
  if (!balanced || !dynamic) return;
  const at = x.at(balanced.seconds);
  const { muted } = sheet.palette;
  sheet.rules([vertical(at, plot.y, plot.y + plot.height)], {
    stroke: muted,
    strokeDasharray: '3 3',
  });
  const y = plot.y + 9;
  const free = {
    ...plot,
    x: x.at(dynamic.seconds),
    width: plot.x + plot.width - x.at(dynamic.seconds),
  };
  const spots: Spot[] = [
    { x: at - 5, y, anchor: 'end' },
    { x: at + 5, y },
  ];
  ['balanced ends', 'balanced'].some((words) =>
    sheet.place(words, spots, { ...SMALL, fill: muted }, free),
  );
}

function drawStrategy(sheet: Sheet, report: PackReport, name: PackStrategy, plot: Box): Part[] {
  const { palette } = sheet;
  const heading = { ...plot, y: plot.y - HEADING_HEIGHT, height: HEADING_HEIGHT - 3 };
  const whole = { ...heading, describe: () => strategyLines(report, name) };
  drawHeading(sheet, report, name, heading);
  const step = report.picture.steps[name];
  if (!step) {
    drawAbsence(sheet, whyItDoesNotRun(report.strategies[name], report.unavailable), plot);
    return [whole];
  }
  const frame = {
    left: plot.x,
    right: plot.x + plot.width,
    top: plot.y,
    bottom: plot.y + plot.height,
  };
  const x = timeAxis(report.picture.seconds, [frame.left, frame.right]);
  const width = Math.min(x.at(step.seconds), frame.right) - frame.left;
  sheet.boxes([{ ...plot, width }], { fill: fillOf(palette, 'idle') });
  const placed = placeBlocks(step, plot, x);
  drawBlocks(sheet, placed);
  drawEnd(sheet, step, plot, x);
  if (name === 'dynamic') drawBalancedEnd(sheet, report, plot, x);
  // A label is centred on its tick, so the last may not reach into the next column.
  const { symbol } = timeUnitFor(report.picture.seconds);
  const ticks = x.ticks
    .map(({ at, label }, index) => ({ at, label: index > 0 ? `${label} ${symbol}` : label }))
    .filter(({ at, label }) => at + textWidth(label, SMALL) / 2 < frame.right + COLUMN_GAP / 2);
  drawBottomAxis(sheet, frame, ticks, '');
  const gpus = step.ranks * step.gpus_per_rank;
  const quiet = { ...SMALL, fill: palette.muted };
  const side = (words: string, y: number): Box =>
    sheet.text(words, { x: plot.x - 5, y, anchor: 'end' }, quiet);
  side('GPU', centre(plot).y);
  if (gpus > 1) side('1', frame.top + 6);
  if (gpus > 1) side(formatInteger(gpus), frame.bottom - 6);
  return [
    whole,
    ...placed.map((box) => ({ ...box, describe: () => describeBlock(box.block, step) })),
  ];
}

function keyOf(palette: Palette): KeyEntry[] {
  const edges = SHADE_EDGES.map((edge) => formatLength(edge));
  const shades = [
    `documents to ${edges[0]} tokens`,
    ...edges.slice(1).map((edge) => `to ${edge}`),
    'longer',
  ];
  return [
    ...shades.map((label, shade) => ({ label, colour: shadeFill(palette, shade) })),
    ...(['traffic', 'idle', 'padding', 'update'] as const).map((kind) => ({
      label: SHARE_LABELS[kind],
      colour: fillOf(palette, kind),
    })),
  ];
}

function summarise(report: PackReport): string {
  const speeds = STRATEGY_NAMES.flatMap((name) => {
    const result = report.strategies[name];
    return result?.shares ? `${name} ${formatCompact(result.tokens_per_s)}` : [];
  });
  const gains = gainsInWords(report);
  return sentences(
    `In tokens/s: ${speeds.join(', ')}.`,
    gains.length > 0 && `Dynamic is ${gains.join(', and ')}.`,
    report.unavailable,
  );
}

function noteOf({ picture, draws }: PackReport): string {
  const thinned = Object.values(picture.steps).some((step) => step && step.rows < step.ranks);
  return sentences(
    'A block is a document, or neighbours too narrow to part: as wide as its time, and as tall as the GPUs that share it.',
    picture.steps.dynamic && picture.steps.balanced && 'A dashed line marks where balanced ends.',
    draws > 1 &&
      `This is one of ${formatInteger(draws)} drawn steps; speeds and shares are over all of them.`,
    thinned && 'Of a large cluster, it shows evenly spaced GPUs.',
  );
}

function tableOf(report: PackReport): Table {
  const shares = Object.keys(SHARE_LABELS) as (keyof typeof SHARE_LABELS)[];
  return {
    columns: [
      { label: 'Strategy' },
      { label: 'Layout' },
      { label: 'Tokens/s', format: formatInteger },
      { label: 'Slowest step (tokens/s)', format: formatInteger, only: 'wide' },
      { label: 'Fastest step (tokens/s)', format: formatInteger, only: 'wide' },
      { label: 'This step (s)', format: formatNumber },
      { label: 'Memory (GiB)', format: formatNumber, only: 'wide' },
      ...shares.map((share) => ({ label: `Share: ${SHARE_LABELS[share]}`, format: formatPercent })),
    ],
    rows: STRATEGY_NAMES.map((name) => {
      const result = report.strategies[name];
      const runs = result?.shares ? result : undefined;
      return [
        name,
        runs?.label ?? whyItDoesNotRun(result, report.unavailable),
        runs?.tokens_per_s ?? null,
        runs?.spread?.low ?? null,
        runs?.spread?.high ?? null,
        report.picture.steps[name]?.seconds ?? null,
        runs?.required_memory_gib ?? null,
        ...shares.map((share) => runs?.shares?.[share] ?? null),
      ];
    }),
  };
}

/** Its targets are each strategy's heading, and then its blocks. */
export const packingChart: Chart<PackReport> = (report, options) => {
  if (!Object.values(report.picture.steps).some(Boolean)) {
    return emptyDrawing(PACKING_TITLE, report.text, options);
  }
  const sheet = new Sheet(options);
  const { gpus } = report.workload;
  const columns = options.width >= TWO_COLUMNS_FROM ? 2 : 1;
  const margin = Math.max(textWidth('GPU', SMALL), textWidth(formatInteger(gpus), SMALL)) + 7;
  const pitch = (options.width - 1 + COLUMN_GAP) / columns;
  const height = plotHeight(gpus, columns);
  const rowHeight = HEADING_HEIGHT + height + TICKS_HEIGHT;
  const rows = STRATEGY_NAMES.length / columns;
  const parts = STRATEGY_NAMES.flatMap((name, index) => {
    const row = Math.floor(index / columns);
    const plot = {
      x: Math.round((index % columns) * pitch + margin),
      y: row * rowHeight + HEADING_HEIGHT,
      width: Math.floor(pitch - COLUMN_GAP - margin),
      height,
    };
    return drawStrategy(sheet, report, name, plot);
  });
  return {
    svg: sheet.render(drawKey(sheet, keyOf(sheet.palette), rows * rowHeight)),
    title: PACKING_TITLE,
    summary: summarise(report),
    note: noteOf(report),
    table: () => tableOf(report),
    targets: listTargets(
      parts.map(({ x, y, width, height }) => ({ x, y, width, height })),
      (index) => parts[index].describe(),
      Math.ceil(parts.length / 16),
    ),
  };
};
