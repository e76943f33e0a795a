import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import {
  button,
  download,
  drawnReport,
  openDialog,
  strayRequests,
  takeSnippet,
  test,
  uploadFolder,
} from './support/author.ts';
import { chromiumOptions } from './support/browsers.ts';
import { allDrawn, openExplorer, teaching } from './support/page.ts';

// To the page, the test's own server can then look like a public host.
const resolver = ['--host-resolver-rules=MAP site.test 127.0.0.1', '--no-proxy-server'];
test.use({ launchOptions: { ...chromiumOptions, args: [...chromiumOptions.args, ...resolver] } });

const scenario = { ...teaching, name: 'Our run', cluster: { gpus: 128 } };
const warning = /others cannot open it/;

test('the copied link restores the scenario, the phase, the pins and the chart', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const pins = [
    { dp: 8, tp: 8, pp: 2 },
    { dp: 8, tp: 4, pp: 4 },
  ];
  await openExplorer(page, scenario, { pins });
  await page.getByRole('navigation').getByLabel('Phase shown').selectOption('2');
  await page.getByRole('tab', { name: 'Compare two' }).click();
  const dialog = await openDialog(page, 'Share');
  await expect(dialog).toContainText(warning);
  await button(dialog, 'Copy link').click();
  await expect(dialog).toContainText('Copied.');
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.keyboard.press('Escape');
  await expect(button(page, 'Share')).toBeFocused();

  const friend = await context.newPage();
  await friend.goto(link);
  await expect(friend.getByRole('tab', { name: 'Compare two', selected: true })).toBeVisible();
  await expect(friend.getByRole('tabpanel', { name: 'Compare two' })).toContainText(
    'dp 8 · tp 4 · pp 4',
  );
  const { report, view } = await friend
    .locator('shard-shift')
    .evaluate(({ report, store }: any) => ({ report, view: store.view }));
  expect([report.scenario, view]).toEqual([scenario, { pins, phase: 2, chart: 'compare' }]);
});

test('a saved scenario loads again, however it was re-saved, and a bad file loses nothing', async ({
  page,
}) => {
  await openExplorer(page, scenario);
  const dialog = await openDialog(page, 'Share');
  const saved = await download(button(dialog, 'Save JSON'));
  expect(saved.name).toBe('shardshift-our-run.json');
  expect(JSON.parse(String(saved.bytes))).toEqual({
    ...scenario,
    engine_version: expect.any(String),
  });

  const load = (buffer: Buffer) =>
    dialog.locator('[type=file]').setInputFiles({ name: 'run.json', mimeType: '', buffer });
  const gpus = () =>
    page.locator('shard-shift').evaluate(({ report }: any) => report.plan.phases[0].gpus);
  const edited = String(saved.bytes).replace('128', '32').replaceAll('\n', '\r\n');
  await load(Buffer.from(`\ufeff${edited}`, 'utf16le'));
  await expect.poll(gpus).toBe(32);

  for (const [text, complaint] of [
    ['{"version": 1, "clustr": {}}', /clustr.*"cluster"/],
    ['{\n"version": 1\n"name": "a"}', /line 3/],
    ['', /run.json: is empty/],
  ] as const) {
    await load(Buffer.from(text));
    await expect(dialog).toContainText(complaint);
    expect(await gpus()).toBe(32);
  }
  await load(Buffer.from('{"version": 1, "cost_model": "teaching", "engine_version": "0.9.0"}'));
  await expect(dialog).toContainText(/0\.9\.0.*may have moved/);
});

test('on a public host nothing warns, and links, files and snippets name that host', async ({
  page,
  hosts,
}) => {
  const url = (await hosts.site()).url.replace('127.0.0.1', 'site.test');
  await page.goto(url);
  const share = await openDialog(page, 'Share');
  await expect(share).not.toContainText(warning);
  expect(await share.getByLabel('Link').inputValue()).toContain(`${url}#v1.`);
  await button(share, 'Copy link').click();
  await expect(share).toContainText('Copied.');
  const { $schema } = JSON.parse(String((await download(button(share, 'Save JSON'))).bytes));
  expect(
    await page.evaluate(async (at) => (await (await fetch(at)).json()).title, $schema),
  ).toMatch(/scenario/);
  await button(share, 'Close').click();

  const embed = await openDialog(page, 'Embed');
  await expect(embed).not.toContainText(warning);
  expect(await takeSnippet(embed, 'Element')).toContain(`src="${url}embed.js"`);
  await embed.getByLabel(/a copy beside my post/).check();
  await embed.getByLabel('The folder’s address').fill('/assets/figures');
  expect(await takeSnippet(embed, 'Iframe')).toContain('src="/assets/figures/embed.html?');
});

test('the offline file shows every view with no network, and hands out the folder', async ({
  page,
  context,
  blog,
}, info) => {
  test.slow();
  await openExplorer(page, scenario, { phase: 1 });
  const { name, bytes } = await download(button(await openDialog(page, 'Share'), 'Download HTML'));
  writeFileSync(info.outputPath(name), bytes);
  const file = pathToFileURL(info.outputPath(name)).href;

  await context.setOffline(true);
  const offline = await context.newPage();
  const strays = strayRequests(offline, file);
  await offline.goto(file);
  expect((await drawnReport(offline.locator('shard-shift'))).scenario).toEqual(scenario);
  await expect(offline.getByRole('navigation').getByLabel('Phase shown')).toHaveValue('1');
  const tabs = await offline.getByRole('tab').all();
  expect(tabs.length).toBeGreaterThan(8);
  for (const tab of tabs) {
    await tab.click();
    const panel = offline.getByRole('tabpanel', { name: await tab.innerText() });
    await panel.scrollIntoViewIfNeeded();

    await allDrawn(offline);
    expect(await offline.getByRole('alert').allInnerTexts()).toEqual([]);
  }

  const dialog = await openDialog(offline, 'Embed');
  await expect(dialog).toContainText(warning);
  await uploadFolder(dialog, blog);
  const post = blog.publish(await takeSnippet(dialog, 'Element'));
  expect(strays).toEqual([]);
  await context.setOffline(false);
  await page.goto(post);
  expect((await drawnReport(page.locator('shard-shift'))).scenario).toEqual(scenario);
});
