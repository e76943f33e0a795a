import { groups, mean, range } from 'd3';
import type { MapReport } from '../engine/types/map.ts';
import type { Box, Point } from './chart.ts';
import { centre, contains, type Segment } from './kit/geometry.ts';
import type { Sheet } from './kit/sheet.ts';
import { cellBox, type Grid } from './kit/targets.ts';
import { lineHeight, SMALL, widest } from './kit/text.ts';

/** The sides of cells whose neighbour differs. */
function borders(grid: Grid, region: readonly unknown[]): Segment[] {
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

/** Divisibility makes many small regions, so only a change in which axes are used is drawn dark. */
export function drawBorders(sheet: Sheet, grid: Grid, { region, regions }: MapReport): void {
  const { ink, paper } = sheet.palette;
  const kinds = regions.map(({ degrees: { tp, cp = 1, pp, ep = 1 } }) =>
    [tp, cp, pp, ep].map((degree) => degree > 1).join(),
  );
  sheet.rules(borders(grid, region), { stroke: paper, strokeOpacity: 0.6, strokeWidth: 0.75 });
  sheet.rules(
    borders(
      grid,
      region.map((own) => kinds[own]),
    ),
    { stroke: ink, strokeOpacity: 0.45, strokeWidth: 0.75 },
  );
}

function liesIn(box: Box, grid: Grid, region: readonly number[], own: number): boolean {
  if (!contains(grid, box)) return false;
  const column = (x: number): number => ((x - grid.x) / grid.width) * grid.columns;
  const row = (y: number): number => (1 - (y - grid.y) / grid.height) * grid.rows;
  const columns = range(Math.floor(column(box.x)), column(box.x + box.width));
  return range(Math.floor(row(box.y + box.height)), row(box.y)).every((at) =>
    columns.every((across) => region[at * grid.columns + across] === own),
  );
}

/** A name on one line, then on two, then with a line to each part. */
function stackings(label: string): string[][] {
  const parts = label.split(' · ');
  const half = Math.ceil(parts.length / 2);
  const two = [parts.slice(0, half), parts.slice(half)].map((line) => line.join(' · '));
  return [[label], ...(parts.length > 2 ? [two] : []), ...(parts.length > 1 ? [parts] : [])];
}

/** Names each region near its middle, where the name lies wholly inside it. */
export function labelRegions(sheet: Sheet, grid: Grid, { region, regions }: MapReport): void {
  for (const [own, cells] of groups(range(region.length), (index) => region[index])) {
    const points = cells.flatMap((index): Point[] => {
      const box = cellBox(grid, index);
      const middle = centre(box);
      return [middle, { x: box.x, y: middle.y }, { x: middle.x, y: box.y }, box];
    });
    const [x = 0, y = 0] = [mean(points, (point) => point.x), mean(points, (point) => point.y)];
    points.sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
    for (const lines of stackings(regions[own]?.label ?? 'nothing fits')) {
      const [width, height] = [widest(lines, SMALL) + 4, lines.length * lineHeight(SMALL)];
      const at = points.find((point) => {
        const box = { x: point.x - width / 2, y: point.y - height / 2, width, height };
        return liesIn(box, grid, region, own) && sheet.isFree(box);
      });
      if (!at) continue;
      lines.forEach((line, index) => {
        const row = at.y + (index - (lines.length - 1) / 2) * lineHeight(SMALL);
        sheet.text(line, { x: at.x, y: row, anchor: 'middle' }, SMALL);
      });
      break;
    }
  }
}
