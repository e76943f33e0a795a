import type { Box } from '../chart.ts';
import { formatSignedPercent } from '../format.ts';
import { type Axis, BOTTOM_AXIS_HEIGHT, drawBottomAxis, linearAxis } from './axes.ts';
import { vertical } from './geometry.ts';
import type { Sheet } from './sheet.ts';
import { SMALL, shorten, textWidth } from './text.ts';

export interface NamedRow {
  name: string;
  /** Its headline figure, set at the right. */
  figure: string;
}

const NAME_HEIGHT = 20;

/**
 * Rows over one axis of relative change, each under a line with its name, which leaves the whole
 * width to the marks even on a phone. It gives each row's band and the y below the axis.
 */
export function drawChangeRows(
  sheet: Sheet,
  rows: readonly NamedRow[],
  axis: { title: string; reach: number; bandHeight: number },
): { x: Axis; bands: Box[]; bottom: number } {
  const { muted, wash } = sheet.palette;
  const { width } = sheet;
  const x = linearAxis([-axis.reach, axis.reach], [8, width - 8], (value) =>
    formatSignedPercent(value),
  );
  const pitch = NAME_HEIGHT + axis.bandHeight + 3;
  const bands = rows.map(({ name, figure }, row) => {
    const y = row * pitch + NAME_HEIGHT / 2;
    sheet.text(shorten(name, width - textWidth(figure, SMALL) - 12), { x: 0, y });
    sheet.text(figure, { x: width, y, anchor: 'end' }, { ...SMALL, fill: muted });
    return { x: 0, y: row * pitch + NAME_HEIGHT, width, height: axis.bandHeight };
  });
  sheet.boxes(bands, { fill: wash });
  sheet.rules(
    bands.map((band) => vertical(x.at(0), band.y, band.y + band.height)),
    { stroke: muted },
  );
  const bottom = rows.length * pitch + 2;
  drawBottomAxis(sheet, { left: 0, right: width, top: 0, bottom }, x.ticks, axis.title);
  return { x, bands, bottom: bottom + BOTTOM_AXIS_HEIGHT };
}
