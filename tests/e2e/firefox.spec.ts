import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import type { Frame, Page } from 'puppeteer-core';
import { siteFolder } from '../../web/cli/paths.ts';
import { encodeLink } from '../../web/engine/link.ts';
import { readPicture, readView } from './support/content.ts';
import { lacksFirefox, offered, press, test } from './support/firefox.ts';
import { teachingEmbed } from './support/host.ts';
import { teaching } from './support/page.ts';

test.skip(lacksFirefox, 'Firefox is not installed.');

const scenario = { ...teaching, cluster: { gpus: 32 } };
// A learner has the tab for the cluster's size only where a link names it.
const view = { tabs: ['sizing'], chart: 'traffic', switch: 2, deadline_days: 2 };
const fragment = encodeLink({ scenario, view });

async function contentOf(within: Page | Frame, name: string) {
  const read = () =>
    within.$eval(`shard-shift >>> ss-${name}-view`, readView).catch(() => undefined);
  await expect.poll(async () => (await read())?.charts.length).toBeGreaterThan(0);
  return (await read())!;
}

const expectShows = (within: Page | Frame, name: string, content: unknown) =>
  expect.poll(() => contentOf(within, name)).toEqual(content);

async function scenarioOf(page: Page) {
  const element = await page.waitForSelector('shard-shift[data-state="ready"]');
  return element!.evaluate((ready: any) => ready.report.scenario);
}

test('in Firefox, a shared link lands on its chart with every tab open, and its file saves', async ({
  tab,
  firefox,
  baseURL,
}) => {
  await tab.goto(`${baseURL}#${fragment}`);
  const traffic = await contentOf(tab, 'traffic');
  await press(tab, 'Cluster size', 'section');
  const sizing = await contentOf(tab, 'sizing');
  await press(tab, 'Share', 'header');
  const link = await offered(tab, /#v1\./);
  await press(tab, 'Save JSON');
  expect(JSON.parse(String((await firefox.downloaded('.json')).bytes))).toMatchObject(scenario);

  await tab.goto('about:blank');
  await tab.goto(link);
  const chartTop = () =>
    tab
      .$eval(
        'shard-shift >>> ss-sizing-view >>> ss-figure',
        (figure) => figure.getBoundingClientRect().top,
      )
      .catch(() => Number.NaN);
  await expect.poll(async () => Math.abs((await chartTop()) - 300)).toBeLessThan(300);
  await tab.keyboard.press('Shift');
  await expectShows(tab, 'sizing', sizing);
  await expectShows(tab, 'traffic', traffic);
});

test('in Firefox, each form of snippet shows what the explorer showed', async ({
  tab,
  firefox,
  blog,
  baseURL,
}) => {
  await tab.goto(`${baseURL}#${fragment}`);
  const traffic = await contentOf(tab, 'traffic');
  await press(tab, 'Embed', 'header');
  for (const words of ['Traffic', 'Throughput']) await press(tab, words);
  const element = blog.publish(await offered(tab, /view="traffic".*data:image\/svg/s));
  await press(tab, 'Iframe');
  const iframe = blog.publish(
    (await offered(tab, /^<iframe/)).replace(/height="\d+"/, 'height="90"'),
  );
  await press(tab, 'Image');
  await press(tab, 'Download the picture');
  const png = await firefox.downloaded('.png');
  blog.upload(png.name, png.bytes);
  const image = blog.publish(await offered(tab, new RegExp(png.name)));

  await tab.goto(element);
  await expectShows(tab, 'traffic', traffic);
  expect(await tab.$eval('img', readPicture)).toEqual(traffic.charts);

  await tab.goto(iframe);
  await expectShows((await (await tab.$('iframe'))!.contentFrame())!, 'traffic', traffic);
  await expect.poll(() => tab.$eval('iframe', (sized) => sized.offsetHeight)).toBeGreaterThan(500);

  await tab.goto(image);
  expect(await tab.$eval('img', (shown) => shown.naturalWidth)).toBe(780);
  await tab.goto(await tab.$eval('a', (link) => link.href));
  expect(await scenarioOf(tab)).toEqual(scenario);
});

test('in Firefox, an embed works from another origin where no worker may start', async ({
  tab,
  hosts,
}) => {
  const site = await hosts.site();
  const post = `<script src="${site.url}embed.js"></script>${teachingEmbed()}`;
  await tab.goto(await hosts.blog(post, `script-src ${site.origin} 'wasm-unsafe-eval'`));
  expect((await contentOf(tab, 'throughput')).charts[0]).toContain('4.05M');
});

test('in Firefox, the offline file shows what was seen, and hands out the folder', async ({
  tab,
  firefox,
  blog,
  baseURL,
}) => {
  await tab.goto(`${baseURL}#${fragment}`);
  const traffic = await contentOf(tab, 'traffic');
  await press(tab, 'Share', 'header');
  await press(tab, 'Download HTML');
  await tab.goto(pathToFileURL((await firefox.downloaded('.html')).path).href);
  await expectShows(tab, 'traffic', traffic);
  const fetched = await tab.evaluate(() =>
    performance.getEntriesByType('resource').map(({ name }) => name.slice(0, 40)),
  );
  expect(fetched.filter((name) => name.startsWith('http'))).toEqual([]);

  await press(tab, 'Embed', 'header');
  await press(tab, 'Download the folder');
  for (const [path, content] of Object.entries(
    unzipSync((await firefox.downloaded('.zip')).bytes),
  )) {
    if (!path.endsWith('/')) blog.upload(path, content);
  }
  await tab.goto(blog.publish(await offered(tab, /data:image\/svg/)));
  expect(await scenarioOf(tab)).toEqual(scenario);

  await tab.goto(pathToFileURL(`${siteFolder}/index.html`).href);
  expect(await tab.$eval('[role="alert"] a', (link) => link.textContent)).toBe('offline.html');
});
