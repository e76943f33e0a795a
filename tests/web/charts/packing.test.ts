import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { packingGainChart } from '../../../web/charts/packing/gain.ts';
import { packingChart } from '../../../web/charts/packing/packing.ts';
import { gainCurve, packed } from './packing-reports.ts';

const { document } = parseHTML('<html></html>');
const optionsAt = (width: number) => ({ width, theme: 'light', document }) as const;

function targetsOf(report, width: number) {
  const { targets } = packingChart(report, optionsAt(width));
  return Array.from({ length: targets!.count }, (_, index) => targets!.at(index));
}

test.each([
  [900, 2],
  [343, 1],
])('at %d px the strategies stand in %d columns, on one scale', (width, columns) => {
  const report = packed(8, 3);
  const targets = targetsOf(report, width);
  const headings = targets.filter(({ lines }) => /^[a-z]+: /.test(lines[0]));
  expect(new Set(headings.map(({ x }) => x)).size).toBe(columns);
  const blocks: any[] = Object.values(report.picture.steps).flatMap((step: any) => step.blocks);
  const boxes = targets.filter((target) => !headings.includes(target));
  const pitch = boxes[0].height / blocks[0].rows;
  for (const [index, { start_s, end_s, rows }] of blocks.entries()) {
    expect(boxes[index].width).toBeCloseTo(((end_s - start_s) / 10) * headings[0].width);
    expect(boxes[index].height).toBeCloseTo(rows * pitch);
  }
});

test('thousands of documents can each be pointed at, and add few elements', () => {
  const { svg, targets } = packingChart(packed(64, 40), optionsAt(900));
  expect(targets!.count).toBeGreaterThan(4000);
  expect(svg.querySelectorAll('*').length).toBeLessThan(300);
});

test('the gain says where there is none', () => {
  const { summary } = packingGainChart(gainCurve([1, 1.01, 1.2, 1.4, 1.1, 0.96]), optionsAt(600));
  expect(summary).toContain('gains most at σ 1.5: 1.40×');
  expect(summary).toContain('gains nothing over balanced from σ 0 to 0.5, and at σ 2.5');
});
