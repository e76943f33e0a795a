import { expect, test } from '@playwright/test';
import { reportOf } from './support/page.ts';
import { choose, fill, goTo, startPlanning } from './support/planning.ts';

test('an engineer fine-tunes 8B with FSDP, and learns what a second node is worth', async ({
  page,
}) => {
  const form = await startPlanning(page, [['4k', '500M']]);
  await choose(form, 'Model', 'llama-3.1-8b');
  await choose(form, 'Framework', 'Accelerate FSDP2');
  await fill(form, 'Batch', '512k');
  await fill(form, 'GPUs', '8');
  await expect(form.getByText('LoRA and offload are not modelled')).toBeVisible();
  const best = async () => (await reportOf(page)).plan.phases[0].adaptive;
  const oneNode = await best();

  await goTo(page, 'What wins');
  await page.getByRole('tab', { name: 'Cluster size' }).click();
  const sizing = page.locator('ss-sizing-view');
  await sizing.getByRole('button', { name: /^Table/ }).click();
  const gpuHours = async (gpus: number) => {
    const row = sizing.getByRole('row', { name: new RegExp(`^H100 SXM ${gpus} `) });
    return Number(await row.getByRole('cell').last().innerText());
  };
  const extraCost = (await gpuHours(16)) / (await gpuHours(8));
  expect(extraCost).toBeGreaterThanOrEqual(1);
  expect(extraCost).toBeLessThan(1.2);

  await fill(form, 'GPUs', '16');
  expect((await best()).tokens_per_s / oneNode.tokens_per_s).toBeCloseTo(2 / extraCost, 1);

  // On slow Ethernet the weights are sharded within each node, and the second node gains less.
  await fill(form, 'Its speed for each GPU', '25');
  const slow = await best();
  expect(slow.layout).toMatchObject({ dp: 16, shard_group: 8 });
  expect(slow.tokens_per_s / oneNode.tokens_per_s).toBeLessThan(1.9 / extraCost);

  await goTo(page, 'Launch');
  await expect(page.locator('ss-launch-view')).toContainText(
    /num_machines: 2.*dp_replicate_size: 2.*dp_shard_size: 8/s,
  );
});
