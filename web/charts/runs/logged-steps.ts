import { extent, max } from 'd3-array';
import type { ReadingKind, Watched } from '../../engine/types/watch.ts';
import type { Chart } from '../chart.ts';
import {
  formatCount,
  formatDuration,
  formatInteger,
  formatNumber,
  plural,
  sentences,
} from '../format.ts';
import {
  AXIS_TITLE_HEIGHT,
  BOTTOM_AXIS_HEIGHT,
  drawBottomAxis,
  drawLeftAxis,
  frameBox,
  leftMargin,
  linearAxis,
} from '../kit/axes.ts';
import { around, horizontal, vertical } from '../kit/geometry.ts';
import { drawKey, emptyDrawing, type KeyEntry } from '../kit/labels.ts';
import { Sheet, type Spot } from '../kit/sheet.ts';
import { listTargets } from '../kit/targets.ts';
import { SMALL } from '../kit/text.ts';

export const LOGGED_STEPS_TITLE = 'Your steps, measured and predicted';
const HEIGHT = 270;
/** A first step may take a hundred times as long, so the axis stops this far above the rest. */
const HEADROOM = 1.35;

const KINDS: Record<ReadingKind, string> = {
  steady: 'steady',
  warm_up: 'left out: warm-up',
  checkpoint: 'left out: a checkpoint',
  evaluation: 'left out: an evaluation',
  outlier: 'left out: far from the rest',
};

/** Its targets are the report's points. */
export const loggedStepsChart: Chart<Watched> = (report, options) => {
  const { points, stretches, launches, advice, slowdown } = report;
  if (points.length === 0) return emptyDrawing(LOGGED_STEPS_TITLE, report.text, options);
  const sheet = new Sheet(options);
  const { palette } = sheet;
  const steady = points.filter(({ kind }) => kind === 'steady');
  const switched =
    advice?.action === 'switch' && !report.assumes_layout ? advice.predicted_step_time_s : null;
  const highest = max([
    ...(steady.length > 0 ? steady : points).map((point) => point.step_time_s),
    ...stretches.map((stretch) => stretch.predicted_s),
    switched ?? 0,
  ]) as number;
  const [top, bottom] = [AXIS_TITLE_HEIGHT, HEIGHT - BOTTOM_AXIS_HEIGHT];
  const y = linearAxis([0, highest * HEADROOM], [bottom, top], formatNumber);
  const frame = { left: leftMargin(y.ticks), right: options.width - 6, top, bottom };
  const [first = 0, last = 0] = extent(points, ({ step }) => step);
  const span = Math.max(last - first, 5);
  const end = first + span * (switched ? 1.2 : 1);
  const x = linearAxis([first, end], [frame.left + 8, frame.right - 8], formatInteger);
  drawLeftAxis(sheet, frame, y.ticks, 'Seconds a step');
  drawBottomAxis(sheet, frame, x.ticks, 'Step');
  const inside = frameBox(frame);
  const xOf = (step: number): number => x.at(Math.max(first, step));

  const mark = (step: number, words: string, colour: string): void => {
    const at = xOf(step);
    sheet.rules([vertical(at, top, bottom)], { stroke: colour, strokeDasharray: '2 3' });
    const spots = [10, 26, 42].flatMap((rise): Spot[] => [
      { x: at + 5, y: bottom - rise },
      { x: at - 5, y: bottom - rise, anchor: 'end' },
    ]);
    sheet.place(words, spots, { ...SMALL, fill: colour, halo: true }, inside);
  };
  if (slowdown) mark(slowdown.first_step, 'slowdown', palette.alarm);
  for (const { number, restart_seconds } of launches.slice(1).reverse()) {
    const opening = points.find(({ launch }) => launch === number);
    const words = restart_seconds ? `restart, ${formatDuration(restart_seconds)}` : 'restart';
    if (opening) mark(opening.step, words, palette.muted);
  }

  const measured = { r: 2.5, fill: palette.policy.adaptive };
  const leftOut = { r: 3, fill: palette.paper, stroke: palette.muted, strokeWidth: 1.2 };
  const predicted = palette.policy.static_small;
  const places = points.map((point) => ({
    x: x.at(point.step),
    y: Math.max(top, y.at(point.step_time_s)),
  }));
  const isSteady = (_: unknown, index: number): boolean => points[index].kind === 'steady';
  const others = places.filter((place, index) => !isSteady(place, index));
  sheet.dots(others, leftOut);
  sheet.dots(places.filter(isSteady), measured);
  sheet.rules(
    stretches.map(({ first_step, last_step, predicted_s }) =>
      horizontal(y.at(predicted_s), xOf(first_step) - 4, xOf(last_step) + 4),
    ),
    { stroke: predicted, strokeWidth: 2 },
  );
  const key: KeyEntry[] = [{ label: 'measured', colour: measured.fill, dot: measured }];
  if (others.length > 0) key.push({ label: 'left out', colour: palette.muted, dot: leftOut });
  if (stretches.length > 0) key.push({ label: 'predicted without the log', colour: predicted });
  if (switched) {
    const colour = palette.policy.payback;
    sheet.rules([horizontal(y.at(switched), xOf(report.step), x.at(end))], {
      stroke: colour,
      strokeWidth: 2.5,
      strokeDasharray: '6 3',
    });
    key.push({ label: `after a switch: ${formatDuration(switched)}`, colour });
  }
  const clipped = points.filter((point) => y.at(point.step_time_s) < top).length;
  return {
    svg: sheet.render(drawKey(sheet, key, HEIGHT)),
    title: LOGGED_STEPS_TITLE,
    summary: sentences(report.measured?.text, slowdown?.text, report.text),
    note:
      clipped > 0
        ? `${formatCount(clipped, 'reading')} too long for the axis ${plural(clipped, 'is', 'are')} drawn at its top.`
        : undefined,
    table: () => ({
      columns: [
        { label: 'Launch', format: formatInteger },
        { label: 'Step', format: formatInteger },
        { label: 'Step time (s)', format: formatNumber },
        { label: 'Counted as' },
      ],
      rows: points.map((point) => [point.launch, point.step, point.step_time_s, KINDS[point.kind]]),
    }),
    targets: listTargets(
      places.map((place) => around(place, 4)),
      (index) => {
        const { launch, step, step_time_s, kind } = points[index];
        const label = launches.find(({ number }) => number === launch)?.label;
        return [
          `Step ${formatInteger(step)}`,
          `${formatDuration(step_time_s)}, ${KINDS[kind]}`,
          ...(label ? [label] : []),
        ];
      },
    ),
  };
};
