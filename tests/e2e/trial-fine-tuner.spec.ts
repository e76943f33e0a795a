import { expect, test } from '@playwright/test';
import { formatDuration } from '../../web/charts/format.ts';
import { door, enter, openExplorer, reportOf } from './support/page.ts';

test('on a phone, four actions tell whether Qwen3-8B fits a 4090 at 8K, and how long 50M tokens take', async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await openExplorer(page);
  await expect(door(page, 'Fine-tune')).toBeInViewport();
  const controls = page.locator('ss-controls-view');
  await enter(page, 'Fine-tune');
  await expect(controls).toBeInViewport({ ratio: 1 });
  await controls.getByRole('combobox', { name: 'Model' }).selectOption('qwen3-8b');
  await controls.getByRole('textbox', { name: 'Length' }).fill('8k');
  await controls.getByRole('textbox', { name: 'Tokens to train' }).fill('50M');

  const verdict = page.locator('ss-verdict-view');
  await expect(verdict).toContainText(/qwen3-8b.*1 × RTX 4090 · QLoRA · 50M tokens.* 8K tokens/is);
  const { plan } = await reportOf(page);
  const time = formatDuration(plan.totals.adaptive.seconds);
  const answer = new RegExp(`It fits with .* to spare, and takes ${time.split(/\s/)[0]}`);
  await expect(verdict).toContainText(answer);
  await expect(verdict).toBeInViewport({ ratio: 1 });
  const ways = page.getByRole('table', { name: 'Each way to train at your length' });
  await expect(ways.getByRole('row', { name: /^QLoRA/ })).toContainText(time);
  await expect(ways.getByRole('row', { name: /^Full/ })).toContainText('out of memory');
  await expect(page.locator('ss-throughput-view, ss-morph-view')).toHaveCount(0);
  await expect(page.locator('ss-question').getByText(/switch/i)).toHaveCount(0);
  await expect(page.getByRole('tab', { name: /Map|Traffic|Timeline/ })).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  // Full training does not fit, and only the user can choose adapters again.
  await ways.getByRole('button', { name: /^Full/ }).click();
  await expect(verdict).toContainText('cannot complete');
  await verdict.getByRole('button', { name: /QLoRA.*changes what is learned/ }).click();
  await expect(verdict).toContainText(answer);

  // Another door and back loses nothing.
  await enter(page, 'Learn');
  await enter(page, 'Fine-tune');
  await expect(verdict).toContainText(answer);
});
