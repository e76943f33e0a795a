import { extent, rollups, scaleLog } from 'd3';
import type { MapGrid, MapReport } from '../engine/types/map.ts';
import type { CostModelName } from '../engine/types/scenario.ts';
import type { Chart, ChartOptions, Drawing } from './chart.ts';
import {
  formatCompact,
  formatCount,
  formatInteger,
  formatLength,
  formatNumber,
  formatPercent,
} from './format.ts';
import {
  AXIS_TITLE_HEIGHT,
  BOTTOM_AXIS_HEIGHT,
  drawBottomAxis,
  drawLeftAxis,
  frameBox,
  leftMargin,
  type Tick,
} from './kit/axes.ts';
import { centre, clamp, grow, runsOf } from './kit/geometry.ts';
import { drawKey, drawRampKey, emptyDrawing, type KeyEntry } from './kit/labels.ts';
import { teachingCaveat } from './kit/phases.ts';
import { Sheet } from './kit/sheet.ts';
import { cellBox, type Grid, gridTargets } from './kit/targets.ts';
import { layoutKey } from './layout-key.ts';
import { drawBorders, labelRegions } from './map-regions.ts';
import type { Table } from './table.ts';
import { layoutFill, type Palette, rampColour } from './theme.ts';

export interface MapPicture {
  grid: MapGrid;
  map: MapReport;
  costModel: CostModelName;
}

/** What the cells' colours stand for. */
interface Colouring {
  title: string;
  fill(cell: number): string;
  key?: KeyEntry[];
  /** An amount has a ramp for a key. */
  ramp?: { title: string; ends: [string, string] };
}

const SHADES = 24;

function shade(palette: Palette, share: number): string {
  return rampColour(palette, Math.round(share * SHADES) / SHADES);
}

function valueFormat({ axis }: MapGrid): (value: number) => string {
  if (axis !== 'batch_tokens') return formatNumber;
  return (tokens) => (tokens % 2 ** 18 === 0 ? formatLength(tokens) : formatCompact(tokens));
}

/** The powers of two among the values, where there are enough of them to read the axis by. */
function ticksOf(
  values: number[],
  from: number,
  to: number,
  format: (value: number) => string,
): Tick[] {
  const all = values.map((value, index) => ({
    at: from + ((index + 0.5) * (to - from)) / values.length,
    label: format(value),
  }));
  const round = all.filter((_, index) => Number.isInteger(Math.log2(values[index])));
  return round.length >= 4 ? round : all;
}

function drawPath(sheet: Sheet, cells: Grid, { path }: MapGrid): void {
  const { ink, paper } = sheet.palette;
  const visited = runsOf(path, (a, b) => a.row === b.row && a.column === b.column);
  const points = visited.map(([{ row, column }]) =>
    centre(cellBox(cells, row * cells.columns + column)),
  );
  sheet.line(points, { stroke: paper, strokeWidth: 4, strokeOpacity: 0.7 });
  sheet.line(points, { stroke: ink, strokeWidth: 1.5 });
  sheet.dots(points, { r: 3.5, fill: ink, stroke: paper, strokeWidth: 1.25 });
}

function describeCell({ grid, map }: MapPicture, cell: number): string[] {
  const [seq, value] = [
    grid.seqs[cell % grid.seqs.length],
    grid.values[Math.floor(cell / grid.seqs.length)],
  ];
  const name = `${formatLength(seq)} tokens; ${grid.axis_label}: ${valueFormat(grid)(value)}`;
  const best = map.regions[map.region[cell]];
  if (!best) return [name, 'nothing fits'];
  const rate = `${formatCompact(map.tokens_per_s[cell])} tokens/s, ${formatCompact(map.tokens_per_s_per_gpu[cell])} a GPU`;
  const loss = map.pinned_loss?.[cell];
  if (loss === undefined) return [name, best.label, rate];
  return [
    name,
    best.label,
    rate,
    `the held layout ${loss < 1 ? `loses ${formatPercent(loss)}` : 'does not run'}`,
  ];
}

function summarise({ grid, map }: MapPicture): string {
  const shares = rollups(
    map.region,
    (cells) => cells.length / map.region.length,
    (region) => map.regions[region]?.label ?? 'nothing fits',
  );
  const largest = shares
    .sort((a, b) => b[1] - a[1])
    .slice(0, 5)
    .map(([label, share]) => `${label} (${formatPercent(share, 0)})`);
  return `A full search in each of ${formatCount(map.region.length, 'cell')}, over sequence length and ${grid.axis_label}. The largest regions: ${largest.join(', ')}.`;
}

