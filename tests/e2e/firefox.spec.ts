import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { launch } from 'puppeteer-core';
import { siteFolder } from '../../web/cli/paths.ts';
import { findOnPath } from './support/browsers.ts';
import { teachingEmbed, test } from './support/host.ts';

// Playwright drives only its own build of Firefox, so Puppeteer drives the stock one.
const executablePath = process.env.FIREFOX_PATH ?? findOnPath('firefox-esr', 'firefox');

test('the explorer, embeds, the iframe and the offline file work in Firefox', async ({ hosts }) => {
  test.skip(!executablePath && !process.env.CI, 'Firefox is not installed.');
  test.slow();
  const site = await hosts.site();
  const post = `<script src="${site.url}embed.js"></script>${teachingEmbed()}`;
  const noWorkers = `script-src ${site.origin} 'wasm-unsafe-eval'`;
  const browser = await launch({ browser: 'firefox', executablePath, timeout: 60_000 });
  try {
    const page = await browser.newPage();
    const posts = [await hosts.blog(post), await hosts.blog(post, noWorkers)];
    for (const url of [site.url, ...posts, pathToFileURL(`${siteFolder}/offline.html`).href]) {
      await page.goto(url);
      const element = await page.waitForSelector('shard-shift[data-state="ready"]');
      await page.waitForSelector('shard-shift >>> ss-figure >>> svg');
      const speedup = await element?.evaluate((ready: any) => ready.report.plan.speedup);
      expect(speedup, url).toBeCloseTo(2.62, 2);
    }

    // The offline file is still open, and its own dialog writes a snippet with a picture.
    await page.evaluate(() => scrollTo(0, 0));
    const buttons = await page.$$('shard-shift >>> button[aria-haspopup="dialog"]');
    await buttons[1].click();
    const snippet = await page.waitForSelector('shard-shift >>> ss-embed-dialog >>> textarea');
    await expect
      .poll(() => snippet?.evaluate((field: any) => field.value))
      .toContain('data:image/svg');

    const frame = `<iframe height="90" width="600" src="${site.url}embed.html"></iframe>`;
    await page.goto(await hosts.blog(`${frame}<script src="${site.url}iframe.js"></script>`));
    await expect
      .poll(() => page.$eval('iframe', (sized) => sized.offsetHeight))
      .toBeGreaterThan(500);
  } finally {
    await browser.close();
  }
});
