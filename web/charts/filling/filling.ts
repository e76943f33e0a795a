import { range, ticks as roundValues } from 'd3-array';
import type { FilledLayout, MemoryCurve, MemoryPoint } from '../../engine/types/memory-curve.ts';
import type { Chart, Point } from '../chart.ts';
import { formatGib, formatInteger, formatLength, formatNumber } from '../format.ts';
import {
  BOTTOM_AXIS_HEIGHT,
  drawBottomAxis,
  drawLeftAxis,
  type Frame,
  frameBox,
} from '../kit/axes.ts';
import { clamp, horizontal, runsOf, vertical } from '../kit/geometry.ts';
import { beside, drawKey } from '../kit/labels.ts';
import { linearScale, type Scale } from '../kit/scales.ts';
import { Sheet } from '../kit/sheet.ts';
import { lineHeight, SMALL, widest } from '../kit/text.ts';
import type { Table } from '../table.ts';
import { tint } from '../theme.ts';
import { drawGpus } from './gpus.ts';
import { levelOf, MEMORY_PARTS } from './parts.ts';

/** Where the axis of lengths lies, so that a slider under the chart can line up with it. */
export const FILLING_AXIS = {
  leftPixels: 34,
  rightPixels: 10,
  /** From this width the GPUs stand beside the curve, which then has `share` of it. */
  widePixels: 720,
  share: 0.6,
  gapPixels: 36,
};

/** Room over the limit, for what does not fit. */
const HEADROOM = 1.4;
const GPUS_HEIGHT = 112;

interface Plot {
  sheet: Sheet;
  frame: Frame;
  points: MemoryPoint[];
  /** Of a point's index. The lengths are round numbers, so the scale is near a logarithm. */
  x: Scale;
  y: Scale;
}

/** Each layout from the length at which it is taken up to the one at which it is given up. */
function teethOf(points: MemoryPoint[]): { at: number; filled: FilledLayout }[][] {
  const runs = runsOf(
    range(points.length),
    (a, b) => Boolean(points[a].held) && !points[b].changes,
  );
  return runs.flatMap((run) => {
    const own = run.flatMap((at) => (points[at].held ? [{ at, filled: points[at].held }] : []));
    const end = run[run.length - 1] + 1;
    const last = points[end]?.former;
    return own.length === 0 ? [] : [[...own, ...(last ? [{ at: end, filled: last }] : [])]];
  });
}

function drawTeeth({ sheet, points, x, y }: Plot): void {
  for (const tooth of teethOf(points)) {
    const edge = (parts: number): Point[] =>
      tooth.map(({ at, filled }) => ({ x: x(at), y: y(levelOf(filled, parts)) }));
    MEMORY_PARTS.forEach(({ gib, colour }, index) => {
      if (tooth.every(({ filled }) => gib(filled) === 0)) return;
      const fill = colour(sheet.palette);
      sheet.polygon([...edge(index + 1), ...edge(index).reverse()], { fill });
    });
  }
}

/** What the last layout to be given up would need, from there to the reader's length. */
function drawFormer({ sheet, frame, points, x, y }: Plot, cursor: number): void {
  const { former } = points[cursor];
  if (!former) return;
  const from = points.findLastIndex((point, at) => point.changes && at <= cursor);
  const path = range(from, cursor + 1).map((at) => ({
    x: x(at),
    y: y(points[at].former?.required_memory_gib ?? 0),
  }));
  const colour = former.fits ? sheet.palette.muted : sheet.palette.alarm;
  const end = path[path.length - 1];
  sheet.line(path, { stroke: colour, strokeDasharray: '2 4' });
  sheet.dots([end], { r: 4, fill: colour });
  const name = former.label === points[cursor].held?.label ? 'as before' : former.label;
  const need = formatGib(former.required_memory_gib);
  [`${name}: ${need}`, need].some((words) =>
    sheet.place(
      words,
      beside(end),
      { ...SMALL, bold: true, halo: true, fill: colour },
      {
        ...frameBox(frame),
        y: frame.top - 8,
      },
    ),
  );
}

/** Names each sharding at the foot of the lengths that it holds, a part to a line. */
function labelLayouts({ sheet, frame, points, x }: Plot, cursor: number): void {
  const runs = runsOf(
    range(points.length),
    (a, b) => points[a].held?.label === points[b].held?.label,
  );
  for (const run of runs) {
    const [from, to] = [x(run[0]), x(Math.min(run[run.length - 1] + 1, points.length - 1))];
    const lines = Object.values(points[run[0]].held?.label_parts ?? { none: 'nothing fits' });
    const style = { ...SMALL, bold: run.includes(cursor) };
    const shown = lines.filter((line) => widest([line], style) <= to - from - 2).slice(0, 4);
    if (shown[0] !== lines[0]) continue;
    const foot = frame.bottom - 22;
    shown.forEach((line, row) => {
      const y = foot - (shown.length - 1 - row) * lineHeight(SMALL);
      sheet.text(line, { x: (from + to) / 2, y, anchor: 'middle' }, style);
    });
  }
}

