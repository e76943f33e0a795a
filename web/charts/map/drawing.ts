import type { MapGrid } from '../../engine/types/map.ts';
import type { ChartOptions, Drawing } from '../chart.ts';
import {
  AXIS_TITLE_HEIGHT,
  BOTTOM_AXIS_HEIGHT,
  drawBottomAxis,
  drawLeftAxis,
  leftMargin,
} from '../kit/axes.ts';
import { around, centre, clamp, grow } from '../kit/geometry.ts';
import { drawKey, drawRampKey, emptyDrawing, type KeyEntry } from '../kit/labels.ts';
import { teachingCaveat } from '../kit/phases.ts';
import { Sheet } from '../kit/sheet.ts';
import { cellBox, type Grid, gridTargets } from '../kit/targets.ts';
import { SMALL } from '../kit/text.ts';
import { cellsIn, drawCells, SEQ_TITLE, seqTicks, valueTicks } from './cells.ts';
import { drawPath } from './path.ts';
import { cellOfPhase, type Found, foundAt, type MapPicture, merged } from './picture.ts';
import { drawBorders, hostCells, labelRegions } from './regions.ts';
import {
  coarseNote,
  describeCell,
  extentOfSearch,
  NOTHING_FITS,
  phasesSummary,
  tabulate,
  type Wording,
  worded,
} from './words.ts';

/** What a map shows of each search. */
export interface Colouring {
  title: string;
  fill(found: Found): string;
  /** The words for a phase. */
  wording: Wording;
  /** Cells with the same words are one region, with a border and a label. */
  region: Wording;
  /** Cells are drawn by their regions of ties. What is said of a cell is still of its best layout. */
  mergesTies?: boolean;
  /** Some fills are too strong to carry bare text. */
  halo?: boolean;
  keyTitle: string;
  key: KeyEntry[];
  /** The ends of the ramp, where the fill is an amount. */
  ramp?: [string, string];
  /** How to read the colours and the borders. */
  note: string;
  findings: string;
}

export function emptyMap(title: string, picture: MapPicture, options: ChartOptions): Drawing {
  const coarse = coarseNote(picture);
  const reason = coarse
    ? `No layout fits so far. ${coarse}`
    : 'No layout fits anywhere on this map.';
  return emptyDrawing(title, reason, options);
}

/** Wider than a numbered dot, which would hide a small cell's outline. */
const AROUND_A_DOT_PIXELS = 20;

function markOpenCell(sheet: Sheet, cells: Grid, grid: MapGrid, cell: number): KeyEntry {
  const { ink, paper } = sheet.palette;
  const own = cellBox(cells, cell);
  const dotted = grid.path.some((_, phase) => cellOfPhase(grid, phase) === cell);
  const short = (side: number): number => Math.max(0, AROUND_A_DOT_PIXELS - side) / 2;
  const box = dotted ? grow(own, short(own.width), short(own.height)) : own;
  sheet.boxes([box], { stroke: paper, strokeWidth: 5.5 });
  sheet.boxes([box], { stroke: ink, strokeWidth: 2.5 });
  sheet.reserve(grow(box, 4));
  const dot = { symbol: 'square', r: 5, fill: 'none', stroke: ink, strokeWidth: 2 } as const;
  return { label: 'the open cell', colour: ink, dot };
}

/** The regions of ties, with each speck that is left taken into the region around it. */
export function withoutSpecks(picture: MapPicture): MapPicture & { specks: number[] } {
  const { map } = merged(picture);
  if (!picture.ties) return { ...picture, specks: [] };
  const names = map.region.map((region) => map.regions[region]?.label ?? '');
  const region = hostCells(names, picture.grid.seqs.length).map((host) => map.region[host]);
  const specks = [...region.keys()].filter((cell) => region[cell] !== map.region[cell]);
  return { ...picture, map: { ...map, region }, specks };
}

/** They are drawn under the labels, and keep none off. */
function markSpecks(sheet: Sheet, cells: Grid, specks: number[]): KeyEntry[] {
  const dot = { r: 1.3, fill: sheet.palette.ink, fillOpacity: 0.4 };
  sheet.boxes(
    specks.map((cell) => around(centre(cellBox(cells, cell)), dot.r)),
    dot,
  );
  return specks.length > 0
    ? [{ label: 'a cell with a layout of its own', colour: dot.fill, dot }]
    : [];
}

function bareKey({ palette: { paper, rule } }: Sheet): KeyEntry {
  const dot = { symbol: 'square', r: 5, fill: paper, stroke: rule, strokeWidth: 1 } as const;
  return { label: NOTHING_FITS, colour: paper, dot };
}

function drawColourKey(sheet: Sheet, { keyTitle, key, ramp }: Colouring, top: number): number {
  if (ramp) return drawKey(sheet, key, drawRampKey(sheet, keyTitle, ramp, top));
  sheet.text(keyTitle, { x: 0, y: top + 10 }, SMALL);
  return drawKey(sheet, key, top + 19);
}

/** The targets are the cells, and the selection is the open one. */
export function drawMap(picture: MapPicture, options: ChartOptions, colouring: Colouring): Drawing {
  const { grid } = picture;
  const { map, specks } = colouring.mergesTies
    ? withoutSpecks(picture)
    : { ...picture, specks: [] };
  const { title, wording, halo = false } = colouring;
  if (map.region.every((region) => region < 0)) return emptyMap(title, picture, options);
  const sheet = new Sheet(options);
  const top = AXIS_TITLE_HEIGHT;
  const bottom = top + Math.round(clamp(options.width * 0.56, 320, 512));
  const ticks = valueTicks(grid, [bottom, top]);
  const frame = { left: leftMargin(ticks), right: options.width - 1, top, bottom };
  const cells = cellsIn(frame, grid);
  const regions = map.region.map((_, cell) => worded(foundAt(map, cell), colouring.region));

  drawLeftAxis(sheet, frame, ticks, grid.axis_label);
  drawCells(sheet, cells, map, colouring.fill);
  drawBorders(sheet, cells, regions);
  const dotted = markSpecks(sheet, cells, specks);
  drawBottomAxis(sheet, frame, seqTicks(grid, [frame.left, frame.right]), SEQ_TITLE);
  const { selection } = options;
  const open = selection === undefined ? [] : [markOpenCell(sheet, cells, grid, selection)];
  const path = drawPath(sheet, cells, picture, wording);
  labelRegions(sheet, cells, regions, { halo });

  // Phases are easier to compare in a column.
  const rows = path.length > 1 ? [...path.map((phase) => [phase]), open] : [[...path, ...open]];
  const marksKeyed = rows.reduce((y, row) => drawKey(sheet, row, y), bottom + BOTTOM_AXIS_HEIGHT);
  const key = [
    ...colouring.key,
    ...(regions.includes(NOTHING_FITS) ? [bareKey(sheet)] : []),
    ...dotted,
  ];
  return {
    svg: sheet.render(drawColourKey(sheet, { ...colouring, key }, marksKeyed)),
    title,
    summary: [extentOfSearch(picture), colouring.findings, phasesSummary(picture, wording)]
      .join(' ')
      .trim(),
    note: `${coarseNote(picture) ?? 'Each cell is a full search.'} ${colouring.note}`,
    caveat: teachingCaveat(picture.costModel),
    table: () => tabulate(picture),
    targets: gridTargets(cells, (cell) => describeCell(picture, cell, wording)),
  };
}
