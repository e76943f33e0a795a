import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { encodeLink } from '../../web/engine/link.ts';
import { drag, openExplorer, reportOf, teaching } from './support/page.ts';

const field = (page: any, name: string) => page.getByRole('textbox', { name, exact: true });
const editor = async (page: any) => {
  await page.getByRole('button', { name: 'Edit the scenario' }).click();
  return page.getByRole('complementary');
};

test('it opens on the teaching figures, labelled, with a real run one click away', async ({
  page,
}) => {
  await openExplorer(page);
  const verdict = page.locator('ss-verdict-view');
  await expect(verdict.getByText('2.62×by the teaching formula')).toBeVisible();
  await expect(page.getByText('This gain is no prediction')).toBeVisible();
  await expect(page.getByText('Real pipelines save less memory')).toBeVisible();

  const rows = page.getByRole('table', { name: 'The plan for each phase' }).locator('tbody tr');
  await expect(rows).toHaveText([
    /512.*dp 64.*4,047,579\s*4,047,579\s*253,737/s,
    /1K.*dp 32.*tp 2.*4,048,247\s*out of memory\s*505,941/s,
    /2K.*dp 32.*tp 2.*8,068,620\s*out of memory\s*1,005,802/s,
    /4K.*dp 16.*tp 4.*8,016,063\s*out of memory\s*1,987,720/s,
    /8K.*dp 8.*tp 8.*7,912,975\s*out of memory\s*3,883,227/s,
    /16K.*dp 4.*tp 8.*pp 2.*7,422,129\s*out of memory\s*7,422,129/s,
  ]);

  const beside = await verdict.locator('.figure b').last().textContent();
  await verdict.getByRole('button', { name: /^Open/ }).click();
  const { plan } = await reportOf(page);
  expect([plan.cost_model, `${plan.speedup.toFixed(2)}×`]).toEqual(['transformer', beside]);
});

test('equal tokens give 7.78×, and tp stops at a node of 4', async ({ page }) => {
  // The page's own example pays 5 s a switch.
  await openExplorer(page, teaching);
  const form = await editor(page);
  await form.getByLabel('Phases are measured in').selectOption('tokens');
  await expect(page.getByText('7.78×by the teaching formula')).toBeVisible();
  await field(form, 'GPUs in a node').fill('4');
  const { plan } = await reportOf(page);
  expect(plan.phases.map((phase: any) => phase.adaptive.layout.tp)).toEqual([1, 2, 2, 4, 4, 4]);
});

test('a real run has an answer at every length, on 96 GPUs and at 10,000 tokens', async ({
  page,
}) => {
  const phases = [4096, 8192, 32768, 131072, 524288].map((seq) => ({ seq, tokens: 1e10 }));
  const { plan } = await openExplorer(page, { version: 1, model: 'llama-3.1-8b', phases });
  const results = plan.phases.map((phase: any) => phase.adaptive);
  expect(results.every((result: any) => result.fits)).toBe(true);
  expect(new Set(results.map((result: any) => result.label)).size).toBeGreaterThan(1);
  expect(Math.abs(results[1].step_time_s / 6.5 - 1)).toBeLessThan(0.25);

  const form = await editor(page);
  await expect(form.getByText('8,030,261,248 parameters')).toBeVisible();
  await expect(form.getByLabel('Method', { exact: true })).toBeVisible();
  await field(form, 'GPUs').fill('96');
  await field(form, 'Length of phase 2').fill('10,000');
  await field(form, 'Length of phase 4').fill('128k');
  await expect(form.getByText('= 131,072')).toBeVisible();
  const edited = (await reportOf(page)).plan.phases[1];
  expect(edited).toMatchObject({ seq: 10_000, gpus: 96, adaptive: { fits: true } });
});

test('the address gives the same plan in a new browser and in the command', async ({
  page,
  browser,
}) => {
  await openExplorer(page);
  await field(page, 'GPUs').fill('96');
  await page.getByRole('button', { name: '2K', exact: true }).click();
  const { plan } = await reportOf(page);
  expect(plan.phases[0].gpus).toBe(96);

  const other = await browser.newPage();
  await other.goto(page.url());
  expect((await reportOf(other)).plan).toEqual(plan);
  await expect(other.getByRole('button', { name: '2K', exact: true })).toHaveAttribute(
    'aria-pressed',
    'true',
  );
  await other.close();
  const printed = execFileSync(process.execPath, ['web/cli/main.ts', 'plan', page.url(), '--json']);
  expect(JSON.parse(String(printed))).toEqual(plan);
});

test('a drag makes one history entry, which Back, Forward and reload restore', async ({ page }) => {
  await openExplorer(page);
  const gpus = async () => (await reportOf(page)).resolved.scenario.cluster.gpus;
  const [start, entries] = [page.url(), await page.evaluate(() => history.length)];
  const asked = await page.locator('shard-shift').evaluateHandle(({ store }: any) => {
    const [commands, call] = [new Set<string>(), store.engine.call];
    store.engine.call = (command: string, ...rest: unknown[]) => {
      if (store.dragging && !store.settled) commands.add(command);
      return call(command, ...rest);
    };
    return commands;
  });
  await drag(page, page.getByRole('slider', { name: 'GPUs', exact: true }));
  // Nothing out of sight is computed, and the break-even cost that a drag skips follows it.
  const during = await asked.evaluate((commands) => [...commands].sort());
  expect(during.filter((command) => command !== 'memory_curve')).toEqual(['plan', 'scenario']);
  expect((await reportOf(page)).plan.break_even_switch_seconds).toBeGreaterThan(0);
  expect(await gpus()).toBe(1024);
  await expect(page).not.toHaveURL(start);
  expect(await page.evaluate(() => history.length)).toBe(entries + 1);
  await page.goBack();
  await expect.poll(gpus).toBe(64);
  await page.goForward();
  await expect.poll(gpus).toBe(1024);
  await page.reload();
  expect(await gpus()).toBe(1024);
});