function tabulate({ grid, map }: MapPicture): Table {
  const { seqs, values } = grid;
  return {
    columns: [
      { label: 'Sequence length (tokens)', format: formatInteger },
      { label: grid.axis_label, format: formatNumber },
      { label: 'Best layout' },
      { label: 'Tokens/s', format: formatInteger },
      ...(map.pinned_loss ? [{ label: 'Lost by the held layout', format: formatPercent }] : []),
    ],
    rows: map.region.map((region, cell) => [
      seqs[cell % seqs.length],
      values[Math.floor(cell / seqs.length)],
      map.regions[region]?.label ?? 'nothing fits',
      map.tokens_per_s[cell],
      ...(map.pinned_loss?.slice(cell, cell + 1) ?? []),
    ]),
  };
}

function drawMap(
  picture: MapPicture,
  options: ChartOptions,
  colouringOf: (palette: Palette) => Colouring,
): Drawing {
  const { grid, map } = picture;
  const sheet = new Sheet(options);
  const { palette } = sheet;
  const { title, fill, key = [], ramp } = colouringOf(palette);
  if (map.region.every((region) => region < 0))
    return emptyDrawing(title, 'No layout fits anywhere on this map.', options);
  const [top, bottom] = [
    AXIS_TITLE_HEIGHT,
    AXIS_TITLE_HEIGHT + Math.round(clamp(options.width * 0.56, 320, 512)),
  ];
  const ticks = ticksOf(grid.values, bottom, top, valueFormat(grid));
  const frame = { left: leftMargin(ticks), right: options.width - 1, top, bottom };
  const cells = {
    ...frameBox(frame),
    columns: grid.seqs.length,
    rows: grid.values.length,
    rising: true,
  };
  drawLeftAxis(sheet, frame, ticks, grid.axis_label);

  const filled = map.region.map((region, cell) => ({
    ...cellBox(cells, cell),
    fill: region < 0 ? palette.wash : fill(cell),
  }));
  const strips = runsOf(filled, (a, b) => a.y === b.y && a.fill === b.fill);
  // Strips overlap a little, or the paper would show through their seams.
  sheet.cells(
    strips.map(([first, ...rest]) => ({
      ...first,
      ...grow({ ...first, width: (1 + rest.length) * first.width }, 0.3),
    })),
  );
  drawBorders(sheet, cells, map);
  drawBottomAxis(
    sheet,
    frame,
    ticksOf(grid.seqs, frame.left, frame.right, formatLength),
    'Sequence length (tokens)',
  );
  drawPath(sheet, cells, grid);
  if (options.selection !== undefined)
    sheet.boxes([cellBox(cells, options.selection)], { stroke: palette.ink, strokeWidth: 2 });
  labelRegions(sheet, cells, map);

  const path = { label: 'your phases', colour: palette.ink, dot: { r: 3.5, fill: palette.ink } };
  const keyed = drawKey(sheet, [path, ...key], bottom + BOTTOM_AXIS_HEIGHT);
  return {
    svg: sheet.render(ramp ? drawRampKey(sheet, ramp.title, ramp.ends, keyed) : keyed),
    title,
    summary: summarise(picture),
    caveat: teachingCaveat(picture.costModel),
    table: () => tabulate(picture),
    targets: gridTargets(cells, (cell) => describeCell(picture, cell)),
  };
}

/** In all three maps, the targets are the cells. */
export const mapChart: Chart<MapPicture> = (picture, options) =>
  drawMap(picture, options, (palette) => {
    const { regions, region } = picture.map;
    const fills = regions.map(({ degrees }) => layoutFill(palette, degrees));
    return {
      title: 'The best layout, everywhere',
      fill: (cell) => fills[region[cell]],
      key: layoutKey(
        palette,
        regions.map(({ degrees }) => degrees),
      ),
    };
  });

export const throughputMapChart: Chart<MapPicture> = (picture, options) =>
  drawMap(picture, options, (palette) => {
    const rates = picture.map.tokens_per_s_per_gpu;
    const [least = 1, most = 1] = extent(rates.filter((rate) => rate > 0));
    const share = scaleLog([least, most], [0, 1]);
    return {
      title: 'The best throughput, everywhere',
      fill: (cell) => shade(palette, share(rates[cell])),
      ramp: {
        title: 'Tokens/s for each GPU, log scale',
        ends: [formatCompact(least), formatCompact(most)],
      },
    };
  });

export const lossMapChart: Chart<MapPicture> = (picture, options) =>
  drawMap(picture, options, (palette) => {
    const losses = picture.map.pinned_loss ?? [];
    const most = Math.max(0.1, ...losses.filter((loss) => loss < 1));
    return {
      title: 'The loss from holding one layout',
      key: [{ label: 'it does not run', colour: palette.rule }],
      fill: (cell) => (losses[cell] < 1 ? shade(palette, losses[cell] / most) : palette.rule),
      ramp: {
        title: 'Throughput lost against the best layout',
        ends: ['0%', formatPercent(most, 0)],
      },
    };
  });
