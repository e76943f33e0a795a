import { expect, test } from '@playwright/test';
import { parseHTML } from 'linkedom';
import { cases } from '../web/charts/cases.ts';
import { labelFaults } from './support/labels.ts';

const { document } = parseHTML('<html></html>');

// A figure's width on pages 375, 768 and 1,440 px wide, alone or as one of a pair.
for (const width of [311, 340, 540, 720, 1200]) {
  test(`no label of any chart state is clipped or overlaps another at ${width} px`, async ({
    page,
  }) => {
    const figures = cases.map(({ name, state, chart, report }) => {
      const { svg } = chart(report, { width, theme: 'light', document, selection: 0 });
      return `<div aria-label="${name}, ${state}">${svg.outerHTML}</div>`;
    });
    await page.setContent(figures.join(''));
    await expect(page.locator('svg')).toHaveCount(cases.length);
    expect(await labelFaults(page.locator('svg'))).toEqual([]);
  });
}

test('the check sees both kinds of fault', async ({ page }) => {
  await page.setContent(
    '<svg aria-label="bad" width="60"><text y="20">one</text><text y="24">two</text><text x="50" y="60">three</text></svg>',
  );
  expect(await labelFaults(page.locator('svg'))).toEqual([
    'bad: "two" lies on "one"',
    'bad: "three" is clipped',
  ]);
});