function drawCurve(sheet: Sheet, frame: Frame, curve: MemoryCurve, cursor: number): void {
  const { palette } = sheet;
  const { points, capacity_gib } = curve;
  const maxGib = capacity_gib * HEADROOM;
  const scale = linearScale([0, maxGib], [frame.bottom, frame.top]);
  const x = linearScale([0, points.length - 1], [frame.left, frame.right]);
  const plot = { sheet, frame, points, x, y: (gib: number) => scale(Math.min(gib, maxGib)) };
  const box = frameBox(frame);
  const limit = scale(capacity_gib);

  const ticks = roundValues(0, maxGib, 4).map((gib) => ({
    at: scale(gib),
    label: formatNumber(gib),
  }));
  drawLeftAxis(sheet, frame, ticks, 'Memory in use on each GPU (GiB)');
  drawTeeth(plot);
  // What the reader has yet to drag through is pale.
  const ahead = { ...box, x: x(cursor), width: frame.right - x(cursor) };
  sheet.boxes([ahead], { fill: palette.paper, fillOpacity: 0.6 });
  sheet.boxes([{ ...box, height: limit - frame.top }], {
    fill: tint(palette, palette.alarm, 0.7),
    fillOpacity: 0.13,
  });
  sheet.rules([horizontal(limit, frame.left, frame.right)], { stroke: palette.alarm });
  const lengths = points.map(({ seq }, at) => ({ seq, at: x(at), label: formatLength(seq) }));
  const round = lengths.filter(({ seq }) => Number.isInteger(Math.log2(seq)));
  drawBottomAxis(sheet, frame, round, 'Sequence length (tokens)');

  const { held } = points[cursor];
  const top = { x: x(cursor), y: held ? plot.y(held.required_memory_gib) : limit };
  sheet.rules([vertical(top.x, top.y, frame.bottom)], { stroke: palette.ink, strokeOpacity: 0.5 });
  labelLayouts(plot, cursor);
  if (held) sheet.dots([top], { r: 4, fill: palette.ink, stroke: palette.paper });
  drawFormer(plot, cursor);
  if (held) {
    const style = { ...SMALL, bold: true, halo: true };
    sheet.place(formatGib(held.required_memory_gib), beside(top), style, box);
  }
  const corners = [
    { x: frame.left + 5, y: frame.top + 10 },
    { x: frame.right - 5, y: frame.top + 10, anchor: 'end' as const },
  ];
  const warning = `out of memory: over ${formatGib(capacity_gib)}`;
  [warning, 'out of memory'].some((words) =>
    sheet.place(words, corners, { ...SMALL, fill: palette.alarm }),
  );
}

function tabulate({ points }: MemoryCurve): Table {
  return {
    columns: [
      { label: 'Sequence length (tokens)', format: formatInteger },
      { label: 'Layout' },
      ...MEMORY_PARTS.map(({ label }) => ({ label: `${label} (GiB)`, format: formatNumber })),
      { label: 'In all (GiB)', format: formatNumber },
    ],
    rows: points.map(({ seq, held }) => [
      seq,
      held?.label ?? 'nothing fits',
      ...MEMORY_PARTS.map(({ gib }) => held && gib(held)),
      held?.required_memory_gib ?? null,
    ]),
  };
}

/** A GPU's memory against length, and the GPUs at the selected length. */
export const fillingChart: Chart<MemoryCurve> = (curve, options) => {
  const { points } = curve;
  const { width } = options;
  const { leftPixels, rightPixels, widePixels, share, gapPixels } = FILLING_AXIS;
  const cursor = clamp(options.selection ?? 0, 0, points.length - 1);
  const sheet = new Sheet(options);
  const wide = width >= widePixels;
  const key = MEMORY_PARTS.filter(({ gib }) => points.some(({ held }) => held && gib(held) > 0.01))
    .map(({ label, colour }) => ({ label, colour: colour(sheet.palette) }))
    .reverse();
  const top = drawKey(sheet, key, 0) + 4;
  const frame = {
    left: leftPixels,
    right: (wide ? width * share : width) - rightPixels,
    top: top + 26 + (wide ? 0 : GPUS_HEIGHT),
    bottom: top + 26 + (wide ? 216 : GPUS_HEIGHT + 130),
  };
  const gpus = wide
    ? {
        x: width * share + gapPixels,
        y: top,
        width: width * (1 - share) - gapPixels,
        height: frame.bottom - top,
      }
    : { x: 0, y: top, width, height: GPUS_HEIGHT - 4 };
  drawCurve(sheet, frame, curve, cursor);
  drawGpus(sheet, gpus, curve, points[cursor].held);
  return {
    svg: sheet.render(frame.bottom + BOTTOM_AXIS_HEIGHT),
    title: 'Memory forces the change',
    summary: points[cursor].text,
    table: () => tabulate(curve),
  };
};
