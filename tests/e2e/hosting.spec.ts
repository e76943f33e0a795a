import { expect } from '@playwright/test';
import { shownSpeedup, teachingEmbed, test } from './support/host.ts';

test('the site works from a nested folder, whatever type its WebAssembly is sent as', async ({
  page,
  hosts,
}) => {
  const site = await hosts.site();
  const strays: string[] = [];
  page.on('request', (request) => request.url().startsWith(site.url) || strays.push(request.url()));
  page.on('response', (response) => response.ok() || strays.push(response.url()));
  const wasm = page.waitForResponse(/\.wasm$/);
  await page.goto(site.url);
  expect((await wasm).headers()['content-type']).toBe('application/octet-stream');
  expect(await shownSpeedup(page)).toBe('2.62');
  expect(page.workers().length).toBeGreaterThan(0);
  expect(strays).toEqual([]);
});

test('the page has an icon and a preview image', async ({ page }) => {
  await page.goto('./');
  const icon = await page.locator('link[rel="icon"]').getAttribute('href');
  const preview = await page.locator('meta[property="og:image"]').getAttribute('content');
  for (const url of [icon, preview]) {
    expect((await page.request.get(url!)).headers()['content-type']).toMatch(/^image\//);
  }
});

for (const type of ['text/javascript', 'module']) {
  test(`embed.js of type ${type} starts a worker from another origin`, async ({ page, hosts }) => {
    const { url } = await hosts.site();
    const script = `<script type="${type}" src="${url}embed.js"></script>`;
    await page.goto(await hosts.blog(script + teachingEmbed()));
    expect(await shownSpeedup(page)).toBe('2.62');
    expect(page.workers().length).toBeGreaterThan(0);
  });
}

test('where a policy forbids workers and eval, the engine runs in the page', async ({
  page,
  hosts,
}) => {
  const { url, origin, requests } = await hosts.site();
  const policy = `default-src 'none'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}`;
  await page.goto(
    await hosts.blog(`<script src="${url}embed.js"></script>${teachingEmbed()}`, policy),
  );
  expect(await shownSpeedup(page)).toBe('2.62');
  expect(page.workers()).toEqual([]);
  expect(requests.filter((path) => path.endsWith('.wasm'))).toHaveLength(1);
});

test('when the WebAssembly does not load the page says so, and can try again', async ({ page }) => {
  await page.route('**/*.wasm', (route) => route.fulfill({ status: 404 }));
  await page.goto('./');
  await expect(page.getByRole('alert')).toContainText(/did not load.*404/);
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Try again' }).click();
  expect(await shownSpeedup(page)).toBe('2.62');
});
