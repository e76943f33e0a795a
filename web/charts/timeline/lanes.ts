import { greatest, groups } from 'd3-array';
import type { Axis as LayoutAxis } from '../../engine/types/layout.ts';
import type {
  Lane,
  PolicyTotals,
  SimulateReport,
  Span,
  Timeline,
} from '../../engine/types/simulate.ts';
import type { Box } from '../chart.ts';
import { formatCount, formatNumber } from '../format.ts';
import type { Axis } from '../kit/axes.ts';
import { overlaps, runsOf } from '../kit/geometry.ts';
import { cross, drawKey, type KeyEntry, labelInside } from '../kit/labels.ts';
import { layoutKey } from '../kit/layout-key.ts';
import type { Sheet, Spot } from '../kit/sheet.ts';
import { SMALL, shorten } from '../kit/text.ts';
import { layoutFill, POLICY_LABELS } from '../theme.ts';
import { totalsOf } from './totals.ts';

type Held = Timeline['layouts'][number];

const NAME_HEIGHT = 19;
const BAND_HEIGHT = 20;
const FINDING_HEIGHT = 15;
const MAX_KEYED_LAYOUTS = 6;
const MIN_TOLD_LAG = 0.0005;

export function outcomeOf({ switches, completed, behind_optimal, standing }: PolicyTotals): string {
  const count = formatCount(switches, 'switch', 'switches');
  if (!completed) return 'does not finish';
  return (behind_optimal ?? 0) < MIN_TOLD_LAG ? count : `${count}, ${standing}`;
}

/** A change of tuning alone is no switch, so it does not break a band. */
function sameSharding(a: Held, b: Held): boolean {
  const named = Object.keys({ ...a.label_parts, ...b.label_parts }) as LayoutAxis[];
  return named.every((axis) => a.layout[axis] === b.layout[axis]);
}

function drawBand(sheet: Sheet, timeline: Timeline, lane: Lane, x: Axis, y: number): void {
  const { palette } = sheet;
  const boxOf = (first: Span, last = first): Box => {
    const left = x.at(first.start_s);
    return { x: left, y, width: x.at(last.end_s) - left, height: BAND_HEIGHT };
  };
  const working = lane.spans.filter(
    (span) => span.state !== 'wait' && timeline.layouts[span.layout],
  );
  const layoutOf = (span: Span): Held => timeline.layouts[span.layout];
  const stretches = runsOf(
    working,
    (a, b) => sameSharding(layoutOf(a), layoutOf(b)) && x.at(b.start_s) - x.at(a.end_s) < 0.5,
  ).map((run) => ({
    ...boxOf(run[0], run[run.length - 1]),
    ...timeline.layouts[run[0].layout],
  }));
  // A stall too brief to see is still a hairline; in a stretch of many, its height is their share.
  const stalls = lane.spans.flatMap((span): Box[] => {
    const box = boxOf(span);
    if (span.state === 'wait') return [];
    if (span.state === 'stall') return [{ ...box, width: Math.max(1, box.width) }];
    const height = BAND_HEIGHT * span.stall_share;
    const share = height >= 0.5 ? [{ ...box, y: y + BAND_HEIGHT - height, height }] : [];
    const marked = height < 2 && (span.switches > 0 || span.stall_share > 0);
    return marked ? [{ ...box, width: Math.min(1, box.width) }, ...share] : share;
  });
  // Lost work is redone at the end of a stall; in a stretch of many, it is the foot of their share.
  const redone = lane.spans
    .filter((span) => span.lost_work_s > 0)
    .map((span): Box => {
      const box = boxOf(span);
      const share = Math.min(1, span.lost_work_s / (span.end_s - span.start_s));
      return span.state === 'stall'
        ? { ...box, x: box.x + box.width * (1 - share), width: box.width * share }
        : { ...box, y: y + BAND_HEIGHT * (1 - share), height: BAND_HEIGHT * share };
    });
  const waits = lane.spans
    .filter((span) => span.state === 'wait')
    .map((span) => ({ ...boxOf(span), y: y + 9, height: 2 }));
  sheet.cells([
    ...stretches.map((stretch) => ({ ...stretch, fill: layoutFill(palette, stretch.layout) })),
    ...stalls.map((box) => ({ ...box, fill: palette.muted })),
    ...redone.map((box) => ({ ...box, fill: palette.alarm })),
    ...waits.map((box) => ({ ...box, fill: palette.rule })),
  ]);
  const walls = stalls.filter(({ height }) => height > 4);
  for (const stretch of stretches.filter(({ width }) => width > 24)) {
    const { dp, tp, pp, cp, ep } = stretch.label_parts;
    const brief = [tp, pp, cp, ep].filter(Boolean).join(' · ') || (dp ?? stretch.label);
    labelInside(sheet, widestGap(stretch, walls), [stretch.label, brief]);
  }
}

