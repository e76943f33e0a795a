import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page, test } from '@playwright/test';
import { listen } from '../../web/cli/static-server.ts';
import { mockHub, sample, samplePath } from '../web/support/imports.ts';
import { openExplorer, reportOf } from './support/page.ts';

async function importView(page: Page) {
  await openExplorer(page, { version: 1 });
  await page.getByRole('button', { name: 'bring your own files' }).click();
  const view = page.locator('ss-import-view');
  await expect(view.getByRole('textbox')).toBeVisible();
  return view;
}

/** Sends the page a drop of a file, or a paste of text, away from any field. */
function send(page: Page, kind: 'drop' | 'paste', text: string) {
  return page.evaluate(
    ([type, content]) => {
      const data = new DataTransfer();
      if (type === 'drop') data.items.add(new File([content], 'config.json'));
      else data.setData('text', content);
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      document.body.dispatchEvent(
        type === 'drop' ? new DragEvent(type, options) : new ClipboardEvent(type, options),
      );
    },
    [kind, text],
  );
}

const scenarioOf = async (page: Page) => (await reportOf(page)).scenario;

test('a config dropped anywhere is planned, a table pasted anywhere follows, and undo goes back', async ({
  page,
}) => {
  await openExplorer(page);
  const view = page.locator('ss-import-view');
  await expect(view).toBeAttached();
  await send(page, 'drop', sample('config.json'));
  await expect(view.getByRole('status')).toContainText('has 12 layers');
  await expect.poll(async () => (await reportOf(page)).plan.cost_model).toBe('transformer');

  await send(page, 'paste', 'Seq\tTokens\n8k\t1,5E+11\n');
  await expect
    .poll(async () => (await scenarioOf(page)).phases)
    .toEqual([{ seq: 8192, tokens: 1.5e11 }]);
  await view.getByRole('button', { name: 'Undo the import' }).click();
  await expect.poll(async () => Object.keys(await scenarioOf(page))).toEqual(['version', 'model']);
});

test('bad input names its cause, and loses neither the text nor the scenario', async ({ page }) => {
  const view = await importView(page);
  const before = await scenarioOf(page);
  const table = 'seq,tokens\n<img src=x>,1T';
  await view.getByRole('textbox').fill(table);
  await view.getByRole('button', { name: 'Import' }).click();
  await expect(view.getByRole('alert')).toContainText(
    'row 2, column seq: "<img src=x>" is not a number',
  );
  await expect(view.getByRole('textbox')).toHaveValue(table);
  expect(await scenarioOf(page)).toEqual(before);
});

test('a Hub name fetches its config, and a gated model says so', async ({ page }) => {
  const hub = await listen(mockHub, 0);
  // The request never leaves: the local mock answers in the Hub's place.
  await page.route('https://huggingface.co/**', async (route) => {
    const url = new URL(new URL(route.request().url()).pathname, hub.url).href;
    await route.fulfill({ response: await route.fetch({ url }) });
  });
  const view = await importView(page);
  for (const [name, role, text] of [
    ['acme/gated', 'alert', 'is gated'],
    ['acme/tiny', 'status', 'acme/tiny has 12 layers'],
  ] as const) {
    await view.getByRole('textbox').fill(name);
    await view.getByRole('textbox').press('Enter');
    await expect(view.getByRole(role)).toContainText(text);
  }
  await hub.close();
});

test('an engineer brings a script, sees why it is slower, and leaves with flags', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const view = await importView(page);
  await view.getByLabel('choose files').setInputFiles(samplePath('pretrain.sh'));
  await expect(view.getByRole('row', { name: /^Yours/ })).toContainText('dp 4 · tp 8 · pp 4');
  await expect(view.getByText(/faster than.*recomputation/s)).toBeVisible();
  const { yours } = (await reportOf(page)).plan;
  const gain = `${yours.speedup.toFixed(2)}×`;
  await expect(view.getByText(/retuning alone gives/)).toContainText(`${gain} in all`);
  await expect(page.locator('ss-verdict-view .figure').first()).toContainText(
    `${gain}the speed of your job`,
  );
  const memoryOf = (row: Locator) =>
    row.innerText().then((text) => text.match(/([\d.]+)\sGiB/)![1]);
  await expect(page.getByRole('table', { name: 'The plan for each phase' })).toContainText(
    await memoryOf(view.getByRole('row', { name: /^The plan/ })),
  );
  await view.getByText('Ignored flags').click();
  await expect(view.getByText('--lr', { exact: true })).toBeVisible();

  await page.getByRole('button', { name: 'Launch', exact: true }).click();
  const launch = page.locator('ss-launch-view');
  await expect(
    launch.getByRole('heading', { name: /steps 1 to [\d,]+, on 16 nodes/ }),
  ).toBeVisible();
  await launch.getByRole('button', { name: 'Copy layout.sh' }).click();
  const { tp } = (await reportOf(page)).plan.phases[0].adaptive.layout;
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    `--tensor-model-parallel-size ${tp}\n`,
  );

  await launch.getByLabel('Launch with').selectOption('deepspeed');
  await expect(launch.getByText(/is refused:.*The best that it can express/s)).toBeVisible();
  const download = page.waitForEvent('download');
  await launch.getByRole('button', { name: 'Download ds_config.json' }).click();
  const config = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  await expect(launch).toContainText(
    `--gradient_accumulation_steps ${config.gradient_accumulation_steps}`,
  );

  const script = page.waitForEvent('download');
  await launch.getByRole('button', { name: 'Download run.sbatch' }).click();
  expect(await readFile(await (await script).path(), 'utf8')).toContain('#SBATCH --nodes=16');
});

test('a recipe waits for its config, and is read again with the GPUs that the reader supplies', async ({
  page,
}) => {
  const view = await importView(page);
  await send(page, 'paste', sample('axolotl.yml').replace('Qwen/Qwen3-8B', 'acme/tiny'));
  await expect(view.getByRole('alert')).toContainText('"acme/tiny" is not among the presets');
  await send(page, 'drop', sample('config.json'));
  await expect(view.getByRole('status')).toContainText(/As it stands, your job fits.*12 layers/s);

  await view.getByLabel('Kind of GPU').selectOption('rtx-4090');
  await view.getByLabel('Number of GPUs').fill('2');
  await view.getByRole('button', { name: 'Read again' }).click();
  await expect(view.getByRole('status')).toContainText(/fits on 2 × .*4090/);
  await expect.poll(async () => (await scenarioOf(page)).baseline).toMatchObject({ dp: 2 });
});
