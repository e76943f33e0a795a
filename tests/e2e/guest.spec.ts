import { expect, type Locator, type Page } from '@playwright/test';
import {
  button,
  documented,
  download,
  drawnReport,
  openDialog,
  takeSnippet,
  test,
} from './support/author.ts';
import { teachingEmbed } from './support/host.ts';
import { openExplorer, reportOf, teaching } from './support/page.ts';

const HOSTILE_CSS = `
  html { font-size: 5px; direction: rtl; }
  * { box-sizing: content-box !important; color: red !important; font: italic 40px/3 cursive !important;
    letter-spacing: 9px !important; text-transform: uppercase !important; text-align: center !important;
    text-indent: 50px !important; white-space: pre !important; fill: lime !important;
    stroke: lime !important; --ss-ink: lime !important; }
  svg, figure, button, input, table, footer, div, p, a, .frame { display: none !important; }`;

/** The size, type and colours of everything in an element. */
function looksOf(element: Locator) {
  return element.locator('.frame *').evaluateAll((parts) =>
    parts.map((part) => {
      const style = getComputedStyle(part);
      const { font, color, fill, stroke, letterSpacing, textTransform, direction, display } = style;
      const size = [part.clientWidth, part.clientHeight];
      return [
        font,
        color,
        fill,
        stroke,
        letterSpacing,
        textTransform,
        direction,
        display,
        size,
      ].join();
    }),
  );
}

test('ten embeds on another origin share one engine, under hostile CSS and the least policy', async ({
  page,
  hosts,
}) => {
  const site = await hosts.site();
  const sizes = [16, 24, 32, 48, 64, 96, 128, 192, 256, 512];
  const embeds = sizes.map((gpus, index) => {
    const real = { version: 1, model: 'llama-3.1-8b', phases: [{ seq: 8192, tokens: 1e9 }] };
    const scenario = JSON.stringify({ ...(index % 3 ? teaching : real), cluster: { gpus } });
    return `<shard-shift scenario='${scenario}' view="throughput morph table" controls="gpus"></shard-shift>`;
  });
  const [least] = documented('text');
  const policy = `default-src 'none'; style-src 'nonce-post'; ${least.replaceAll('SITE', site.origin)}`;
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      console.log('refused', event.effectiveDirective),
    ),
  );
  const refused = new Set<string>();
  page.on('console', (line) => line.text().startsWith('refused') && refused.add(line.text()));
  const style = `<style nonce="post">body { margin: 0 } ${HOSTILE_CSS}</style>`;
  await page.goto(
    await hosts.blog(
      `${style}<script src="${site.url}embed.js"></script>${embeds.join('')}`,
      policy,
    ),
  );

  const elements = await page.locator('shard-shift').all();
  const shown = [];
  for (const element of elements) shown.push((await drawnReport(element)).plan.phases[0].gpus);
  expect(shown).toEqual(sizes);
  expect(site.requests.filter((path) => path.endsWith('.wasm'))).toHaveLength(1);
  expect([page.workers(), [...refused]]).toEqual([[], ['refused worker-src']]);

  await expect(page.locator('body')).toHaveCSS('color', 'rgb(255, 0, 0)');
  const underHostileCss = await looksOf(elements[1]);
  expect(underHostileCss.length).toBeGreaterThan(100);
  await page.evaluate(() => document.querySelector('style')!.replaceChildren('body { margin: 0 }'));
  expect(await looksOf(elements[1])).toEqual(underHostileCss);
});

test('the least policy has nothing to spare, and one more line gives workers', async ({
  page,
  hosts,
}) => {
  const { url, origin } = await hosts.site();
  const least = `default-src 'none'; ${documented('text')[0]}`;
  for (const [policy, state, workers] of [
    [least.replace("'wasm-unsafe-eval'", ''), 'error', 0],
    [least.replace('connect-src SITE', ''), 'error', 0],
    [`${least}; worker-src blob: SITE`, 'ready', 1],
  ] as const) {
    const post = `<script src="${url}embed.js"></script>${teachingEmbed()}`;
    await page.goto(await hosts.blog(post, policy.replaceAll('SITE', origin)));
    await expect(page.locator('shard-shift')).toHaveAttribute('data-state', state);
    expect(page.workers()).toHaveLength(workers);
  }
});

