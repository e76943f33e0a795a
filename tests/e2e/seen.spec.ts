import { pathToFileURL } from 'node:url';
import { expect, type Page } from '@playwright/test';
import { sharedViews } from '../../web/charts/registry.ts';
import { siteFolder } from '../../web/cli/paths.ts';
import { encodeLink } from '../../web/engine/link.ts';
import { button, download, openDialog, takeSnippet, test } from './support/author.ts';
import { readPicture, readView } from './support/content.ts';
import { teachingEmbed } from './support/host.ts';
import { openExplorer, reportOf, teaching } from './support/page.ts';

const scenario = { ...teaching, cluster: { gpus: 32 } };
const small = {
  version: 1,
  model: 'qwen3-0.6b',
  cluster: { gpus: 2 },
  phases: [{ seq: 2048, tokens: 1e9 }],
};
const twoModels = {
  version: 1,
  model: 'qwen3.5-9b',
  beside: 'qwen3-8b',
  cluster: { gpus: 8 },
  phases: [4096, 65_536].map((seq) => ({ seq, tokens: 1e9 })),
};

const contentOf = (page: Page, name: string) =>
  page.locator(`ss-${name}-view`).first().evaluate(readView);

async function settledContent(page: Page, name: string) {
  let content: Awaited<ReturnType<typeof contentOf>>;
  await expect.poll(async () => (content = await contentOf(page, name))).toBeDefined();
  return content!;
}

const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true });
const choose = (page: Page, view: string, label: string, index: number) =>
  page.locator(`ss-${view}-view`).getByLabel(label).selectOption({ index });

/** Each round opens one tab of each row and leaves no setting at its default. */
const ROUNDS: {
  views: string[];
  /** The tab at which a link lands; none for a view of the first screen. */
  landing?: string;
  of?: object;
  act(page: Page): Promise<unknown>;
}[] = [
  {
    views: [
      'filling',
      'verdict',
      'throughput',
      'morph',
      'table',
      'layouts',
      'breakdown',
      'why',
      'compare',
      'worth',
      'timeline',
      'accuracy',
    ],
    landing: 'Compare two',
    async act(page) {
      await page.getByRole('navigation').getByLabel('Phase shown').selectOption('2');
      await tab(page, 'Layouts').scrollIntoViewIfNeeded();
      const layouts = page.locator('ss-layouts-view');
      await layouts.getByLabel('Filter').fill('pp=2|4');
      await layouts.getByRole('columnheader', { name: /Step/ }).getByRole('button').click();
      await layouts.getByRole('button', { name: /tp 2.*pp 4/ }).click();
      await expect(page.locator('ss-breakdown-view h3')).toContainText('pp 4');
      await button(page, 'Pin to compare').click();
      await tab(page, 'Timeline').scrollIntoViewIfNeeded();
      await choose(page, 'timeline', 'The log of', 1);
      await page
        .locator('ss-switch-log')
        .getByRole('button', { name: /No.\s2$/ })
        .click();
      await tab(page, 'Compare two').click();
    },
  },
  {
    views: ['map', 'traffic', 'breakeven'],
    landing: 'Traffic',
    async act(page) {
      await tab(page, 'Map').click();
      await choose(page, 'map', 'Sequence length against', 2);
      await choose(page, 'map', 'Colour by', 3);
      await tab(page, 'Break-even').click();
      await tab(page, 'Traffic').click();
      await choose(page, 'traffic', 'Show the traffic of', 2);
    },
  },
  {
    views: ['sizing', 'formulas', 'launch'],
    landing: 'Cluster size',
    of: { ...small, phases: [2048, 8192].map((seq) => ({ seq, tokens: 1e9 })) },
    async act(page) {
      await tab(page, 'Formulas').click();
      await page.locator('ss-formulas-view summary').first().click();
      await tab(page, 'Cluster size').click();
      await page.getByLabel('Finish within').fill('2');
      await expect(page.getByText('deadline: 2 days')).toBeAttached();
    },
  },
  {
    views: ['ladder'],
    landing: 'Layouts',
    of: { ...small, training: { framework: 'fsdp' } },
    async act(page) {
      await page.getByRole('button', { name: /^LoRA/ }).click();
      await expect(page.locator('ss-ladder-view').getByText('LoRA (yours)')).toBeAttached();
      await tab(page, 'Cluster size').click();
      await tab(page, 'Layouts').click();
    },
  },
  {
    views: ['packing', 'packing-gain'],
    landing: 'Mixed lengths',
    of: {
      version: 1,
      model: 'qwen3-0.6b',
      cluster: { gpus: 4 },
      training: { batch_tokens: 131_072 },
      search: { pp: [1], micro_batch: [1], recompute: ['none'] },
      phases: [{ seq: 32_768, tokens: 1e9 }],
    },
    async act(page) {
      await tab(page, 'Mixed lengths').click();
      await button(page, 'Try a long-context corpus').click();
      await page.getByRole('textbox', { name: /Tail/ }).fill('1');
      await expect(page.getByText('now σ 1', { exact: true })).toBeAttached();
    },
  },
  {
    views: ['watch'],
    of: { version: 1, cluster: { gpus: 8 }, phases: [{ seq: 4096, tokens: 1e9 }] },
    async act(page) {
      await page.locator('ss-import-view #files').setInputFiles('tests/data/logs/torchtitan.log');
      await expect(page.locator('ss-watch-view')).toContainText('A steady step takes 2.34 s');
    },
  },
  {
    views: ['cluster'],
    landing: 'The cluster',
    async act(page) {
      await tab(page, 'The cluster').click();
      await choose(page, 'cluster', 'Colour by', 1);
    },
  },
  {
    views: ['layers', 'beside'],
    landing: 'The layers',
    of: twoModels,
    act: (page) => tab(page, 'The layers').click(),
  },
];

