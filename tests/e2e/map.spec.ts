import { expect, type Page, test } from '@playwright/test';
import { allDrawn, openExplorer, reportOf, teaching } from './support/page.ts';

const llama = { version: 1, model: 'llama-3.1-8b' };

const view = (page: Page) => page.locator('ss-map-view');
const figure = (page: Page) => view(page).getByRole('figure').first();
const stage = (page: Page) => view(page).getByRole('application');
const tip = (page: Page) => view(page).locator('.tip');
const back = (page: Page) => page.getByRole('button', { name: 'Back to your scenario' });
const notice = (page: Page) =>
  view(page)
    .getByRole('status')
    .filter({ has: back(page) });
const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();

async function refined(page: Page) {
  await expect(figure(page)).toContainText('Each cell is a full search');
  await expect(view(page).locator('[data-pending]')).toHaveCount(0);
}

async function openMap(page: Page, scenario: object, choices = {}) {
  await openExplorer(page, scenario, { chart: 'map', ...choices });
  await refined(page);
}

/** From the selected phase's cell. */
async function openByKeys(page: Page, ...keys: string[]) {
  for (const key of [...keys, 'Enter']) await stage(page).press(key);
  await expect(back(page)).toBeVisible();
}

test('a click says what it changed, marks its cell, and moves nothing under the pointer', async ({
  page,
}) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await openMap(page, llama);
  await allDrawn(page);
  // The plan's table is in sight above the map, and gains a row.
  await stage(page).evaluate((map) => scrollBy(0, map.getBoundingClientRect().top - 400));
  const box = (await stage(page).boundingBox())!;
  const at = { x: box.x + 460, y: box.y + 178 };
  await page.mouse.click(at.x, at.y);
  await expect(notice(page)).toContainText(
    'The cluster goes from 64 to 896 GPUs. Phase 3 is new and adds 40B tokens, so the run grows from 365B to 405B tokens.',
  );
  await expect(notice(page)).toBeInViewport();
  await expect(stage(page)).toContainText('the open cell');
  expect((await reportOf(page)).plan.phases).toHaveLength(6);
  // Views off screen catch up after a pause, and those above the map change height.
  await page.waitForTimeout(2000);
  await refined(page);
  await page.mouse.move(at.x + 1, at.y);
  await expect(tip(page)).toContainText('28K tokens; GPUs: 896');

  await page.mouse.click(at.x + 200, at.y + 100);
  await expect(notice(page)).toContainText(/from 64 to 320 GPUs.* from 365B to/);
  await expect.poll(async () => (await reportOf(page)).scenario.cluster.gpus).toBe(320);
  expect((await reportOf(page)).plan.phases).toHaveLength(6);
});

test('the way back outlasts another tab, where a second cell still starts afresh', async ({
  page,
}) => {
  await openMap(page, teaching, { phase: 2 });
  await openByKeys(page, 'ArrowUp', 'ArrowRight');
  await tab(page, 'Layouts');
  await expect(view(page)).toHaveCount(0);
  await tab(page, 'Map');
  await refined(page);
  await expect(notice(page)).toContainText('from 64 to 80 GPUs');
  await openByKeys(page, 'ArrowUp', 'ArrowRight');
  await expect(notice(page)).toContainText('from 64 to 96 GPUs');
  expect((await reportOf(page)).plan.phases).toHaveLength(7);

  await view(page).getByLabel('Colour by').selectOption('tp');
  await back(page).press('Enter');
  await expect.poll(async () => (await reportOf(page)).scenario).toEqual(teaching);
  await expect(back(page)).toHaveCount(0);
  await expect(figure(page)).toContainText('The best layout’s tensor degree');
  await expect(stage(page)).toBeFocused();
  await expect(page.getByRole('navigation').getByRole('combobox')).toHaveValue('2');
});

test('an edit makes the open cell the reader’s own scenario', async ({ page }) => {
  await openMap(page, teaching);
  await openByKeys(page, 'ArrowUp');
  await page
    .locator('shard-shift')
    .evaluate((element: any) => element.store.set('cluster.gpus', 32));
  await expect(back(page)).toHaveCount(0);
  await expect(stage(page)).not.toContainText('the open cell');
});

test('the loss map names its layout, and holds the same one while a cell is open', async ({
  page,
}) => {
  await openMap(page, teaching, { map_mode: 'loss' });
  const title = view(page).locator('.title');
  await expect(title).toHaveText('The loss from holding tp 8 · pp 2');
  await openByKeys(page, 'Home');
  await reportOf(page);
  await refined(page);
  await expect(title).toHaveText('The loss from holding tp 8 · pp 2');
});

test('the keyboard starts on the selected phase, in a ring that no border resembles', async ({
  page,
}) => {
  await openMap(page, teaching, { phase: 3 });
  await figure(page).getByRole('button', { name: 'Save as PNG' }).press('Tab');
  await expect(tip(page)).toContainText('4K tokens; GPUs: 64');
  await expect(view(page).locator('.ring')).toHaveCSS('outline', /solid 3px/);
  await page.keyboard.press('ArrowUp');
  await expect(tip(page)).toContainText('4K tokens; GPUs: 80');
});

test('a map cancelled while coarse says so, with the true count', async ({ page }) => {
  // Holds back the bands, which unlike the coarse pass have all 32 columns.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (this: Worker, ...message: [any]) {
      if (!/seqs\\?":\[(\d+,){31}/.test(JSON.stringify(message[0]))) post.apply(this, message);
    };
  });
  await openExplorer(page, teaching, { chart: 'map' });
  await expect(stage(page)).toBeVisible();
  await view(page).getByRole('button', { name: 'Cancel' }).click();
  await expect(view(page)).toContainText('Cancelled, so this picture is still coarse.');
  await expect(figure(page).locator('figcaption')).toContainText('64 of its 1,024 cells');
  await expect(figure(page)).not.toContainText('full search');
});
