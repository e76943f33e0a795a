import { expect } from '@playwright/test';
import { launch } from 'puppeteer-core';
import { findOnPath } from './support/browsers.ts';
import { teachingEmbed, test } from './support/host.ts';

// Playwright drives only its own build of Firefox, so Puppeteer drives the stock one.
const executablePath = process.env.FIREFOX_PATH ?? findOnPath('firefox-esr', 'firefox');

test('the explorer and embeds on another origin work in Firefox', async ({ hosts }) => {
  test.skip(!executablePath && !process.env.CI, 'Firefox is not installed.');
  const site = await hosts.site();
  const post = `<script src="${site.url}embed.js"></script>${teachingEmbed()}`;
  const noWorkers = `script-src ${site.origin} 'wasm-unsafe-eval'`;
  const browser = await launch({ browser: 'firefox', executablePath, timeout: 60_000 });
  try {
    const page = await browser.newPage();
    for (const url of [site.url, await hosts.blog(post), await hosts.blog(post, noWorkers)]) {
      await page.goto(url);
      const element = await page.waitForSelector('shard-shift[data-state="ready"]');
      await page.waitForSelector('shard-shift >>> ss-figure >>> svg');
      const speedup = await element?.evaluate((ready: any) => ready.report.plan.speedup);
      expect(speedup, url).toBeCloseTo(2.62, 2);
    }
  } finally {
    await browser.close();
  }
});
