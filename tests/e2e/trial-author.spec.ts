import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import {
  button,
  drawnReport,
  openDialog,
  strayRequests,
  takeSnippet,
  test,
  uploadFolder,
} from './support/author.ts';

test('an author who has only run the site at home puts two tied figures in a post', async ({
  page,
  blog,
}) => {
  expect(readFileSync('README.md', 'utf8')).toContain('(docs/embedding.md)');
  const manual = readFileSync('docs/embedding.md', 'utf8');
  for (const step of ['Embed', 'Download the folder']) expect(manual).toContain(`**${step}**`);

  await page.goto('./');
  const dialog = await openDialog(page, 'Embed');
  await expect(dialog).toContainText('others cannot open it');
  await uploadFolder(dialog, blog);
  await dialog.getByLabel('GPUs, from').fill('32');
  await dialog.getByLabel('GPUs, to').fill('128');
  await dialog.getByRole('textbox', { name: 'Group' }).fill('cluster');
  const first = await takeSnippet(dialog, 'Element');
  await button(dialog, 'Close').click();

  // The folder and the group are remembered for the second figure.
  await page.getByLabel('Example').selectOption('llama-8b-long-context');
  await expect(page.getByText('llama-3.1-8b').first()).toBeVisible();
  await openDialog(page, 'Embed');
  await dialog.getByLabel('Best layout').check();
  await dialog.getByRole('checkbox', { name: 'Throughput' }).uncheck();
  await dialog.getByRole('checkbox', { name: 'GPUs', exact: true }).uncheck();
  const second = await takeSnippet(dialog, 'Element');

  const post = blog.publish(`<h1>My post</h1>${first}<p>And on a real model:</p>${second}`);
  await page.goto('about:blank');
  const strays = strayRequests(page, new URL(post).origin);
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(post);
  const [toy, real] = await page.locator('shard-shift').all();
  expect((await drawnReport(toy)).plan.speedup).toBeCloseTo(2.62, 2);
  await expect(toy.getByText('Teaching formula.')).toBeVisible();
  expect((await drawnReport(real)).resolved.model.name).toBe('llama-3.1-8b');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  await page.getByRole('slider').press('End');
  await expect.poll(async () => (await drawnReport(real)).plan.phases[0].gpus).toBe(128);
  await page.goto(
    (await real.getByRole('link', { name: 'Open in Shardshift' }).getAttribute('href'))!,
  );
  expect((await drawnReport(page.locator('shard-shift'))).plan.phases[0].gpus).toBe(128);
  expect(strays).toEqual([]);
});
