import AxeBuilder from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';
import { allDrawn, door, enter, openExplorer, teaching } from './support/page.ts';

const scenario = {
  version: 1,
  model: 'llama-3.1-8b',
  phases: [8192, 131072, 524288].map((seq) => ({ seq, tokens: 1e10 })),
};

/** Small, so that its documents are placed quickly. */
const mixed = {
  version: 1,
  model: 'qwen3-0.6b',
  beside: 'qwen3-1.7b',
  cluster: { gpus: 4 },
  training: { batch_tokens: 131_072 },
  search: { pp: [1], micro_batch: [1], recompute: ['none'] },
  phases: [{ seq: 32_768, tokens: 1e9, documents: 'long-tail' }],
};
const faulty = { ...teaching, controller: { fault: { kind: 'in_node', factor: 16 } } };

const PANELS = [['ss-question', '[role="tabpanel"]'], ['.tour, aside']];
const FIRST_SCREEN = [['.article > :not(ss-question)']];

/** Shows each tab with a step of the tour, each door, and what only a file or a setting brings. */
async function eachState(page: Page, check: (changed: string[][]) => Promise<void>) {
  await openExplorer(page, scenario, { step: 1 });
  await allDrawn(page);
  const lists = await page.getByRole('tablist').all();
  const tabs = await Promise.all(lists.map((list) => list.getByRole('tab').count()));
  const rounds = Math.max(...tabs);
  for (let round = 0; round < rounds; round++) {
    await page.getByRole('button', { name: `Step ${round + 1}:` }).click();
    for (const [index, list] of lists.entries()) {
      if (round < tabs[index]) await list.getByRole('tab').nth(round).click();
    }
    if (round === rounds - 1) {
      await page.getByRole('button', { name: 'Edit the scenario' }).click();
      await allDrawn(page);
      const closed = page.getByRole('complementary').locator('details:not([open]) > summary');
      while (await closed.count()) await closed.first().click();
    }
    await allDrawn(page);
    await check(round === 0 ? [] : PANELS);
  }
  await page.getByRole('button', { name: 'Done' }).click();
  for (const name of ['Check a running job', 'Fine-tune', 'Learn']) {
    await enter(page, name);
    await allDrawn(page);
    await check(FIRST_SCREEN);
  }
  for (const log of ['wandb.csv', 'megatron.log']) {
    await page.locator('ss-import-view #files').setInputFiles(`tests/data/logs/${log}`);
    await expect(page.locator('ss-watch-view')).toContainText(
      log === 'wandb.csv' ? 'a table' : 'slowdown',
    );
    await check(FIRST_SCREEN);
  }
  await openExplorer(page, mixed);
  await expect(page.getByText('now σ')).toBeAttached();
  await check(FIRST_SCREEN);
  await openExplorer(page, faulty, { chart: 'timeline' });
  await expect(page.getByText('finds NVLink,')).toBeAttached();
  await check([['ss-question', 'ss-mount[name="timeline"]']]);
}

for (const colorScheme of ['light', 'dark'] as const) {
  test(`no view has a serious violation or overflows sideways, in ${colorScheme}`, async ({
    page,
  }) => {
    test.slow();
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    // Between them the two themes cover the three widths, and axe sees a phone and a desk.
    const [home, ...others] = colorScheme === 'light' ? [1440, 768] : [375];
    const resize = (width: number) => page.setViewportSize({ width, height: 900 });
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    await resize(home);
    await eachState(page, async (changed) => {
      const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
      // After the whole page, only what has changed.
      for (const part of changed) {
        axe.include({ fromShadowDom: ['shard-shift', 'ss-explorer-view', ...part] } as any);
      }
      const { violations } = await axe.analyze();
      const serious = violations.filter(
        ({ impact }) => impact === 'serious' || impact === 'critical',
      );
      expect
        .soft(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}`)))
        .toEqual([]);
      for (const width of [...others, home]) {
        await resize(width);
        await expect.poll(overflow).toBeLessThanOrEqual(0);
      }
    });
    expect(errors).toEqual([]);
  });
}

test('the keyboard reaches the editor, the tabs and a term’s meaning', async ({ page }) => {
  await openExplorer(page);
  const edit = page.getByRole('button', { name: 'Edit the scenario' });
  await edit.press('Enter');
  await expect(page.getByRole('heading', { name: 'The scenario' })).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(edit).toBeFocused();

  await door(page, 'Check a running job').press('Tab');
  await expect(page.getByRole('tooltip')).toContainText('Sequence length');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('tooltip')).toHaveCount(0);

  await page.getByRole('tab', { name: 'The cluster' }).press('ArrowRight');
  await expect(page.getByRole('tab', { name: 'Compare two', selected: true })).toBeFocused();
});
