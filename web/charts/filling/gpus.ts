import { range } from 'd3-array';
import type { FilledLayout, MemoryCurve } from '../../engine/types/memory-curve.ts';
import type { Box } from '../chart.ts';
import { formatCount, formatInteger } from '../format.ts';
import { grow, runsOf } from '../kit/geometry.ts';
import type { Sheet } from '../kit/sheet.ts';
import { cellBox } from '../kit/targets.ts';
import { SMALL } from '../kit/text.ts';
import { tint } from '../theme.ts';
import { levelOf, MEMORY_PARTS } from './parts.ts';

const MAX_GPUS = 64;
const COLUMNS = 16;
const HEADING_HEIGHT = 18;

function heading({ gpus }: MemoryCurve, held: FilledLayout | null): string {
  const shown =
    gpus > MAX_GPUS ? `${MAX_GPUS} of ${formatInteger(gpus)} GPUs` : formatCount(gpus, 'GPU');
  if (!held) return `${shown}: no layout fits`;
  return held.gpus_per_replica === 1
    ? `${shown}, each with a copy of the model`
    : `${shown}, in teams of ${formatInteger(held.gpus_per_replica)} that share a copy`;
}

/** A box around each team's cells, or one to a row where a team does not fill its rows. */
function teamBoxes(cells: Box[], teamSize: number): Box[] {
  const team = (gpu: number): number => Math.floor(gpu / teamSize);
  const fillsRows = teamSize % COLUMNS === 0;
  return runsOf(
    range(cells.length),
    (a, b) => team(a) === team(b) && (fillsRows || cells[a].y === cells[b].y),
  ).map((gpus) => {
    const [first, last] = [cells[gpus[0]], cells[gpus[gpus.length - 1]]];
    const right = Math.max(...gpus.map((gpu) => cells[gpu].x)) + first.width;
    return { ...first, width: right - first.x, height: last.y + last.height - first.y };
  });
}

/** The cluster's first GPUs, each as a vessel that is as full as the fullest. */
export function drawGpus(
  sheet: Sheet,
  area: Box,
  curve: MemoryCurve,
  held: FilledLayout | null,
): void {
  const { palette } = sheet;
  sheet.text(heading(curve, held), { x: area.x, y: area.y + 7 }, { ...SMALL, fill: palette.muted });
  const count = Math.min(curve.gpus, MAX_GPUS);
  const rows = Math.ceil(count / COLUMNS);
  const height = Math.min(area.height - HEADING_HEIGHT, rows * 90);
  const grid = { ...area, y: area.y + HEADING_HEIGHT, height, columns: COLUMNS, rows };
  const cells = range(count).map((gpu) => cellBox(grid, gpu));
  const vessels = cells.map((cell) => grow(cell, -4.5));
  if (!held) {
    sheet.boxes(vessels, { fill: tint(palette, palette.alarm, 0.35) });
    return;
  }
  const used = Math.min(count, held.layout.dp * held.gpus_per_replica);
  sheet.boxes(
    teamBoxes(cells.slice(0, used), held.gpus_per_replica).map((box) => grow(box, -2)),
    { fill: tint(palette, palette.muted, 0.2), r: 3 },
  );
  sheet.boxes(vessels, { fill: palette.paper });
  sheet.cells(
    vessels.slice(0, used).flatMap((vessel) =>
      MEMORY_PARTS.map((part, index) => {
        const pixels = (gib: number): number => (vessel.height * gib) / curve.capacity_gib;
        return {
          ...vessel,
          y: vessel.y + vessel.height - pixels(levelOf(held, index + 1)),
          height: pixels(part.gib(held)),
          fill: part.colour(palette),
        };
      }),
    ),
  );
  sheet.boxes(vessels.slice(used), { stroke: palette.rule, strokeDasharray: '2 2' });
}
