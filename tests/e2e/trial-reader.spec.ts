import { expect, test } from '@playwright/test';
import { decodeLink } from '../../web/engine/link.ts';
import { openExplorer, reportOf } from './support/page.ts';

test('on a phone, a learner sees memory force a change, and the tour does what it invites', async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 667 });
  const { scenario } = await openExplorer(page);
  const filling = page.locator('ss-filling-view');
  const length = filling.getByRole('slider', { name: 'Length' });
  await expect(length).toBeInViewport({ ratio: 1 });
  await expect(filling.locator('.prose')).toContainText(/At 512 tokens.*dp\s64.*52\.2\sGiB/s);
  for (let stop = 0; stop < 8; stop++) await length.press('ArrowRight');
  await expect(filling.locator('.prose')).toContainText(
    /At 1,024 tokens.*tp\s2.*41\sGiB.*dp\s64.*82\sGiB, and run out of memory/s,
  );
  await expect(filling.locator('svg')).toContainText('in teams of 2');
  expect((await reportOf(page)).scenario).toEqual(scenario);
  // A scroll closes a meaning, and the first click has to scroll.
  await expect(async () => {
    await page.getByText('degree', { exact: true }).first().click();
    await expect(page.getByRole('tooltip')).toContainText('How many ways', { timeout: 500 });
  }).toPass();
  await expect(page.getByRole('button', { name: /^(Import|Launch)$/ })).toHaveCount(0);

  await page.getByRole('button', { name: 'Take the tour' }).first().click();
  const tour = page.getByRole('region', { name: 'The tour' });
  const finding = tour.locator('.finding');
  const slide = (name: string, key: string) => tour.getByRole('slider', { name }).press(key);
  const next = () => tour.getByRole('button', { name: 'Next', exact: true }).click();
  const figureAfter = async (words: RegExp) => {
    await expect(finding).toContainText(words);
    return Number((await finding.innerText()).match(words)![1]);
  };

  await expect(finding).toContainText(/tp\s2/);
  await slide('Length', 'Home');
  await expect(finding).toContainText('It fits');

  await next();
  await expect(finding).toContainText(/tp climbs to 8, and pp first appears/);
  await slide('Network', 'End');
  await expect(finding).toContainText('pp is never needed');
  await expect
    .poll(() => decodeLink(page.url()).view?.step_controls)
    .toMatchObject({ network: 3200 });
  await page.reload();
  await tour.scrollIntoViewIfNeeded();
  await expect(finding).toContainText('pp is never needed');

  await next();
  const gain = /([\d.]+)×/;
  const withLittleMemory = await figureAfter(gain);
  await slide('GPU memory', 'End');
  await expect.poll(() => figureAfter(gain)).toBeLessThan(withLittleMemory);

  await next();
  await expect(finding).toContainText(/The speedup, [\d.]+×, is less than the 2.62×/);

  await next();
  const switches = /greedy makes (\d+)/;
  const withNoise = await figureAfter(switches);
  await slide('Measurement noise', 'Home');
  await expect.poll(() => figureAfter(switches)).toBeLessThan(withNoise / 4);

  await next();
  await expect(finding).toContainText(/56\sGPUs/);
  await slide('Nodes lost', 'ArrowRight');
  await expect(finding).toContainText(/48\sGPUs/);

  await next();
  const overBalanced = /and ([\d.]+)× as fast as balanced/;
  const withTail = await figureAfter(overBalanced);
  await slide('Tail', 'Home');
  await expect.poll(() => figureAfter(overBalanced)).toBeLessThan(withTail);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});
