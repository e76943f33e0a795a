import { sort, ticks } from 'd3-array';
import type { PackCurve, PackCurvePoint } from '../../engine/types/pack.ts';
import type { Range } from '../../engine/types/plan.ts';
import type { Box, Chart, Point } from '../chart.ts';
import { formatInteger, formatNumber, formatPercent, formatSpeedup, sentences } from '../format.ts';
import {
  AXIS_TITLE_HEIGHT,
  type Axis,
  BOTTOM_AXIS_HEIGHT,
  drawBottomAxis,
  drawLeftAxis,
  type Frame,
  frameBox,
  leftMargin,
  linearAxis,
} from '../kit/axes.ts';
import { around, horizontal, runsOf, vertical } from '../kit/geometry.ts';
import { along, beside, drawKey, emptyDrawing, type KeyEntry } from '../kit/labels.ts';
import { linearScale } from '../kit/scales.ts';
import { Sheet, type Spot } from '../kit/sheet.ts';
import { listTargets } from '../kit/targets.ts';
import { SMALL } from '../kit/text.ts';
import type { Table } from '../table.ts';
import {
  BASELINES,
  formatTail,
  GAIN_KEYS,
  type GainKey,
  gainsInWords,
  STRATEGY_NAMES,
} from './words.ts';

export const GAIN_TITLE = 'What dynamic groups gain, against the tail';
const HEIGHT = 280;
/** A gain under this reads as none. */
const MIN_GAIN = 1.02;

interface Scales {
  x: Axis;
  y: Axis;
  frame: Frame;
}

function tailAxis(longest: number, { left, right }: Frame): Axis {
  const at = linearScale([0, longest], [left + 6, right]);
  return {
    at,
    ticks: ticks(0, longest, 5).map((sigma) => ({ at: at(sigma), label: formatNumber(sigma) })),
  };
}

/** The stretches of neighbouring points at which dynamic gains nothing on balanced. */
function withoutGain(points: readonly PackCurvePoint[]): PackCurvePoint[][] {
  const gainsNothing = ({ gain }: PackCurvePoint): boolean =>
    gain !== null && gain.expected < MIN_GAIN;
  return runsOf(points, (a, b) => gainsNothing(a) && gainsNothing(b)).filter(([first]) =>
    gainsNothing(first),
  );
}

function summarise({ points, current }: PackCurve): string {
  const [best] = points
    .filter(({ gain }) => gain)
    .sort((a, b) => (b.gain?.expected ?? 0) - (a.gain?.expected ?? 0));
  const stretches = withoutGain(points).map((run) => {
    const [from, to] = [run[0].sigma, run[run.length - 1].sigma];
    return from === to
      ? `at ${formatTail(from)}`
      : `from ${formatTail(from)} to ${formatNumber(to)}`;
  });
  return sentences(
    current.gain &&
      `At this tail, ${formatTail(current.sigma)}, dynamic is ${gainsInWords(current).join(', and ')}.`,
    best?.gain &&
      best.gain.expected >= MIN_GAIN &&
      `Over balanced it gains most at ${formatTail(best.sigma)}: ${formatSpeedup(best.gain.expected)}.`,
    stretches.length > 0 && `It gains nothing over balanced ${stretches.join(', and ')}.`,
  );
}

/** A stretch reaches half-way to the next point on each side. */
function shadeNoGain(sheet: Sheet, points: readonly PackCurvePoint[], { x, frame }: Scales): Box[] {
  const half = (x.at(points[1].sigma) - x.at(points[0].sigma)) / 2;
  const boxes = withoutGain(points).map((run) => {
    const left = Math.max(frame.left, x.at(run[0].sigma) - half);
    const right = Math.min(frame.right, x.at(run[run.length - 1].sigma) + half);
    return frameBox({ ...frame, left, right });
  });
  sheet.boxes(boxes, { fill: sheet.palette.wash });
  return boxes;
}

/** The line over the band of its worst and best drawn steps. It gives the longest unbroken part. */
function drawGain(
  sheet: Sheet,
  points: readonly PackCurvePoint[],
  key: GainKey,
  { x, y }: Scales,
  colour: string,
): Point[] {
  const runs = runsOf(points, (a, b) => Boolean(a[key] && b[key])).filter(([first]) => first[key]);
  const lines = runs.map((run) => {
    const edge = (part: keyof Range): Point[] =>
      run.map((point) => ({ x: x.at(point.sigma), y: y.at(point[key]?.[part] ?? 1) }));
    sheet.polygon([...edge('high'), ...edge('low').reverse()], { fill: colour, fillOpacity: 0.14 });
    const paint = key === 'gain' ? { strokeWidth: 2.5 } : { strokeDasharray: '5 4' };
    sheet.line(edge('expected'), { stroke: colour, ...paint });
    if (run.length === 1) sheet.dots(edge('expected'), { r: 2.5, fill: colour });
    return edge('expected');
  });
  return lines.sort((a, b) => b.length - a.length)[0] ?? [];
}