test('the longest length scales every phase, by slider or typed, and Undo restores them', async ({
  page,
}) => {
  const phases = [4096, 10_000, 65_536].map((seq) => ({ seq, tokens: 1e9 }));
  await openExplorer(page, { version: 1, cluster: { gpus: 8 }, phases });
  const lengths = async () => (await reportOf(page)).plan.phases.map(({ seq }: any) => seq);
  await page.getByRole('slider', { name: 'Longest length' }).press('Home');
  expect(await lengths()).toEqual([64, 156, 1024]);
  await page.goBack();
  await expect.poll(lengths).toEqual([4096, 10_000, 65_536]);
  await field(page, 'Longest length').selectText();
  await field(page, 'Longest length').pressSequentially('128k', { delay: 40 });
  expect(await lengths()).toEqual([8192, 19_968, 131_072]);
});

test('when nothing fits, it says by how much, and one click mends it', async ({ page }) => {
  const scenario = {
    version: 1,
    model: 'llama-3.1-70b',
    cluster: { gpus: 8 },
    phases: [{ seq: 8192, tokens: 1e9 }],
  };
  expect((await openExplorer(page, scenario)).plan.verdict.kind).toBe('no_fit');
  const notice = page.locator('ss-verdict-view .callout');
  await expect(notice).toContainText(/\d\sGiB too much/);
  await notice.getByRole('button').first().click();
  expect((await reportOf(page)).plan.phases[0].adaptive.fits).toBe(true);
});

test('a table that cannot fetch its rows says why it saved nothing', async ({ page }) => {
  await openExplorer(page);
  const table = page.locator('ss-layouts-view ss-table');
  await table.evaluate((element: any) => {
    element.allRows = () => Promise.reject(new Error('the engine stopped'));
  });
  await table.getByRole('button', { name: /Save as CSV/ }).click();
  await expect(table.getByRole('alert')).toHaveText('The table was not saved: the engine stopped');
});

test('the table of layouts sorts, filters, saves and explains a row', async ({ page }) => {
  await openExplorer(page);
  const view = page.locator('ss-layouts-view');
  const rows = view.locator('tbody tr');
  await expect(view.getByText('1–8 of 28')).toBeVisible();
  const saving = page.waitForEvent('download');
  await view.getByRole('button', { name: /Save as CSV/ }).click();
  expect((await readFile(await (await saving).path(), 'utf8')).trim().split('\n')).toHaveLength(29);

  await view.getByLabel('Filter').fill('tp=4');
  await expect(rows).toHaveCount(5);
  await view.getByRole('button', { name: 'pp', exact: true }).click();
  await expect(rows.first()).toContainText(/dp 16.*tp 4/s);
  await rows.first().click();
  const breakdown = page.locator('ss-breakdown-view');
  await breakdown.scrollIntoViewIfNeeded();
  await expect(breakdown.getByRole('heading')).toHaveText(/dp 16.*tp 4/s);
  await expect(breakdown.locator('.prose')).toContainText(/needs 244\sGiB/);

  await breakdown.getByRole('button', { name: 'Pin to compare' }).click();
  await breakdown.getByRole('button', { name: 'See the comparison' }).click();
  await expect(page.locator('ss-compare-view svg').first()).toContainText(/dp 16.*tp 4/s);

  // That layout needs 64 GPUs, so the plan's takes its place.
  await field(page, 'GPUs').fill('32');
  await expect(breakdown.getByRole('heading')).toHaveText(/dp 2.*tp 8.*pp 2/s);
});

test('a damaged link says so, and one from another engine says that figures may move', async ({
  page,
}) => {
  const link = encodeLink({ scenario: teaching, engine_version: '0.9.0' });
  await page.goto(`./#${link}`);
  await expect(page.getByText(/engine 0\.9\.0.*may have moved/s)).toBeVisible();
  await page.goto(`./#${link.slice(0, -12)}`);
  await expect(page.getByRole('alert')).toContainText('cut off or damaged');
  await expect(page.locator('ss-verdict-view')).toHaveCount(0);
  await page.getByRole('button', { name: 'Open the first example' }).click();
  expect((await reportOf(page)).scenario).toMatchObject(teaching);
});

test('without JavaScript it says what it is and what it needs', async ({ browser, baseURL }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(baseURL!);
  expect(await page.locator('body').innerText()).toMatch(/many GPUs.*needs JavaScript/s);
  await expect(page.getByText('Loading the engine')).toBeHidden();
  await page.close();
});

test('a link opens a view that its visitor is not otherwise shown', async ({ page }) => {
  const scenario = { version: 1, cluster: { gpus: 8 }, phases: [{ seq: 4096, tokens: 1e9 }] };
  await openExplorer(page, scenario, { chart: 'timeline', tabs: ['ladder'] });
  for (const name of ['Timeline', 'Fine-tuning'])
    await expect(page.getByRole('tab', { name, selected: true })).toBeVisible();
});
