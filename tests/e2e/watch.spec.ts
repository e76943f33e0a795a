import { expect, test } from '@playwright/test';
import { samplePath } from '../web/support/imports.ts';
import { door, enter, openExplorer, reportOf } from './support/page.ts';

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
  // A plan from the first step would give other flags.
  await expect(page.locator('ss-question').getByRole('heading', { level: 2 })).toHaveText([
    'Can I trust it?',
  ]);

  await view.getByRole('button', { name: 'Plan a new run' }).click();
  await expect(door(page, 'Plan a run')).toHaveAttribute('aria-current', 'page');
  await expect(page.locator('ss-verdict-view')).toContainText('calibrated to your runs');
  await enter(page, 'Check a running job');
  await view.getByRole('button', { name: 'Close the log' }).click();
  await expect(view).toContainText('up to 32 MiB');
  await expect(door(page, 'Check a running job')).toBeFocused();
  await page.goBack();
  await expect(view).toContainText('The job runs dp 8');
});

test('a log of bare times gives no advice until its job is described', async ({ page }) => {
  await openExplorer(
    page,
    { version: 1, phases: [{ seq: 4096, tokens: 1e11 }] },
    { task: 'watch' },
  );
  const view = page.locator('ss-watch-view');
  const files = page.locator('ss-import-view #files');
  await files.setInputFiles('tests/data/logs/wandb.csv');
  await expect(view).toContainText('Describe the job');
  await page.getByRole('button', { name: 'Undo the import' }).click();
  await expect(view).toContainText('up to 32 MiB');

  await files.setInputFiles('tests/data/logs/wandb.csv');
  await expect(view).toContainText('Describe the job');
  await expect(view.locator('pre')).toHaveCount(0);
  expect((await reportOf(page)).scenario.calibration).toBeUndefined();
  await view.getByRole('textbox', { name: 'Length' }).fill('8k');
  await view.getByRole('textbox', { name: 'Your layout' }).pressSequentially('dp=8,tp=8');
  await expect(view.getByRole('status').first()).toContainText('Switch to');
  await expect(view.locator('pre').first()).toContainText('--tensor-model-parallel-size');

  // A script's layout is written out in full, and must read back once it is edited.
  await files.setInputFiles(samplePath('pretrain.sh'));
  const layout = view.getByRole('textbox', { name: 'Your layout' });
  await expect(layout).toHaveValue(/pp=4/);
  await layout.fill((await layout.inputValue()).replace('micro_batch=1', 'micro_batch=2'));
  expect((await reportOf(page)).plan.yours.as_it_stands.layout.micro_batch).toBe(2);
});
