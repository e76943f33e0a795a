import { expect, type Page } from '@playwright/test';
import { type Hosts, test } from './support/host.ts';
import { openExplorer, reportOf } from './support/page.ts';

/** A page with `engine`, and with `startSlowCall`, which resolves once its work is under way. */
async function openEngine(page: Page, hosts: Hosts) {
  const site = await hosts.site();
  await page.goto(await hosts.blog(''));
  await page.addScriptTag({
    content: `
      var engine, teaching = { version: 1, cost_model: 'teaching' };
      var loaded = import('${site.url}api.js').then(async (api) => { engine = await api.load(); });
      var speedup = async () => (await engine.plan(teaching)).speedup.toFixed(2);
      var slow = { cancel: new AbortController(), outcome: 'running' };
      var startSlowCall = () => new Promise((onProgress) => {
        const phases = Array.from({ length: 1000 }, (_, i) => ({ seq: 4096 + 64 * i, tokens: 1e9 }));
        engine
          .simulate({ version: 1, model: 'deepseek-v3', cluster: { gpus: 2048 }, phases },
            { signal: slow.cancel.signal, onProgress })
          .then(() => 'done', (error) => error.name)
          .then((outcome) => { slow.outcome = outcome; });
      });`,
  });
  await page.evaluate('loaded');
  return () => site.requests.flatMap((path) => /(core|full)-.*\.wasm$/.exec(path)?.[1] ?? []);
}

test('a quick command does not wait for a long one, which can be cancelled', async ({
  page,
  hosts,
}) => {
  const fetchedModules = await openEngine(page, hosts);
  expect(await page.evaluate('speedup()')).toBe('2.62');
  expect(fetchedModules()).toEqual(['core']);

  await page.evaluate('startSlowCall()');
  const busy = page.workers().at(-1)!;
  expect(await page.evaluate('speedup()')).toBe('2.62');
  expect(await page.evaluate('slow.outcome')).toBe('running');

  await Promise.all([busy.waitForEvent('close'), page.evaluate('slow.cancel.abort()')]);
  expect(await page.evaluate('slow.outcome')).toBe('AbortError');
  expect(await page.evaluate('engine.simulate(teaching)')).toHaveProperty('policies.optimal');
  expect(fetchedModules()).toEqual(['core', 'full']);
});

test('a worker that dies is replaced, without fetching the engine again', async ({
  page,
  hosts,
}) => {
  const fetchedModules = await openEngine(page, hosts);
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent('close'), worker.evaluate('setTimeout(() => close())')]);
  expect(await page.evaluate('speedup()')).toBe('2.62');
  expect(fetchedModules()).toEqual(['core']);
});

test('a slow plan shows its count, and cancelling it keeps the edit', async ({ page }) => {
  await openExplorer(page);
  await page.locator('shard-shift').evaluate(({ store }: any) => {
    const phases = Array.from({ length: 1000 }, (_, i) => ({ seq: 4096 + 64 * i, tokens: 1e9 }));
    store.replace({ version: 1, model: 'deepseek-v3', cluster: { gpus: 2048 }, phases });
  });
  // On a slow machine, a view below has a line of its own.
  const line = page.locator('ss-progress', { hasText: /\d of 1,000 phases/ });
  await line.getByRole('button', { name: 'Cancel' }).press('Enter');
  await expect(page.getByText('Your edit is kept')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Run again' })).toBeFocused();
  await expect(page.locator('shard-shift')).toHaveAttribute('data-state', 'cancelled');
  await page.getByRole('button', { name: 'Undo the edit' }).click();
  expect(await reportOf(page)).toHaveProperty('plan.cost_model', 'teaching');
});
