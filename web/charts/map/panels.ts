import { extent } from 'd3-array';
import type { MapRegion } from '../../engine/types/map.ts';
import type { Chart } from '../chart.ts';
import { formatInteger } from '../format.ts';
import {
  AXIS_TITLE_HEIGHT,
  drawAxisTitle,
  drawLeftAxis,
  drawRow,
  type Frame,
  leftMargin,
} from '../kit/axes.ts';
import { clamp } from '../kit/geometry.ts';
import type { KeyEntry } from '../kit/labels.ts';
import { teachingCaveat } from '../kit/phases.ts';
import { Sheet } from '../kit/sheet.ts';
import { SMALL } from '../kit/text.ts';
import { AXIS_LABELS } from '../theme.ts';
import { cellsIn, drawCells, SEQ_TITLE, seqTicks, valueTicks } from './cells.ts';
import { DEGREES, type Degree, doublingSteps, measureOf } from './colours.ts';
import { emptyMap } from './drawing.ts';
import { drawPathLine } from './path.ts';
import { bestLayouts, type MapPicture, merged } from './picture.ts';
import { coarseNote, extentOfSearch, extremes, tabulate } from './words.ts';

const TITLE = 'One degree at a time';
const GAP_PIXELS = 16;
const HEADING_PIXELS = 38;
const TICKS_PIXELS = 26;
const MIN_PANEL_PIXELS = 150;

/** The degree's name over its shades, which stand between its least and its most. */
function drawHeading(
  sheet: Sheet,
  frame: Frame,
  layouts: MapRegion[],
  axis: Degree,
  key: KeyEntry[],
): void {
  const { left, right, top } = frame;
  const [least, most] = extent(layouts, (best) => measureOf(best, axis));
  sheet.text(`${axis}: ${AXIS_LABELS[axis]}`, { x: left, y: top - 28 }, { bold: true });
  const y = top - 11;
  const x = left + sheet.text(formatInteger(least), { x: left, y }, SMALL).width + 4;
  const width = Math.min(14, (right - x - 32) / key.length);
  sheet.cells(
    key.map(({ colour }, step) => ({
      x: x + step * width,
      y: y - 5,
      width,
      height: 10,
      fill: colour,
    })),
  );
  if (most !== least) sheet.text(formatInteger(most), { x: x + key.length * width + 4, y }, SMALL);
}

function drawPanel(
  sheet: Sheet,
  frame: Frame,
  { grid, map }: MapPicture,
  layouts: MapRegion[],
  axis: Degree,
): void {
  const { fill, key } = doublingSteps(sheet.palette, layouts, axis);
  const cells = cellsIn(frame, grid);
  drawHeading(sheet, frame, layouts, axis, key);
  drawCells(sheet, cells, map, ({ best }) => fill(best));
  drawPathLine(sheet, cells, grid, 2);
  // A label at the very edge would run into the next panel's.
  const ticks = seqTicks(grid, [frame.left, frame.right]).filter(
    ({ at }) => at > frame.left + 8 && at < frame.right - 8,
  );
  drawRow(sheet, ticks, frame.bottom + 10, sheet.palette.muted);
}

/** A small map for each degree in use. Whole layouts change from cell to cell; a degree has a trend. */
export const degreePanelsChart: Chart<MapPicture> = (picture, options) => {
  const { grid } = picture;
  const layouts = bestLayouts(merged(picture));
  if (layouts.length === 0) return emptyMap(TITLE, picture, options);
  const used = DEGREES.filter((axis) => layouts.some((best) => measureOf(best, axis) > 1));
  const axes = used.length > 0 ? used : DEGREES.slice(0, 1);

  const sheet = new Sheet(options);
  const margin = leftMargin(valueTicks(grid, [0, 1]));
  const room = options.width - 1 - margin + GAP_PIXELS;
  const across = room / axes.length >= MIN_PANEL_PIXELS ? axes.length : 2;
  const width = room / across - GAP_PIXELS;
  const height = Math.round(clamp(width * 0.7, 120, 200));
  drawAxisTitle(sheet, grid.axis_label, 8);
  let bottom = 0;
  axes.forEach((axis, index) => {
    const [row, column] = [Math.floor(index / across), index % across];
    const left = margin + column * (width + GAP_PIXELS);
    const top =
      AXIS_TITLE_HEIGHT - 8 + HEADING_PIXELS + row * (HEADING_PIXELS + height + TICKS_PIXELS);
    bottom = top + height;
    const frame = { left, right: left + width, top, bottom };
    if (column === 0) drawLeftAxis(sheet, frame, valueTicks(grid, [bottom, top]), '');
    drawPanel(sheet, frame, merged(picture), layouts, axis);
  });
  const under = { x: (margin + options.width) / 2, y: bottom + 27, anchor: 'middle' } as const;
  sheet.text(SEQ_TITLE, under, { ...SMALL, fill: sheet.palette.muted });

  const spans = axes.map(
    (axis) =>
      `${axis} runs ${extremes(merged(picture), ({ best }) => measureOf(best, axis), formatInteger)}.`,
  );
  return {
    svg: sheet.render(bottom + 36),
    title: TITLE,
    summary: [extentOfSearch(picture), ...spans].join(' '),
    note:
      coarseNote(picture) ??
      'Each shade is a doubling. Neighbouring cells can differ sharply, since a layout has to divide the GPUs and the batch.',
    caveat: teachingCaveat(picture.costModel),
    table: () => tabulate(picture),
  };
};
