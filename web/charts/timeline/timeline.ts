import { extent } from 'd3-array';
import type { SimulateReport, Timeline } from '../../engine/types/simulate.ts';
import type { Chart } from '../chart.ts';
import {
  formatDuration,
  formatInteger,
  formatLength,
  formatNumber,
  formatSignedPercent,
  timeUnitFor,
} from '../format.ts';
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
  rootAxis,
  timeAxis,
} from '../kit/axes.ts';
import { grow, runsOf, vertical } from '../kit/geometry.ts';
import { beside, cross, drawKey, emptyDrawing, type KeyEntry } from '../kit/labels.ts';
import { teachingCaveat, varies } from '../kit/phases.ts';
import { linearScale, logScale } from '../kit/scales.ts';
import { Sheet } from '../kit/sheet.ts';
import { gridTargets } from '../kit/targets.ts';
import { SMALL } from '../kit/text.ts';
import type { Table } from '../table.ts';
import { POLICY_LABELS } from '../theme.ts';
import { drawLaneKey, drawLanes, outcomeOf } from './lanes.ts';
import { cropped, MOMENTS, secondsOfMoment, stateAt } from './moment.ts';
import { totalsOf } from './totals.ts';

const TITLE = 'Six policies on the same run';
const DRIVER_HEIGHT = 40;
const LOST_HEIGHT = 140;

const DRIVERS = [
  { key: 'seq', title: 'Sequence length (tokens)', format: formatLength, scale: logScale },
  // Every node can be lost, and a log scale has no zero.
  { key: 'gpus', title: 'GPUs', format: formatInteger, scale: linearScale },
  { key: 'batch_tokens', title: 'Batch (tokens)', format: formatLength, scale: logScale },
] as const;

interface Driver {
  title: string;
  format(value: number): string;
  scale: typeof linearScale;
  steps: { start_s: number; end_s: number; value: number }[];
  ends: number[];
}

/** What moves in the run; or its length, where nothing does. */
function driversOf({ workload, workloads }: Timeline): Driver[] {
  const all = DRIVERS.map(({ key, ...names }) => {
    const steps = workload.map((step) => ({ ...step, value: workloads[step.workload][key] }));
    return { ...names, steps, ends: [...new Set(extent(steps, (step) => step.value) as number[])] };
  });
  const moving = all.filter(({ steps }) => varies(steps, (step) => step.value));
  return moving.length > 0 ? moving : all.slice(0, 1);
}

function drawDriver(
  sheet: Sheet,
  frame: Frame,
  { title, format, scale, steps, ends }: Driver,
  x: Axis,
): void {
  const { muted } = sheet.palette;
  const y = scale([ends[0], ends[ends.length - 1]], [frame.bottom - 6, frame.top]);
  drawLeftAxis(
    sheet,
    frame,
    ends.map((value) => ({ at: y(value), label: format(value) })),
    title,
  );
  const points = runsOf(steps, (a, b) => a.value === b.value).flatMap((run) =>
    [run[0].start_s, run[run.length - 1].end_s].map((seconds) => ({
      x: x.at(seconds),
      y: y(run[0].value),
    })),
  );
  const floor = [points[points.length - 1], points[0]].map((point) => ({
    x: point.x,
    y: frame.bottom,
  }));
  sheet.polygon([...points, ...floor], { fill: muted, fillOpacity: 0.12 });
  sheet.line(points, { stroke: muted, strokeWidth: points.length > 150 ? 0.6 : 1.25 });
}

function lostAxis({ lanes }: Timeline, bottom: number): Axis & { title: string } {
  const [least = 0, most = 0] = extent(
    lanes.flatMap((lane) => lane.lost),
    (point) => point.seconds,
  );
  const unit = timeUnitFor(Math.max(most, -least));
  const [, runnerUp = 0] = lanes.map(({ lost }) => lost.at(-1)?.seconds ?? 0).sort((a, b) => b - a);
  // A policy that thrashes would flatten all the others.
  const dwarfed = runnerUp > 0 && most > 5 * runnerUp;
  const domain = [Math.min(0, least) / unit.seconds, most / unit.seconds] as const;
  const axis = (dwarfed ? rootAxis : linearAxis)(
    domain,
    [bottom, bottom - LOST_HEIGHT],
    formatNumber,
  );
  return {
    ticks: axis.ticks,
    at: (seconds) => axis.at(seconds / unit.seconds),
    title: `Time lost to the optimum (${unit.name}${dwarfed ? ', root scale' : ''})`,
  };
}

