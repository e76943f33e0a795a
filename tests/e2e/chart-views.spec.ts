import { readFile } from 'node:fs/promises';
import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { parseHTML } from 'linkedom';
import { renderChart } from '../../web/charts/registry.ts';
import { engine } from '../../web/engine/node-engine.ts';
import { type Hosts, test } from './support/host.ts';
import { labelFaults } from './support/labels.ts';

const teaching = { version: 1, cost_model: 'teaching' } as const;
const real = {
  version: 1,
  cluster: { gpus: 16 },
  phases: [4096, 65536].map((seq) => ({ seq, tokens: 1e10 })),
};

let faults: string[];
test.beforeEach(({ page }) => {
  faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Security Policy/.test(message.text()) && faults.push(message.text()),
  );
});
test.afterEach(() => expect(faults).toEqual([]));

/** Shows views in a post whose policy allows no inline style and no eval. */
async function open(page: Page, hosts: Hosts, view: string, scenario: object = teaching) {
  const { url, origin } = await hosts.site();
  const policy = `default-src 'none'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}; worker-src blob: ${origin}; img-src data:`;
  const embed = `<shard-shift view="${view}" scenario='${JSON.stringify(scenario)}'></shard-shift>`;
  await page.goto(
    await hosts.blog(`<script type="module" src="${url}embed.js"></script>${embed}`, policy),
  );
}

const figure = (page: Page, title: string | RegExp) => page.getByRole('figure', { name: title });
const stage = (page: Page, title: string | RegExp) => figure(page, title).getByRole('application');
const scenarioOf = (page: Page) =>
  page.locator('shard-shift').evaluate((element: any) => element.report.scenario);

async function saved(page: Page, button: string) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return readFile(await download.path());
}

test('a phase is chosen by keyboard or by touch, and other views follow', async ({
  browser,
  hosts,
}) => {
  const page = await browser.newPage({ hasTouch: true });
  await open(page, hosts, 'throughput cluster');
  const chart = stage(page, 'Throughput');
  await chart.press('Home');
  await chart.press('ArrowRight');
  await expect(figure(page, 'Throughput').locator('[aria-live]')).toContainText(
    'Phase 2: 1K tokens on 64 GPUs. adaptive: 4.05M tokens/s',
  );
  await chart.press('Enter');
  await expect(figure(page, 'The cluster: dp 32 · tp 2')).toBeVisible();
  await chart.tap({ position: { x: 60, y: 100 } });
  await expect(figure(page, /^The cluster: dp 64$/)).toBeVisible();
  await page.close();
});

test('a figure saves the SVG that Node draws, a PNG, and its table', async ({ page, hosts }) => {
  await open(page, hosts, 'throughput');
  const width = Number(await stage(page, 'Throughput').locator('svg').getAttribute('width'));
  const { document } = parseHTML('<html></html>');
  const inNode = await renderChart(
    'throughput',
    { call: engine.call, scenario: teaching },
    { width, theme: 'light', document, selection: 5 },
  );
  expect(String(await saved(page, 'Save as SVG'))).toBe(inNode);
  const png = await saved(page, 'Save as PNG');
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 2 * (width + 32)]);
  await page.getByRole('button', { name: 'Table: Throughput' }).click();
  await expect(
    page.getByRole('row', { name: '1,024 4,048,247 505,941 out of memory' }),
  ).toBeVisible();
  expect(String(await saved(page, 'Save as CSV'))).toMatch(/\n512,4047579\.?\d*,253737\.?\d*,/);
});

test('noise makes greedy thrash, and the traffic follows the playhead', async ({ page, hosts }) => {
  const steady = {
    ...teaching,
    phases: [{ seq: 1024, seconds: 1200 }],
    switch: { seconds: 5 },
    controller: { noise: 0 },
  };
  await open(page, hosts, 'timeline traffic', steady);
  const timeline = figure(page, 'Six policies');
  await expect(timeline).toContainText('greedy: 0 switches');
  await page.getByRole('slider', { name: 'Measurement noise' }).fill('10');
  await expect(timeline).toContainText(/greedy: \d\d switches/);

  await page.getByRole('button', { name: 'Play' }).click();
  await expect(page.getByRole('slider', { name: 'Moment' })).not.toHaveValue('0');
  await page.getByRole('slider', { name: 'Moment' }).fill('60');
  await expect(page.getByRole('button', { name: 'Play' })).toBeVisible();
  await expect(page.getByText('Following optimal at 10.1 min')).toBeVisible();

  await page.getByLabel('The log of').selectOption('greedy');
  await page.getByRole('button', { name: /^No.\s1$/ }).click();
  await expect(figure(page, /^Before: dp/)).toBeVisible();
});

