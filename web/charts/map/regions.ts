import { cross, greatest, groups, mean, range } from 'd3-array';
import type { Box, Point } from '../chart.ts';
import { centre, contains, grow, type Segment } from '../kit/geometry.ts';
import type { Sheet, TextStyle } from '../kit/sheet.ts';
import { cellBox, type Grid } from '../kit/targets.ts';
import { lineHeight, SMALL, widest } from '../kit/text.ts';

/** Each cell's region, by the words that label it. A cell with none has the empty text. */
type Regions = readonly string[];

/** Divisibility makes many specks, and their labels would bury the large regions'. */
const MIN_LABELLED_SHARE = 1 / 128;
const MIN_RELABELLED_SHARE = 1 / 64;
const MAX_SPECK_CELLS = 5;
const SPECK_REACH = 2;

/** The sides of cells whose neighbour differs. */
function borders(grid: Grid, region: Regions): Segment[] {
  return region.flatMap((own, index) => {
    const { x, y, width, height } = cellBox(grid, index);
    const corner = { x: x + width, y };
    const sides: Segment[] = [];
    if ((index + 1) % grid.columns !== 0 && region[index + 1] !== own)
      sides.push([corner, { x: corner.x, y: y + height }]);
    if ((region[index + grid.columns] ?? own) !== own) sides.push([{ x, y }, corner]);
    return sides;
  });
}

export function drawBorders(sheet: Sheet, grid: Grid, region: Regions): void {
  const stroke = sheet.palette.paper;
  sheet.rules(borders(grid, region), { stroke, strokeOpacity: 0.8, strokeWidth: 0.75 });
}

/** Borders are ragged, so a label may stray a little way over one. */
function liesIn(box: Box, grid: Grid, patch: ReadonlySet<number>): boolean {
  if (!contains(grid, box)) return false;
  const column = (x: number): number => ((x - grid.x) / grid.width) * grid.columns;
  const row = (y: number): number => (1 - (y - grid.y) / grid.height) * grid.rows;
  const core = grow(box, -4, -3);
  for (let at = Math.floor(row(core.y + core.height)); at < row(core.y); at += 1) {
    for (
      let across = Math.floor(column(core.x));
      across < column(core.x + core.width);
      across += 1
    ) {
      if (!patch.has(at * grid.columns + across)) return false;
    }
  }
  return true;
}

/** Each region's connected patches of cells, largest first. */
function patchesOf(region: Regions, columns: number): Set<number>[] {
  const seen = new Set<number>();
  const patches = region.flatMap((own, first) => {
    if (!own || seen.has(first)) return [];
    const patch = new Set([first]);
    for (const cell of patch) {
      seen.add(cell);
      const sideways = [cell - 1, cell + 1].filter(
        (next) => Math.floor(next / columns) === Math.floor(cell / columns),
      );
      for (const next of [...sideways, cell - columns, cell + columns]) {
        if (region[next] === own) patch.add(next);
      }
    }
    return [patch];
  });
  return patches.sort((a, b) => b.size - a.size);
}

/**
 * For each cell, the one whose region it is drawn in: itself, or for a speck a cell of the commonest
 * larger region around it. A cell with no region takes no part.
 */
export function hostCells(region: Regions, columns: number): number[] {
  const specks = new Set(
    patchesOf(region, columns).flatMap((patch) =>
      patch.size <= MAX_SPECK_CELLS ? [...patch] : [],
    ),
  );
  const steps = range(-SPECK_REACH, SPECK_REACH + 1);
  return region.map((_, cell) => {
    if (!specks.has(cell)) return cell;
    const around = cross(steps, steps)
      .filter(([, across]) => (cell % columns) + across >= 0 && (cell % columns) + across < columns)
      .map(([down, across]) => cell + down * columns + across)
      .filter((other) => region[other] && !specks.has(other));
    const [, commonest = [cell]] =
      greatest(
        groups(around, (other) => region[other]),
        ([, cells]) => cells.length,
      ) ?? [];
    return commonest[0];
  });
}

/** A name on one line, then on two, then with a line to each part. */
export function stackings(label: string): string[][] {
  const parts = label.split(' · ');
  const half = Math.ceil(parts.length / 2);
  const two = [parts.slice(0, half), parts.slice(half)].map((line) => line.join(' · '));
  return [[label], ...(parts.length > 2 ? [two] : []), ...(parts.length > 1 ? [parts] : [])];
}

/** Names each region near its middle, and again in any other large patch of it. */
export function labelRegions(sheet: Sheet, grid: Grid, region: Regions, style: TextStyle): void {
  const named = new Set<string>();
  for (const patch of patchesOf(region, grid.columns)) {
    const cells = [...patch];
    const own = region[cells[0]];
    const least = named.has(own) ? MIN_RELABELLED_SHARE : MIN_LABELLED_SHARE;
    if (patch.size < region.length * least) continue;
    const points = cells.flatMap((index): Point[] => {
      const box = cellBox(grid, index);
      const middle = centre(box);
      return [middle, { x: box.x, y: middle.y }, { x: middle.x, y: box.y }, box];
    });
    const [x = 0, y = 0] = [mean(points, (point) => point.x), mean(points, (point) => point.y)];
    points.sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
    for (const lines of stackings(own)) {
      const [width, height] = [widest(lines, SMALL) + 4, lines.length * lineHeight(SMALL)];
      const at = points.find((point) => {
        const box = { x: point.x - width / 2, y: point.y - height / 2, width, height };
        return liesIn(box, grid, patch) && sheet.isFree(box);
      });
      if (!at) continue;
      named.add(own);
      lines.forEach((line, index) => {
        const row = at.y + (index - (lines.length - 1) / 2) * lineHeight(SMALL);
        sheet.text(line, { x: at.x, y: row, anchor: 'middle' }, { ...SMALL, ...style });
      });
      break;
    }
  }
}
