import { expect } from '@playwright/test';
import { decodeLink } from '../../web/engine/link.ts';
import { teachingEmbed, test } from './support/host.ts';
import { reportOf } from './support/page.ts';

async function post(hosts: any, body: string) {
  const { url } = await hosts.site();
  return hosts.blog(`<script type="module" src="${url}embed.js"></script>${body}`);
}

test('a group shares one slider, within the author’s range, and leaves the host alone', async ({
  page,
  hosts,
}) => {
  const url = await post(
    hosts,
    `${teachingEmbed('view="morph" controls="gpus:16..128" group="a"')}
    ${teachingEmbed('view="table" group="a"')} ${teachingEmbed('view="table"')}`,
  );
  await page.setViewportSize({ width: 900, height: 1500 });
  await page.goto(url);
  const elements = await page.locator('shard-shift').all();
  for (const element of elements) await reportOf(element);
  const entries = await page.evaluate(() => {
    addEventListener('shard-shift-change', ({ detail }) => {
      document.title = String(detail.report.plan.phases[0].gpus);
    });
    return history.length;
  });
  await page.getByRole('slider').press('End');
  await page.getByRole('textbox').fill('4k');
  await expect(page.getByRole('textbox')).toHaveAccessibleDescription(/from 16 to 128/);
  const gpus = [];
  for (const element of elements) gpus.push((await reportOf(element)).plan.phases[0].gpus);
  expect(gpus).toEqual([128, 128, 64]);
  await expect(page).toHaveTitle('128');
  expect([page.url(), await page.evaluate(() => history.length)]).toEqual([url, entries]);

  await expect(elements[1].getByText('Teaching formula.')).toBeVisible();
  const link = await elements[1]
    .getByRole('link', { name: 'Open in Shardshift' })
    .getAttribute('href');
  expect(decodeLink(link!).scenario.cluster).toEqual({ gpus: 128 });
});

test('it starts only near the viewport, and then replaces its fallback', async ({
  page,
  hosts,
}) => {
  const far = teachingEmbed().replace('><', '><p>A picture of the chart</p><');
  await page.goto(await post(hosts, `${teachingEmbed()}<div style="height:5000px"></div>${far}`));
  await reportOf(page);
  const element = page.locator('shard-shift').last();
  await expect(element).toHaveAttribute('data-state', 'loading');
  await page.getByText('A picture of the chart').scrollIntoViewIfNeeded();
  await reportOf(element);
  await expect(page.getByText('A picture of the chart')).toBeHidden();
});

test('it follows the host’s theme, unless the author fixes one', async ({ page, hosts }) => {
  await page.goto(await post(hosts, `${teachingEmbed()}${teachingEmbed('theme="light"')}`));
  const [auto, fixed] = [0, 1].map((index) => page.locator('shard-shift .frame').nth(index));
  await expect(auto).toHaveCSS('color-scheme', 'light');
  await page.emulateMedia({ colorScheme: 'dark' });
  // A page that declares no scheme stays white under a dark system theme.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await expect(auto).toHaveCSS('color-scheme', 'light');
  await page.evaluate(() =>
    document.documentElement.style.setProperty('color-scheme', 'light dark'),
  );
  await expect(auto).toHaveCSS('color-scheme', 'dark');
  await expect(fixed).toHaveCSS('color-scheme', 'light');
  await page.evaluate(() => document.body.style.setProperty('background', 'oklch(98% 0.01 90)'));
  await expect(auto).toHaveCSS('color-scheme', 'light');
});

test('an author’s mistake is named, and mending it is enough', async ({ page, hosts }) => {
  await page.goto(await post(hosts, teachingEmbed()));
  const element = page.locator('shard-shift');
  for (const [name, wrong, message, right] of [
    ['view', 'thruput', /"thruput" is not one of .*throughput/, 'table'],
    ['controls', 'gpus:9..3', /rising range/, 'gpus'],
    [
      'scenario',
      '{"version":1,"clustr":{}}',
      /clustr.*cluster/,
      '{"version":1,"cost_model":"teaching"}',
    ],
  ] as const) {
    await element.evaluate((node, [key, value]) => node.setAttribute(key, value), [name, wrong]);
    await expect(element.getByRole('alert')).toContainText(message);
    await expect(element).toHaveAttribute('data-state', 'error');
    await element.evaluate((node, [key, value]) => node.setAttribute(key, value), [name, right]);
    await reportOf(element);
  }
});