test('the rounds below hold every view that can be shared', () => {
  expect(ROUNDS.flatMap(({ views }) => views).sort()).toEqual(Object.keys(sharedViews).sort());
});

for (const { views, landing, of = scenario, act } of ROUNDS) {
  test(`the link, the embed and the picture show what the explorer showed: ${views.join(', ')}`, async ({
    page,
    blog,
  }) => {
    await openExplorer(page, of);
    await act(page);
    const seen: Record<string, any> = {};
    for (const name of views) {
      const place = page.locator(`ss-mount[name="${name}"]`);
      if (await place.count()) await place.scrollIntoViewIfNeeded();
      seen[name] = await settledContent(page, name);
    }

    const share = await openDialog(page, 'Share');
    const link = await share.getByLabel('Link').inputValue();
    await button(share, 'Close').click();
    const dialog = await openDialog(page, 'Embed');
    await button(dialog, 'Iframe').click();
    if (views[0] === 'watch') await expect(dialog.getByLabel('Your job’s log')).toBeChecked();
    await dialog.getByRole('checkbox', { name: 'Throughput' }).uncheck();
    await dialog.getByRole('checkbox', { name: 'GPUs', exact: true }).uncheck();
    for (const name of views)
      await dialog.getByRole('checkbox', { name: sharedViews[name].label, exact: true }).check();
    const post = blog.publish(await takeSnippet(dialog, 'Element'));

    await page.goto(post);
    const inPicture = await page.locator('img').evaluate(readPicture);
    expect(inPicture).toEqual(views.flatMap((name) => seen[name].charts));
    for (const name of views)
      await expect.poll(() => contentOf(page, name), `the embed's ${name}`).toEqual(seen[name]);

    await page.goto(link);
    if (landing) {
      await expect(tab(page, landing)).toHaveAttribute('aria-selected', 'true');
      await expect(page.locator('ss-mount:not([data-drawn]), ss-mount .place')).toHaveCount(0);
      await expect.poll(async () => (await tab(page, landing).boundingBox())!.y).toBeLessThan(100);
      await expect(tab(page, landing)).toBeInViewport();
    }
    await page.keyboard.press('Shift');
    for (const name of views)
      await expect.poll(() => contentOf(page, name), `the link's ${name}`).toEqual(seen[name]);
  });
}

