import { expect, test } from '@playwright/test';
import { openExplorer, reportOf, teaching } from './support/page.ts';

test('a reader hides a fault, sees the controller find it, and can share and undo that', async ({
  page,
}) => {
  await openExplorer(page, { ...teaching, switch: { seconds: 5 } }, { chart: 'timeline' });
  const view = page.locator('ss-timeline-view');
  const chart = view.locator('svg').first();
  await expect(chart).toContainText('hysteresis');

  await view.getByLabel('Hidden fault', { exact: true }).selectOption('in_node');
  await expect(chart).toContainText('finds NVLink');
  await expect(chart).toContainText('open loop');
  await expect(chart).not.toContainText('hysteresis');
  expect((await reportOf(page)).scenario.controller.fault).toEqual({ kind: 'in_node', factor: 16 });

  await page.reload();
  await expect(chart).toContainText('finds NVLink');
  await expect(view.getByLabel('Hidden fault', { exact: true })).toHaveValue('in_node');
  await page.goBack();
  await expect(chart).toContainText('hysteresis');
  await expect(view.getByLabel('Hidden fault', { exact: true })).toHaveValue('none');
});
