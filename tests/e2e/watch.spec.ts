import { expect, test } from '@playwright/test';
import { openExplorer, reportOf } from './support/page.ts';

test('a log gives the job, a chart and advice, and its link holds them', async ({ page }) => {
  await openExplorer(page, { version: 1, phases: [{ seq: 4096, tokens: 1e9 }] }, { task: 'watch' });
  const view = page.locator('ss-watch-view');
  await expect(view).toContainText('up to 32 MiB');
  const files = page.locator('ss-import-view #files');
  const buffer = Buffer.alloc(32 * 2 ** 20 + 1);
  await files.setInputFiles({ name: 'big.log', mimeType: 'text/plain', buffer });
  await expect(page.locator('ss-import-view #problem')).toContainText('shardshift watch');

  await files.setInputFiles('tests/data/logs/megatron.log');
  await expect(view).toContainText('a restart of 5 min, as measured in your job');
  expect((await reportOf(page)).scenario.baseline).toMatchObject({ tp: 8 });
  await page.reload();
  await expect(view).toContainText('A lasting slowdown: since step 27');
  await expect(view.locator('svg').getByText('restart, 5 min')).toBeVisible();
  await expect(view.locator('pre').first()).toContainText('--tensor-model-parallel-size');
});
