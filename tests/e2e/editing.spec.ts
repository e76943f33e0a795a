import { expect, type Locator, type Page, test } from '@playwright/test';
import { sample } from '../web/support/imports.ts';
import { allDrawn, openExplorer, reportOf, teaching } from './support/page.ts';
import { choose, fill, goTo, startPlanning } from './support/planning.ts';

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
  await page.getByRole('heading', { name: 'Your own files' }).scrollIntoViewIfNeeded();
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
  await page.getByRole('heading', { name: 'Your own files' }).scrollIntoViewIfNeeded();
  await expect(view.getByText('It replaces')).toHaveCount(0);
});

test('the form, the cluster’s size and the launch agree on what a second node is worth', async ({
  page,
}) => {
  const form = await startPlanning(page, [['4k', '500M']]);
  await choose(form, 'Model', 'llama-3.1-8b');
  await choose(form, 'Framework', 'Accelerate FSDP2');
  await fill(form, 'Batch', '512k');
  await fill(form, 'GPUs', '8');
  const best = async () => (await reportOf(page)).plan.phases[0].adaptive;
  const oneNode = await best();

  await goTo(page, 'What wins');
  await page.getByRole('tab', { name: 'Cluster size' }).click();
  const answer = page.locator('ss-sizing-view').getByRole('listitem');
  const secondNodeGain = async () => {
    const sentence = await answer.innerText();
    return Number(sentence.match(/Your 8\sGPUs.*Twice as many.*?([\d.]+)× as fast/s)![1]);
  };
  const gain = await secondNodeGain();
  expect(gain).toBeGreaterThan(1.7);
  expect(gain).toBeLessThan(2.1);

  // On slow Ethernet a second node gains less, and the weights are sharded within each node.
  await fill(form, 'NIC speed for each GPU', '25');
  await expect.poll(secondNodeGain).toBeLessThan(gain - 0.1);
  const slowGain = await secondNodeGain();
  await fill(form, 'GPUs', '16');
  const twoNodes = await best();
  expect(twoNodes.tokens_per_s / oneNode.tokens_per_s).toBeCloseTo(slowGain, 1);

  await goTo(page, 'Launch');
  await expect(page.locator('ss-launch-view')).toContainText(
    /num_machines: 2.*dp_replicate_size: 2.*dp_shard_size: 8/s,
  );
});

test('the form shows a field only where it applies', async ({ page }) => {
  const form = await startPlanning(page, [['4k', '50M']]);
  const shows = async (label: string, change: () => Promise<unknown>) => {
    await expect(form.getByLabel(label)).toHaveCount(0);
    await change();
    await expect(form.getByLabel(label)).toBeVisible();
  };
  await shows('LoRA rank', () => choose(form, 'Method', 'LoRA'));
  await shows('FP8 recipe', () => choose(form, 'Precision', 'FP8'));
  await shows('Host memory of a server', () => form.getByLabel('Offload the optimizer').check());
  await shows('Activations offloaded', () => form.getByLabel('Offload the activations').check());
  await fill(form, 'GPUs', '8');
  await shows('Fabric', () => fill(form, 'GPUs', '16'));
  expect((await reportOf(page)).resolved.scenario.training).toMatchObject({
    method: 'lora',
    offload: ['activations', 'optimizer'],
  });
  const consumer = form.locator('optgroup[label="Consumer"] option');
  await expect(consumer).toHaveText(['RTX 3090', 'RTX 4090', 'RTX 5090']);
});