test('long work can be cancelled, and run again', async ({ page, hosts }) => {
  // The pool's worker is held back, so that the work is slow on any machine.
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.context().route(/full-worker/, (route) => released.then(() => route.continue()));
  await open(page, hosts, 'timeline');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Cancelled.')).toBeVisible();
  release();
  await page.getByRole('button', { name: 'Run again' }).click();
  await expect(figure(page, 'Six policies')).toBeVisible();
});

test('a point past break-even becomes the switch cost, and the plan stays put', async ({
  page,
  hosts,
}) => {
  await open(page, hosts, 'breakeven');
  await expect(figure(page, 'Speedup')).toContainText('yours: 2.62×');
  await stage(page, 'Speedup').press('End');
  await stage(page, 'Speedup').press('Enter');
  await expect(figure(page, 'Speedup')).toContainText('yours: 1.00×');
});

test('choosing a switch shows the matrix before and after, and the bytes that move', async ({
  page,
  hosts,
}) => {
  await open(page, hosts, 'traffic');
  await page.getByLabel('Show the traffic of').selectOption('2');
  await expect(figure(page, 'Before: dp 32 · tp 2')).toBeVisible();
  await expect(figure(page, 'After: dp 16 · tp 4')).toBeVisible();
  await expect(figure(page, 'The bytes that move')).toContainText('GiB');
});

test('a lost node is told in the headline, heads its switch, and is logged truly', async ({
  page,
  hosts,
}) => {
  await open(page, hosts, 'verdict why timeline', {
    ...teaching,
    switch: { seconds: 60 },
    phases: [{ seq: 8192, seconds: 21_600 }],
    workload: { failures: { events: [{ at_seconds: 7800, down_seconds: 7200 }] } },
  });
  await expect(page.getByText('Outage: 1 node is lost at 2.17 h, for 2 h.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Switch 1, on losing 1 node' })).toBeVisible();
  const log = page.getByRole('table', { name: 'View changes of optimal' });
  await expect(log.getByRole('row').first()).toContainText(/Stall\s*Lost work/);
  await expect(log.getByRole('row').nth(1)).toContainText(/on losing 1 node.*60 s\s*10 min/s);
  await expect(log).not.toContainText(/ (\d+)→\1\b/);
});

test('sizing answers by a date, on a second accelerator too, and names a bad deadline', async ({
  page,
  hosts,
}) => {
  await page.clock.setFixedTime('2030-01-01T12:00');
  await open(page, hosts, 'sizing', real);
  await page.getByLabel('starting today').fill('2030-01-03');
  await page.getByRole('checkbox', { name: 'H200' }).check();
  const answers = page.getByRole('table', { name: 'The answers for each accelerator' });
  await expect(answers.getByRole('row')).toHaveText([/Fewest GPUs in time/, /H100/, /H200/]);
  await page.getByRole('checkbox', { name: 'A100 SXM 80 GB' }).check();
  await expect(answers.getByRole('row')).toHaveText([/Accelerator/, /H100/, /H200/, /A100/]);
  await page.setViewportSize({ width: 375, height: 800 });
  const pastTheScreen = (table: Element) => table.scrollWidth - table.parentElement!.clientWidth;
  await expect.poll(() => answers.evaluate(pastTheScreen)).toBeLessThanOrEqual(0);
  await page.getByLabel('starting today').fill('2029-12-01');
  await expect(page.getByRole('alert')).toContainText('Choose a date after today');
  await page.getByLabel('Finish within').fill('-3');
  await expect(page.getByRole('alert')).toContainText('must be more than 0 days');
  await page.getByLabel('Finish within').fill('soon');
  await expect(page.getByRole('alert')).toContainText('deadline_days');
  await expect(figure(page, 'Time against')).toContainText('deadline: 2 days');
});