test('each picture has its own file, a phone can read it, and a view with none says so', async ({
  page,
  blog,
}) => {
  await openExplorer(page, scenario);
  let dialog = await openDialog(page, 'Embed');
  const names: string[] = [];
  async function savePicture() {
    await takeSnippet(dialog, 'Image');
    const { name } = await download(button(dialog, 'Download the picture'));
    await expect(dialog.getByLabel('Snippet', { exact: true })).toHaveValue(
      new RegExp(`src="(img/)?${name}"`),
    );
    names.push(name);
  }

  const inline = blog.publish(await takeSnippet(dialog, 'Image'));
  await savePicture();
  await dialog.getByLabel('The picture’s address').fill('img/first.png');
  await dialog.getByLabel('Phase table').check();
  await dialog.getByRole('checkbox', { name: 'Throughput' }).uncheck();
  await expect(dialog).toContainText('There is no picture of “Phase table”');
  expect(await takeSnippet(dialog, 'Element')).not.toContain('<img');
  await expect(button(dialog, 'Download the picture')).toBeDisabled();
  await dialog.getByLabel('Best layout').check();
  await savePicture();
  await button(dialog, 'Close').click();
  await page.locator('ss-controls-view').getByRole('slider', { name: 'GPU memory' }).press('End');
  await reportOf(page);
  dialog = await openDialog(page, 'Embed');
  await savePicture();
  expect(new Set(names).size).toBe(3);

  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(inline);
  const smallestText = await page.locator('img').evaluate(async (image: HTMLImageElement) => {
    const svg = await (await fetch(image.src)).text();
    const sizes = [...svg.matchAll(/font-size="(\d+)"/g)].map(([, size]) => Number(size));
    return (Math.min(...sizes) * image.width) / Number(/ width="(\d+)"/.exec(svg)![1]);
  });
  expect(smallestText).toBeGreaterThanOrEqual(10);
});

test('the switch log saves every switch, with units', async ({ page }) => {
  const noisy = { ...teaching, phases: [{ seq: 1024, seconds: 3600 }], controller: { noise: 0.2 } };
  await openExplorer(page, noisy, { chart: 'timeline', policy: 'greedy' });
  const log = page.locator('ss-switch-log');
  const switches = await log.evaluate((shown: any) => shown.simulation.policies.greedy.switches);
  expect(switches).toBeGreaterThan(100);
  const rows = String((await download(button(log, /^Save as CSV/))).bytes)
    .trim()
    .split('\r\n');
  expect(rows[0]).toMatch(/At \(s\).*Moved \(bytes\).*Stall \(s\)/);
  expect(rows).toHaveLength(switches + 1);
});

test('one “Try again” revives every figure of a post', async ({ page, hosts }) => {
  const { url } = await hosts.site();
  await page.route('**/*.wasm', (route) =>
    route.fulfill({ status: 503, headers: { 'Access-Control-Allow-Origin': '*' } }),
  );
  await page.goto(
    await hosts.blog(`<script src="${url}embed.js"></script>${teachingEmbed().repeat(3)}`),
  );
  await expect(button(page, 'Try again')).toHaveCount(3);
  await page.unrouteAll();
  await button(page, 'Try again').first().click();
  await expect(page.locator('shard-shift[data-state="ready"]')).toHaveCount(3);
});

test('index.html, opened from disk, leads to offline.html with the same link', async ({ page }) => {
  await page.goto(`${pathToFileURL(`${siteFolder}/index.html`)}#${encodeLink({ scenario })}`);
  await expect(page.getByText('Loading the engine')).toHaveCount(0);
  await page.getByRole('alert').getByRole('link', { name: 'offline.html' }).click();
  await page.waitForURL(/offline\.html/);
  expect((await reportOf(page)).scenario).toEqual(scenario);
});
