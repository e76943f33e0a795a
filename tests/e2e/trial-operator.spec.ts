import { expect, test } from '@playwright/test';
import { samplePath } from '../web/support/imports.ts';
import { door, enter, openExplorer, reportOf } from './support/page.ts';

test('on a phone, one whose job is running learns whether to stay, and how to leave', async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await openExplorer(page);
  await enter(page, 'Check a running job');
  // Until the job is known there is nothing to answer or to adjust.
  await expect(page.locator('ss-verdict-view, ss-question')).toHaveCount(0);
  await expect(page.getByRole('slider')).toHaveCount(0);
  const files = page.locator('ss-import-view');
  await expect(files.getByText('choose files')).toBeInViewport();

  await files.getByLabel('choose files').setInputFiles(samplePath('pretrain.sh'));
  const verdict = page.locator('ss-verdict-view');
  await expect(verdict).toContainText(/running job costs a restart of/);
  expect((await reportOf(page)).plan.baseline).toBe('user');
  await expect(page.getByRole('heading', { name: 'How do I launch it?' })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  await page.reload();
  await expect(door(page, 'Check a running job')).toHaveAttribute('aria-current', 'page');
  await expect(verdict).toBeVisible();
});