test('pointing at a GPU shows its shard and its peers, beside the pipeline', async ({
  page,
  hosts,
}) => {
  await open(page, hosts, 'cluster');
  await stage(page, 'The cluster').hover({ position: { x: 12, y: 12 } });
  await expect(figure(page, 'The cluster')).toContainText(
    /GPU 0, on node 0.*stage 1 of 2.*tp peers: 1, 2, 3, 4, 5, 6, 7.*pp peer: 32/s,
  );
  await expect(figure(page, 'The pipeline')).toContainText('bubble:');
  await page.getByRole('slider', { name: 'Phase' }).fill('0');
  await expect(figure(page, 'The pipeline')).toContainText('With one stage there is no bubble');
});

test('a measured step slows every answer; a bad one is named, and kept in the form', async ({
  page,
  hosts,
}) => {
  await open(page, hosts, 'calibration', real);
  const stepTime = () =>
    page
      .locator('shard-shift')
      .evaluate((element: any) => element.report.plan.phases[1].adaptive.step_time_s);
  const field = page.getByLabel('Measured step time');
  await expect(page.getByRole('button', { name: 'Enter its time' })).toHaveCount(2);
  await page.getByLabel('The run that you measured').selectOption('launch 1');
  const predicted = await stepTime();
  await field.fill('fast');
  await field.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Measured step time: "fast"');
  await expect(field).toHaveValue('fast');
  await field.fill(String(predicted * 1.3));
  await field.press('Enter');
  await page.getByRole('button', { name: 'Yes, use this time' }).click();
  await expect(figure(page, 'Your runs')).toContainText('before: 23.1%');
  expect(await stepTime()).toBeGreaterThan(predicted * 1.15);
  await page.getByText('Remove measured runs').click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect.poll(stepTime).toBe(predicted);
});

test('a dropped table of runs calibrates, and a broken one changes nothing', async ({
  page,
  hosts,
}) => {
  await open(page, hosts, 'calibration', real);
  const drop = async (text: string) => {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], 'runs.csv'));
      return transfer;
    }, text);
    await page.getByText('drop a table of runs').dispatchEvent('drop', { dataTransfer });
  };
  const head = 'model,accelerator,gpus,seq,global_batch,micro_batch,dp,tp,pp,step_time_s';
  await drop(`${head}\nllama-3.1-8b,h100-sxm,16,4096,128,1,8,2,1,5\n`);
  await expect(figure(page, 'Your runs')).toContainText('Over 1 measured run');
  await drop(`${head}\nllama-3.1-8b,h100-sxm,16,<b>long</b>,128,1,8,2,1,5\n`);
  await expect(page.getByRole('alert')).toContainText(/seq.*<b>long<\/b>/);
  expect((await scenarioOf(page)).calibration.jobs).toHaveLength(1);
});

test('with real figures, every view is accessible and its labels fit at each width', async ({
  page,
  hosts,
}) => {
  await page.setViewportSize({ width: 1440, height: 12_000 });
  await open(
    page,
    hosts,
    'throughput morph timeline breakeven traffic map sizing cluster accuracy',
    real,
  );
  const charts = page.locator('ss-figure .stage svg');
  await expect(charts).toHaveCount(13);
  await expect(page.locator('[data-pending]')).toHaveCount(0);
  await expect(page.getByText(/It says that [\d,]+ of the [\d,]+ runs/)).toBeVisible();
  for (const width of [1440, 768, 375]) {
    await page.setViewportSize({ width, height: 12_000 });
    const misfits = () =>
      charts.evaluateAll(
        (svgs) =>
          svgs.filter(
            (svg) =>
              !svg.isConnected ||
              Math.abs(Number(svg.getAttribute('width')) - svg.parentElement!.clientWidth) > 1,
          ).length,
      );
    await expect.poll(misfits).toBe(0);
    expect(await labelFaults(charts)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
  expect(faults).toEqual([]);
  const { violations } = await new AxeBuilder({ page }).include('shard-shift').analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual(
    [],
  );
  // axe itself adds inline styles.
  faults = [];
});
