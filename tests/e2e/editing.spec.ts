import { expect, type Locator, type Page, test } from '@playwright/test';
import { sample } from '../web/support/imports.ts';
import { allDrawn, openExplorer, reportOf, teaching } from './support/page.ts';
import { goTo } from './support/planning.ts';

const real = {
  version: 1,
  cluster: { gpus: 16 },
  phases: [{ seq: 4096, tokens: '500B' }],
};
const field = (within: Page | Locator, name: string) =>
  within.getByRole('textbox', { name, exact: true });
const scenarioOf = async (page: Page) => (await reportOf(page)).scenario;

async function openEditor(page: Page, scenario: object, ...parts: string[]) {
  await openExplorer(page, scenario);
  await page.getByRole('button', { name: 'Edit the scenario' }).click();
  const form = page.getByRole('complementary');
  for (const part of parts) await form.getByText(part, { exact: true }).click();
  return form;
}

async function type(box: Locator, text: string) {
  await box.selectText();
  await box.pressSequentially(text, { delay: 15 });
  await box.blur();
}

test('each kind of field takes commas, suffixes and units key by key, and Undo and Back lose nothing', async ({
  page,
}) => {
  const parts = ['The teaching formula’s constants', 'Switching', 'Limit the search'];
  const form = await openEditor(page, teaching, ...parts);
  const edits: [Locator, string, object][] = [
    [field(form, 'Memory of a GPU'), '1,200', { teaching: { capacity_bytes: 1.2e12 } }],
    [
      field(form, 'Between nodes (NIC)'),
      '3 Tbit/s',
      { teaching: { inter_node_bytes_per_s: 375e9 } },
    ],
    [field(form, 'Measurement noise'), '10%', { controller: { noise: 0.1 } }],
    [field(form, 'Cost of a switch'), '25 s', { switch: { seconds: 25 } }],
    [field(form, 'Hysteresis dwell'), '1h30m', { controller: { dwell_seconds: 5400 } }],
    [field(page.locator('ss-controls-view'), 'GPUs'), '1,024', { cluster: { gpus: 1024 } }],
    [field(form, 'Length of phase 6'), '32k', { phases: { 5: { seq: '32k' } } }],
    [field(form, 'Tensor (tp)'), '1, 2, 8', { search: { tp: [1, 2, 8] } }],
    [field(form, 'Compare against your own layout'), 'tp=8,pp=4', { baseline: 'tp=8,pp=4' }],
  ];
  const states = [await scenarioOf(page)];
  for (const [box, text, change] of edits) {
    await type(box, text);
    const scenario = await scenarioOf(page);
    expect({ ...scenario, phases: { ...scenario.phases } }).toMatchObject(change);
    states.push(scenario);
  }
  for (let step = edits.length - 1; step >= 0; step--) {
    if (step % 2) await page.goBack();
    else await form.getByRole('button', { name: 'Undo', exact: true }).click();
    await expect.poll(() => scenarioOf(page)).toEqual(states[step]);
  }
  await expect(field(form, 'Memory of a GPU')).toHaveValue('80');
  await form.getByRole('button', { name: 'Redo' }).click();
  await expect(field(form, 'Memory of a GPU')).toHaveValue('1,200');
  await reportOf(page);
  await page.goForward();
  await expect.poll(() => scenarioOf(page)).toEqual(states[2]);
});

test('Undo takes back a bad value alone, and a mended JSON draft keeps the form’s edits', async ({
  page,
}) => {
  const form = await openEditor(page, real, 'As JSON');
  const tokens = field(form, 'Tokens in phase 1');
  await type(tokens, '600 zillion');
  await expect(tokens).toHaveAccessibleDescription(/Tokens in phase 1: "600 zillion" is not a/);
  await type(field(form, 'GPUs'), '32');
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(tokens).toHaveValue('500B');
  expect(await scenarioOf(page)).toEqual({ ...real, cluster: { gpus: 32 } });

  await type(field(form, 'May differ by'), '70');
  await expect(page.getByText('May differ by: must be at most 50%, not 70%')).toHaveCount(2);
  await page.goBack();
  await expect(field(form, 'May differ by')).not.toHaveValue('70');

  const json = field(form, 'The scenario as JSON');
  const draft = (await json.inputValue()).replace('4096', '8192');
  await json.fill(`${draft} oops`);
  await expect(json).toHaveAttribute('aria-invalid', 'true');
  await type(field(form, 'GPUs'), '64');
  await json.fill(draft);
  expect(await scenarioOf(page)).toMatchObject({ cluster: { gpus: 64 }, phases: [{ seq: 8192 }] });
});