/** Labels the lines that stand apart, and gives the key for the rest. */
function drawLost(sheet: Sheet, frame: Frame, { lanes }: Timeline, x: Axis, y: Axis): KeyEntry[] {
  const lines = lanes.map(({ policy, lost, stop }) => ({
    policy,
    stop,
    colour: sheet.palette.policy[policy],
    points: lost.map((point) => ({ x: x.at(point.at_seconds), y: y.at(point.seconds) })),
  }));
  for (const { points, colour, stop } of lines) {
    sheet.line(points, { stroke: colour, strokeWidth: 1.75 });
    if (stop) sheet.dots(points.slice(-1), cross(colour));
  }
  // Lines that end together cannot be told apart by a label beside them.
  return lines.flatMap(({ policy, points, colour, stop }) => {
    const label = POLICY_LABELS[policy];
    const end = points.at(-1);
    const alone = lines.every(
      (other) =>
        other.points === points ||
        other.stop ||
        Math.abs((other.points.at(-1)?.y ?? 0) - (end?.y ?? 0)) > 10,
    );
    const spots = end && alone && !stop ? beside(end, 4) : [];
    const placed = sheet.place(
      label,
      spots,
      { ...SMALL, bold: true, halo: true, fill: colour },
      grow(frameBox(frame), 0, 14),
    );
    return placed ? [] : [{ label, colour, dot: stop ? cross(colour) : { r: 3, fill: colour } }];
  });
}

function tabulate(report: SimulateReport, { lanes }: Timeline): Table {
  return {
    columns: [
      { label: 'Policy' },
      { label: 'Finishes' },
      { label: 'Switches', format: formatInteger },
      { label: 'Time (s)', format: formatInteger },
      { label: 'Not training (s)', format: formatInteger },
      { label: 'Of that, lost work (s)', format: formatInteger },
      { label: 'Tokens/s', format: formatInteger },
      { label: 'Extra time for the same tokens', format: formatSignedPercent },
    ],
    rows: lanes
      .map((lane) => totalsOf(report, lane))
      .map((totals) => [
        totals.label,
        totals.completed ? 'yes' : 'no',
        totals.switches,
        totals.seconds,
        totals.stall_seconds,
        totals.lost_work_seconds,
        totals.tokens_per_s,
        totals.behind_optimal,
      ]),
  };
}

function titleOf({ fault }: SimulateReport): string {
  return fault ? `A hidden fault: ${fault.label}, ${formatNumber(fault.factor)}× slower` : TITLE;
}

export function captionOf({ text, fault }: SimulateReport): string {
  return fault ? `${fault.text} ${text}` : text;
}

/** Its targets are the moments of the run, and its selection is the playhead. */
export const timelineChart: Chart<SimulateReport> = (report, options) => {
  const timeline = report.timeline && cropped(report.timeline);
  if (!timeline?.seconds || timeline.workload.length === 0) {
    return emptyDrawing(TITLE, 'No policy can start: no layout fits the first phase.', options);
  }
  const sheet = new Sheet(options);
  const drivers = driversOf(timeline);
  const driverTicks = drivers.flatMap(({ ends, format }) =>
    ends.map((value) => ({ at: 0, label: format(value) })),
  );
  const left = leftMargin([...driverTicks, ...lostAxis(timeline, 0).ticks]);
  const right = options.width - 6;
  const x = timeAxis(timeline.seconds, [left, right]);

  let y = 0;
  for (const driver of drivers) {
    const top = y + AXIS_TITLE_HEIGHT;
    y = top + DRIVER_HEIGHT + 4;
    drawDriver(sheet, { left, right, top, bottom: top + DRIVER_HEIGHT }, driver, x);
  }
  const lanesEnd = drawLanes(sheet, report, timeline, x, y);
  const top = drawLaneKey(sheet, timeline, lanesEnd + 4) + AXIS_TITLE_HEIGHT + 12;
  const frame = { left, right, top, bottom: top + LOST_HEIGHT };
  const lost = lostAxis(timeline, frame.bottom);
  drawLeftAxis(sheet, frame, lost.ticks, lost.title);
  drawBottomAxis(sheet, frame, x.ticks, `Time since the start (${x.unit})`);
  const unlabelled = drawLost(sheet, frame, timeline, x, lost);
  if (options.selection !== undefined) {
    const at = x.at(secondsOfMoment(timeline, options.selection));
    sheet.rules([vertical(at, 18, lanesEnd), vertical(at, top, frame.bottom)], {
      stroke: sheet.palette.policy.optimal,
      strokeWidth: 1.5,
    });
  }

  const outcomes = timeline.lanes.map(
    (lane) => `${POLICY_LABELS[lane.policy]}: ${outcomeOf(totalsOf(report, lane))}`,
  );
  const grid = { ...frameBox({ ...frame, top: 18 }), columns: MOMENTS, rows: 1 };
  const targets = gridTargets(grid, (index) => {
    const seconds = secondsOfMoment(timeline, index);
    const states = timeline.lanes.map(
      (lane) => `${POLICY_LABELS[lane.policy]}: ${stateAt(timeline, lane, seconds)}`,
    );
    return [`At ${formatDuration(seconds)}`, ...states];
  });
  return {
    svg: sheet.render(drawKey(sheet, unlabelled, frame.bottom + BOTTOM_AXIS_HEIGHT)),
    title: titleOf(report),
    summary: `${captionOf(report)} ${outcomes.join('; ')}.`,
    note:
      timeline === report.timeline
        ? undefined
        : `The slowest policy runs off the chart, until ${formatDuration(report.timeline?.seconds)}.`,
    caveat: teachingCaveat(report.cost_model),
    table: () => tabulate(report, timeline),
    targets: { ...targets, down: MOMENTS / 10 },
  };
};
