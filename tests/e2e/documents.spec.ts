import { expect, test } from '@playwright/test';
import { openExplorer, reportOf } from './support/page.ts';

const phase = { seq: 32_768, tokens: 1e9 };
const scenario = {
  version: 1,
  model: 'qwen3-0.6b',
  cluster: { gpus: 4 },
  training: { batch_tokens: 131_072 },
  phases: [phase],
};

test('documents come from the form or from pasted lengths, and Undo and Back take them back', async ({
  page,
}) => {
  const phases = async () => (await reportOf(page)).scenario.phases;
  await openExplorer(page, scenario);
  await page.getByRole('button', { name: 'Edit the scenario' }).click();
  const form = page.locator('ss-documents');
  const kind = form.getByLabel('Documents of mixed length');

  await kind.selectOption('long-tail');
  await expect(page.locator('ss-packing-view')).toBeVisible();
  await expect(page.locator('ss-throughput-view')).toHaveCount(0);
  await page.getByRole('slider', { name: /Tail/ }).press('Home');
  await expect.poll(phases).toEqual([{ ...phase, documents: { preset: 'long-tail', sigma: 0 } }]);
  await page.getByRole('button', { name: 'Back to the measured tail' }).click();
  await expect.poll(phases).toEqual([{ ...phase, documents: { preset: 'long-tail' } }]);

  await kind.selectOption('own');
  await form.getByLabel('Paste the lengths').fill('512\nmany');
  await form.getByRole('button', { name: 'Read', exact: true }).click();
  await expect(form.getByRole('alert')).toContainText('row 2');
  await form.getByLabel('Paste the lengths').fill('512\n20480');
  await form.getByRole('button', { name: 'Read', exact: true }).click();
  await expect.poll(phases).toEqual([{ ...phase, documents: { lengths: [512, 20_480] } }]);
  await page.goBack();
  await expect(kind).toHaveValue('long-tail');
  await kind.selectOption('none');
  await expect.poll(phases).toEqual([phase]);

  const box = page.locator('ss-import-view');
  await box.getByRole('textbox').fill('4096\n512');
  await box.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(box).toContainText('Read a trace of 2 steps');
  await box.getByRole('button', { name: 'Read as the lengths of documents' }).click();
  await expect(box).toContainText('Read the lengths of 2 documents');
  await expect
    .poll(async () => (await reportOf(page)).scenario)
    .toEqual({ ...scenario, phases: [{ ...phase, documents: { lengths: [4096, 512] } }] });
  await box.getByRole('button', { name: 'Undo the import' }).click();
  await expect.poll(async () => (await reportOf(page)).scenario).toEqual(scenario);
});
