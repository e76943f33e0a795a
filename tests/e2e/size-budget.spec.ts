import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { siteFolder } from '../../web/cli/paths.ts';
import { shownSpeedup, test } from './support/host.ts';

const budgetBytes = 300_000;

test('an embed loads at most 300 KB gzipped to show its first chart', async ({ page, hosts }) => {
  const { url, requests } = await hosts.site();
  const embed = `<shard-shift scenario='{"version":1,"model":"llama-3.1-8b"}'></shard-shift>`;
  await page.goto(await hosts.blog(`<script src="${url}embed.js"></script>${embed}`));
  await shownSpeedup(page);
  await page.waitForLoadState('networkidle');

  const sizes = [...new Set(requests)]
    .map((path) => ({ path, bytes: gzipSync(readFileSync(siteFolder + path)).length }))
    .sort((a, b) => b.bytes - a.bytes);
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  console.table([{ path: 'all', bytes: total }, ...sizes]);
  expect(requests).toContainEqual(expect.stringMatching(/\.wasm$/));
  expect(total).toBeLessThanOrEqual(budgetBytes);
});
