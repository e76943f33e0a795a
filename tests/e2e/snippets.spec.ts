import { expect, type Locator } from '@playwright/test';
import {
  button,
  documented,
  download,
  drawnReport,
  openDialog,
  takeSnippet,
  test,
} from './support/author.ts';
import { openExplorer, teaching } from './support/page.ts';

const scenario = { ...teaching, cluster: { gpus: 128 } };
const pictureWidth = (image: Locator) =>
  image.evaluate((picture: HTMLImageElement) => picture.decode().then(() => picture.naturalWidth));

test('the preview follows the author’s choices, and a bad one is named', async ({ page }) => {
  await openExplorer(page, scenario);
  const dialog = await openDialog(page, 'Embed');
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await dialog.getByLabel('Phase table').check();
  await dialog.getByLabel('Theme').selectOption('dark');
  await dialog.getByLabel('GPUs, to').fill('2,048');
  await expect(preview.getByRole('table')).toBeAttached();
  await expect(preview.locator('.frame')).toHaveCSS('color-scheme', 'dark');
  await preview.getByRole('slider').press('End');
  await expect(preview.getByRole('slider')).toHaveAttribute('aria-valuetext', /^2,048/);
  expect(await takeSnippet(dialog, 'Element')).toContain(
    'view="throughput table" controls="gpus:8..2048" theme="dark"',
  );
  const explorer = page.locator('shard-shift[standalone]');
  expect(await explorer.evaluate(({ report }: any) => report.scenario)).toEqual(scenario);

  await dialog.getByLabel('GPUs, from').fill('4096');
  await expect(dialog.getByRole('alert')).toContainText(/gpus:4096\.\.2048.*rising range/);
  await expect(button(dialog, 'Copy snippet')).toBeDisabled();
});

test('each form of snippet works when pasted into a post', async ({ page, browser, blog }) => {
  await openExplorer(page, scenario);
  const dialog = await openDialog(page, 'Embed');
  await dialog.getByLabel('Best layout').check();
  const element = blog.publish(await takeSnippet(dialog, 'Element'));
  const iframe = blog.publish(await takeSnippet(dialog, 'Iframe'));
  const image = blog.publish(await takeSnippet(dialog, 'Image'));
  const markdown = await takeSnippet(dialog, 'Markdown');
  const png = await download(button(dialog, 'Download the picture'));
  blog.upload(png.name, png.bytes);

  await test.step('the element', async () => {
    await page.goto(element);
    expect((await drawnReport(page.locator('shard-shift'))).scenario).toEqual(scenario);
    await expect(page.locator('img')).toBeHidden();
  });

  await test.step('the element in a feed reader', async () => {
    const feed = await browser.newPage({ javaScriptEnabled: false });
    await feed.goto(element);
    await expect(feed.getByRole('img', { name: /teaching formula/ })).toBeVisible();
    const svg = atob((await feed.locator('img').getAttribute('src'))!.split(',')[1]);
    expect(svg).toMatch(/<text[^>]*>[^<]*teaching formula/);
    await feed.close();
  });

  await test.step('the iframe fits its figure, and follows the post’s theme', async () => {
    await page.goto(iframe);
    const frame = page.frameLocator('iframe');
    expect((await drawnReport(frame.locator('shard-shift'))).scenario).toEqual(scenario);
    const slack = () =>
      frame
        .locator('html')
        .evaluate((root: HTMLElement) => Math.abs(innerHeight - root.offsetHeight));
    const table = button(frame.locator('body'), /^Table/).first();
    for (const expanded of ['true', 'false']) {
      await table.click();
      await expect(table).toHaveAttribute('aria-expanded', expanded);
      await expect.poll(slack).toBeLessThanOrEqual(1);
    }
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect(frame.locator('.frame')).toHaveCSS('color-scheme', 'light');
    await page.evaluate(() => document.body.style.setProperty('background', '#111'));
    await expect(frame.locator('.frame')).toHaveCSS('color-scheme', 'dark');
  });

  const [, alt, source, target] = /^\[!\[(.+)\]\((\S+)\)\]\((\S+)\)$/.exec(markdown)!;
  const rendered = blog.publish(`<a href="${target}"><img alt="${alt}" src="${source}"></a>`);
  for (const [post, scale] of [
    [image, 1],
    [rendered, 2],
  ] as const) {
    await page.goto(post);
    const picture = page.getByRole('img', { name: /teaching formula/ });
    expect(await pictureWidth(picture)).toBe(390 * scale);
    await picture.click();
    expect((await drawnReport(page.locator('shard-shift'))).scenario).toEqual(scenario);
  }
});

test('the manual’s snippets run', async ({ page, hosts }) => {
  const { url } = await hosts.site();
  const snippets = documented('html').map((code) => code.replaceAll('shardshift-1.1.0/', url));
  expect(snippets).toHaveLength(4);
  const [first, grouped, prose, iframe] = await Promise.all(
    snippets.map((code) => hosts.blog(code)),
  );
  const elements = page.locator('shard-shift');

  await page.goto(first);
  await drawnReport(elements);
  await expect(page.getByRole('slider')).toHaveCount(2);

  await page.goto(grouped);
  await page.getByRole('slider').press('End');
  await expect.poll(async () => (await drawnReport(elements.last())).plan.phases[0].gpus).toBe(256);

  await page.goto(prose);
  await expect(page.locator('#gain')).toHaveText('2.62');

  await page.goto(iframe);
  await drawnReport(page.frameLocator('iframe').locator('shard-shift'));
  await expect(page.locator('iframe')).toHaveAttribute('style', /height: \d+px/);
});