/** The longest part of a stretch with no stall in it. */
function widestGap(stretch: Box, stalls: readonly Box[]): Box {
  const inside = stalls.filter((stall) => overlaps(stall, stretch));
  const ends = [...inside.map((stall) => stall.x), stretch.x + stretch.width];
  const gaps = [stretch.x, ...inside.map((stall) => stall.x + stall.width)].map((x, index) => ({
    ...stretch,
    x,
    width: ends[index] - x,
  }));
  return greatest(gaps, (gap) => gap.width) ?? stretch;
}

function drawStop(sheet: Sheet, { stop }: Lane, x: Axis, y: number): void {
  if (!stop) return;
  const { alarm } = sheet.palette;
  const at = { x: Math.min(x.at(stop.at_seconds) + 8, sheet.width - 5), y: y + BAND_HEIGHT / 2 };
  sheet.dots([at], cross(alarm));
  // The band already names the layout.
  const { cause } = stop;
  const style = { ...SMALL, fill: alarm };
  const after = { ...at, x: at.x + 9 };
  const above: Spot = { x: sheet.width - 1, y: y - NAME_HEIGHT + 10, anchor: 'end' };
  if (sheet.place(cause, [after, above], style)) return;
  const room = sheet.width - after.x - 3;
  if (room > 50) sheet.place(shorten(cause, room, SMALL), [after], style);
}

/** Marks, under a band, when the controller named the fault. It gives the height that it takes. */
function drawFinding(sheet: Sheet, { fault }: SimulateReport, x: Axis, y: number): number {
  if (!fault?.finding || fault.found_at_seconds === null) return 0;
  const { label, factor } = fault.finding;
  const fill = sheet.palette.policy.learning;
  const at = { x: x.at(fault.found_at_seconds), y: y + FINDING_HEIGHT / 2 + 1 };
  const tip = { ...at, y: y + 2 };
  const foot = [-4, 4].map((side) => ({ x: at.x + side, y: y + 10 }));
  sheet.polygon([tip, ...foot], { fill });
  const spots: Spot[] = [
    { ...at, x: at.x + 8 },
    { ...at, x: at.x - 8, anchor: 'end' },
  ];
  const times = `${formatNumber(Number(factor.toPrecision(2)))}×`;
  [`finds ${label}, ${times}`, `finds it, ${times}`].some((words) =>
    sheet.place(words, spots, { ...SMALL, fill }),
  );
  return FINDING_HEIGHT;
}

/** A named band for each policy. It gives the y below them. */
export function drawLanes(
  sheet: Sheet,
  report: SimulateReport,
  timeline: Timeline,
  x: Axis,
  top: number,
): number {
  const { palette } = sheet;
  let y = top;
  for (const lane of timeline.lanes) {
    const name = sheet.text(
      POLICY_LABELS[lane.policy],
      { x: x.at(0), y: y + 10 },
      { bold: true, halo: true, fill: palette.policy[lane.policy] },
    );
    sheet.text(
      outcomeOf(totalsOf(report, lane)),
      { x: name.x + name.width + 8, y: y + 10 },
      { ...SMALL, halo: true, fill: palette.muted },
    );
    drawBand(sheet, timeline, lane, x, y + NAME_HEIGHT);
    drawStop(sheet, lane, x, y + NAME_HEIGHT);
    if (lane.policy === 'learning')
      y += drawFinding(sheet, report, x, y + NAME_HEIGHT + BAND_HEIGHT);
    y += NAME_HEIGHT + BAND_HEIGHT + 3;
  }
  return y;
}

/** The layouts, and the marks between them. */
export function drawLaneKey(sheet: Sheet, { lanes, layouts }: Timeline, top: number): number {
  const { palette } = sheet;
  const spans = lanes.flatMap((lane) => lane.spans);
  const run = new Set(
    spans.filter((span) => span.state === 'run').map((span) => layouts[span.layout]),
  );
  const held = [...new Map([...run].map(({ label, layout }) => [label, layout]))];
  const entries =
    held.length > MAX_KEYED_LAYOUTS
      ? layoutKey(
          palette,
          held.map(([, layout]) => layout),
        )
      : // Layouts that differ only in dp share a colour, and so an entry.
        groups(held, ([, layout]) => layoutFill(palette, layout)).map(
          ([colour, alike]): KeyEntry => ({
            label: alike.map(([label]) => label).join(' or '),
            colour,
          }),
        );
  entries.push({ label: 'switch or stall', colour: palette.muted });
  if (spans.some((span) => span.lost_work_s > 0))
    entries.push({ label: 'redoing lost work', colour: palette.alarm });
  if (spans.some((span) => span.state === 'wait'))
    entries.push({ label: 'waiting for nodes', colour: palette.rule });
  return drawKey(sheet, entries, top);
}
