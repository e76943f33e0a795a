import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { reportOf } from './support/page.ts';
import { choose, fill, goTo, startPlanning } from './support/planning.ts';

test('an engineer plans Qwen3-30B-A3B on 96 H200s, calibrates, and leaves with flags', async ({
  page,
}) => {
  const form = await startPlanning(page, [
    ['4k', '500B'],
    ['128k', '30B'],
  ]);
  await choose(form, 'Model', 'qwen3-30b-a3b');
  await choose(form, 'Accelerator', 'H200 SXM');
  await fill(form, 'GPUs', '96');
  await form.getByRole('button', { name: 'Done' }).click();
  const verdict = page.locator('ss-verdict-view');
  await expect(verdict).toContainText(/qwen3-30b-a3b.*96\s×\sH200.*4K to 128K/s);
  await expect(verdict).toContainText('outside the measured runs');
  await expect(page.getByRole('tab', { name: 'Fine-tuning' })).toHaveCount(0);
  const phases = async () => (await reportOf(page)).plan.phases.map((phase: any) => phase.adaptive);
  const predicted = await phases();

  await page.getByLabel('Phase shown').selectOption({ index: 0 });
  await goTo(page, 'Trust');
  const bandPercent = async () => {
    const sentence = await page.getByText(/At 4K tokens, expect/).innerText();
    return Number(sentence.match(/within ([\d.]+)%/)![1]);
  };
  const publishedBand = await bandPercent();
  const measured = predicted[0].step_time_s * 1.3;
  await page.getByRole('tab', { name: 'Calibrate to your cluster' }).click();
  await page.getByLabel('Measured step time').fill(measured.toFixed(3));
  await page.getByRole('button', { name: 'Calibrate', exact: true }).click();
  await page.getByRole('button', { name: 'Yes, use this time' }).click();
  await expect.poll(bandPercent).toBeLessThan(publishedBand);
  const calibrated = await phases();
  expect(calibrated[0].step_time_s / measured).toBeCloseTo(1, 1);
  expect(calibrated[1].step_time_s).toBeGreaterThan(predicted[1].step_time_s);

  await goTo(page, 'Launch');
  const launch = page.locator('ss-launch-view');
  for (const [index, seq] of [4096, 131_072].entries()) {
    await launch.getByRole('list', { name: 'Launches' }).getByRole('button').nth(index).click();
    await expect(launch).toContainText(`Launch ${index + 1} of 2`);
    const download = page.waitForEvent('download');
    await launch.getByRole('button', { name: 'Download layout.sh' }).click();
    const script = await readFile(await (await download).path(), 'utf8');
    const value = (name: string) => Number(script.match(new RegExp(`${name}[ =](\\d+)`))?.[1]);
    const { dp, tp, pp, cp, ep, idle_gpus } = calibrated[index].layout;
    expect(
      ['tensor-model', 'pipeline-model', 'context', 'expert-model'].map((axis) =>
        value(`--${axis}-parallel-size`),
      ),
    ).toEqual([tp, pp, cp, ep]);
    expect(value('--seq-length')).toBe(seq);
    expect(value('NNODES') * value('GPUS_PER_NODE') + idle_gpus).toBe(96);
    expect(value('--global-batch-size') % (dp * value('--micro-batch-size'))).toBe(0);
  }
  await expect(launch).toContainText('RoPE');
});