function drawCurrent(
  sheet: Sheet,
  current: PackCurvePoint,
  { x, y, frame }: Scales,
  colours: Record<GainKey, string>,
): void {
  const marks = GAIN_KEYS.flatMap((key) => {
    const ratio = current[key]?.expected;
    return ratio ? { ratio, fill: colours[key], x: x.at(current.sigma), y: y.at(ratio) } : [];
  });
  const { muted, paper } = sheet.palette;
  sheet.rules([vertical(x.at(current.sigma), frame.top, frame.bottom)], {
    stroke: muted,
    strokeDasharray: '2 3',
  });
  for (const mark of marks)
    sheet.dots([mark], { r: 5, fill: mark.fill, stroke: paper, strokeWidth: 1.5 });
  for (const mark of marks) {
    const spots = [9, 20, 32].flatMap((gap) => beside(mark, gap));
    sheet.place(
      formatSpeedup(mark.ratio),
      spots,
      { bold: true, halo: true, fill: mark.fill },
      frameBox(frame),
    );
  }
  const tops = [5, -5].map(
    (by): Spot => ({
      x: x.at(current.sigma) + by,
      y: frame.top + 8,
      anchor: by > 0 ? 'start' : 'end',
    }),
  );
  sheet.place(`now ${formatTail(current.sigma)}`, tops, { ...SMALL, halo: true }, frameBox(frame));
}

function tableOf(points: readonly PackCurvePoint[]): Table {
  return {
    columns: [
      { label: 'Tail (σ)', format: formatNumber },
      ...GAIN_KEYS.flatMap((key) =>
        ['Over', 'Worst step over', 'Best step over'].map((words, index) => ({
          label: `${words} ${BASELINES[key]}`,
          format: formatSpeedup,
          ...(index > 0 && key !== 'gain' && { only: 'wide' as const }),
        })),
      ),
      ...STRATEGY_NAMES.map((name) => ({
        label: `${name} (tokens/s)`,
        format: formatInteger,
        only: 'wide' as const,
      })),
    ],
    rows: points.map((point) => [
      point.sigma,
      ...GAIN_KEYS.flatMap((key) =>
        (['expected', 'low', 'high'] as const).map((part) => point[key]?.[part] ?? null),
      ),
      ...STRATEGY_NAMES.map((name) => point.tokens_per_s[name]),
    ]),
  };
}

function tipOf(point: PackCurvePoint): string[] {
  const gains = gainsInWords(point);
  return [
    `A tail of ${formatTail(point.sigma)}`,
    ...(gains.length > 0 ? gains : ['It does not run.']),
  ];
}

/** Its targets are the curve's points. */
export const packingGainChart: Chart<PackCurve> = (curve, options) => {
  const { points, current } = curve;
  const gainsOf = (all: readonly PackCurvePoint[]): Range[] =>
    all.flatMap((point) => GAIN_KEYS.flatMap((key) => point[key] ?? []));
  if (points.length < 2 || gainsOf(points).length === 0) {
    const reason = curve.unavailable ?? 'At no tail do dynamic groups and a fixed layout both run.';
    return emptyDrawing(GAIN_TITLE, reason, options);
  }
  const sheet = new Sheet(options);
  const { palette } = sheet;
  const [top, bottom] = [AXIS_TITLE_HEIGHT, HEIGHT - BOTTOM_AXIS_HEIGHT];
  const ratios = gainsOf([...points, current]).flatMap(({ low, high }) => [low, high]);
  const y = linearAxis(
    [Math.min(1, ...ratios), Math.max(1.1, ...ratios)],
    [bottom - 8, top + 4],
    (ratio) => `${formatNumber(ratio)}×`,
  );
  const frame = { left: leftMargin(y.ticks), right: options.width - 8, top, bottom };
  const longest = Math.max(points[points.length - 1].sigma, current.sigma);
  const x = tailAxis(longest, frame);
  const scales = { x, y, frame };
  const inside = frameBox(frame);

  const shaded = shadeNoGain(sheet, points, scales);
  drawLeftAxis(sheet, frame, y.ticks, 'Dynamic’s speed over a fixed layout');
  drawBottomAxis(sheet, frame, x.ticks, 'Tail (σ): from equal lengths to very mixed');
  sheet.rules([horizontal(y.at(1), frame.left, frame.right)], { stroke: palette.muted });
  const colours = { gain: palette.policy.adaptive, gain_over_packed: palette.policy.static_robust };
  // A layout can change between two points, so the lines go through the current one too.
  const known = sort(
    [...points.filter(({ sigma }) => sigma !== current.sigma), current],
    ({ sigma }) => sigma,
  );
  const lines = GAIN_KEYS.map((key) => drawGain(sheet, known, key, scales, colours[key]));

  drawCurrent(sheet, current, scales, colours);
  const key: KeyEntry[] = GAIN_KEYS.flatMap((name, index) => {
    const [label, colour] = [`over ${BASELINES[name]}`, colours[name]];
    const spots = along(lines[index], name === 'gain' ? 'below' : 'above');
    const named = sheet.place(label, spots, { ...SMALL, halo: true, fill: colour }, inside);
    return named || lines[index].length === 0 ? [] : [{ label, colour }];
  });
  for (const box of shaded) {
    const spots = [10, box.height - 20].map((down) => ({ x: box.x + 4, y: top + down }));
    sheet.place(
      'no gain over balanced',
      spots,
      { ...SMALL, halo: true, fill: palette.muted },
      inside,
    );
  }
  return {
    svg: sheet.render(drawKey(sheet, key, HEIGHT)),
    title: GAIN_TITLE,
    summary: summarise(curve),
    note: sentences(
      'A band runs from the worst drawn step to the best.',
      shaded.length > 0 &&
        `Where the ground is shaded, dynamic is within ${formatPercent(MIN_GAIN - 1, 0)} of balanced, or slower.`,
    ),
    table: () => tableOf(points),
    targets: listTargets(
      points.map(({ sigma, gain }) => around({ x: x.at(sigma), y: y.at(gain?.expected ?? 1) }, 4)),
      (index) => tipOf(points[index]),
    ),
  };
};