function hostState(page: Page) {
  return page.evaluate(() => ({
    address: location.href,
    entries: history.length,
    scrolled: scrollY,
    head: document.head.innerHTML,
    sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
    stored: localStorage.length + sessionStorage.length + document.cookie.length,
    focused: document.activeElement?.id,
    button: getComputedStyle(document.querySelector('button')!).border,
  }));
}

test('an embed loads nothing until it nears, and leaves its host as it was', async ({
  page,
  hosts,
}) => {
  const site = await hosts.site();
  const embed = teachingEmbed('view="throughput breakdown cluster" controls="gpus"');
  const post = await hosts.blog(`<button id="own" autofocus>The post’s own</button>
    <div style="height:4000px"></div>${embed}<div style="height:4000px"></div>`);
  await page.goto(`${post}#a-heading`);
  const before = await hostState(page);
  await page.evaluate((url) => import(`${url}embed.js`), site.url);
  await expect(page.locator('shard-shift')).toHaveAttribute('data-state', 'loading');
  await page.waitForLoadState('networkidle');
  expect(site.requests.filter((path) => path.endsWith('.wasm'))).toEqual([]);

  await page.evaluate(() => scrollTo(0, 3900));
  await page.getByText('The cluster:').first().waitFor();
  // Without Playwright's own scrolling and focusing, which would hide the element's.
  await page.getByRole('slider', { name: 'GPUs' }).evaluate((slider: HTMLInputElement) => {
    slider.value = '0';
    slider.dispatchEvent(new Event('input'));
  });
  await expect.poll(async () => (await reportOf(page)).plan.phases[0].gpus).toBe(8);
  expect(await hostState(page)).toEqual({ ...before, scrolled: 3900 });
});

for (const name of ['<img src=x onerror="window.ran=1">{{a}}</script>', '=1+1']) {
  test(`the name ${name} stays text in the page, the snippet, SVG, CSV and the offline file`, async ({
    page,
    blog,
  }) => {
    const model = { name, layers: 8, hidden: 1024, ffn: 4096, heads: 8, vocab: 32_000 };
    const cluster = { gpus: 8, accelerator: { name } };
    const phases = [{ seq: 2048, tokens: 1e9 }];
    const scenario = { version: 1, name, model, cluster, phases, price: { currency: name } };
    const expectText = async () => {
      await expect(page.getByText(name).first()).toBeVisible();
      await expect(page.locator('img[src=x]')).toHaveCount(0);
      expect(await page.evaluate('window.ran')).toBeUndefined();
    };

    await openExplorer(page, scenario, { chart: 'sizing' });
    const panel = page.getByRole('tabpanel', { name: 'Cluster size' });
    const svg = String((await download(button(panel, /^Save as SVG/).first())).bytes);
    await expectText();
    const drawn = await page.evaluate((text) => {
      const file = new DOMParser().parseFromString(text, 'image/svg+xml');
      return [
        file.querySelectorAll('img, script, parsererror').length,
        file.documentElement.textContent,
      ];
    }, svg);
    expect(drawn).toEqual([0, expect.stringContaining(name)]);

    await button(panel, /^Table/)
      .first()
      .click();
    const csv = String((await download(button(panel, /CSV/).first())).bytes);
    expect(csv).toContain(name.replaceAll('"', '""'));
    expect(csv).not.toMatch(/(^|,)"?[=+@]/m);

    const offline = await download(button(await openDialog(page, 'Share'), 'Download HTML'));
    expect(offline.name).toMatch(/^[\w-]+\.html$/);
    expect(offline.bytes.includes(name)).toBe(false);
    await page.keyboard.press('Escape');

    const dialog = await openDialog(page, 'Embed');
    await dialog.getByLabel('Cluster size').check();
    await dialog.getByRole('textbox', { name: 'Group' }).fill(name);
    const snippet = await takeSnippet(dialog, 'Element');
    expect(snippet).not.toContain('{{');
    await page.goto(blog.publish(snippet));
    await drawnReport(page.locator('shard-shift'));
    await expectText();
    await expect(page.locator('shard-shift')).toHaveAttribute('group', name);
    expect(await page.locator('img').getAttribute('alt')).toContain(name);
  });
}