test('a slider stays under the pointer from end to end, also where nothing fits', async ({
  page,
}) => {
  await openExplorer(page, { ...real, model: 'llama-3.1-70b', cluster: { gpus: 256 } });
  const slider = page.getByRole('slider', { name: 'GPUs', exact: true });
  await slider.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await slider.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  for (const [share, fits] of [
    [0, false],
    [0.6, true],
    [0, false],
  ] as const) {
    await page.mouse.move(x + share * width, y + height / 2, { steps: 3 });
    await expect.poll(async () => (await reportOf(page)).plan.phases[0].adaptive.fits).toBe(fits);
    expect((await slider.boundingBox())!.y).toBeCloseTo(y, 0);
  }
  await page.mouse.up();
  await expect(page.locator('ss-verdict-view .callout button').first()).toBeInViewport();
});

test('a reload and Back keep the reader’s place', async ({ page }) => {
  await openExplorer(page);
  await allDrawn(page);
  const heading = page.getByRole('heading', { name: 'Is switching worth it?' });
  await heading.evaluate((element) => element.scrollIntoView({ block: 'start' }));
  await expect.poll(() => page.evaluate(() => history.state.scrollY)).toBeGreaterThan(1000);
  const { y } = (await heading.boundingBox())!;
  const moved = async () => Math.abs((await heading.boundingBox())!.y - y);
  await page.reload();
  await reportOf(page);
  await allDrawn(page);
  await expect.poll(moved).toBeLessThan(3);
  await page.goto('./article.html');
  await page.goBack();
  await reportOf(page);
  await allDrawn(page);
  await expect.poll(moved).toBeLessThan(3);
});

test('a file is imported while the Hub hangs, and its layout is the run to calibrate', async ({
  page,
}) => {
  // The request never leaves, and is never answered.
  await page.route('https://huggingface.co/**', () => {});
  await openExplorer(page, real);
  const view = page.locator('ss-import-view');
  await page.getByRole('heading', { name: 'Planning a run?' }).scrollIntoViewIfNeeded();
  await view.getByRole('textbox').fill('acme/slow');
  await view.getByRole('textbox').press('Enter');
  await expect(view.getByText('Reading…')).toBeVisible();
  const script = {
    name: 'run.sh',
    mimeType: 'text/plain',
    buffer: Buffer.from(sample('pretrain.sh')),
  };
  await view.getByLabel('choose files').setInputFiles(script);
  await expect(view.getByRole('status').first()).toContainText('It replaces your 1 phase');
  await reportOf(page);

  await goTo(page, 'Trust');
  await page.getByRole('tab', { name: 'Calibrate to your cluster' }).click();
  await expect(page.getByLabel('The run that you measured')).toHaveValue('yours');
  await expect(page.getByText(/For one step of dp 4.*recompute full/)).toBeVisible();
  await page.getByLabel('Measured step time').fill('10 min');
  await page.getByRole('button', { name: 'Calibrate', exact: true }).click();
  await expect(page.getByRole('alert')).toContainText('10 min is far from');
  expect(await scenarioOf(page)).not.toHaveProperty('calibration');

  await page.goBack();
  await expect.poll(() => scenarioOf(page)).toEqual(real);
  await page.getByRole('heading', { name: 'Planning a run?' }).scrollIntoViewIfNeeded();
  await expect(view.getByText('It replaces')).toHaveCount(0);
});
