import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import { chartNames, drawChart, renderChart } from '../../../web/charts/registry.ts';
import { searchMap } from '../../../web/charts/scenes/map-search.ts';
import { engine } from '../../../web/engine/node-engine.ts';

const { document } = parseHTML('<html></html>');
const options = { width: 600, theme: 'light', document } as const;
const teaching = { version: 1, cost_model: 'teaching' } as const;
const small = { version: 1, cluster: { gpus: 8 }, search: { tp: [2], pp: [2], cp: [1], vpp: [1] } };

describe.each([
  ['the teaching formula', teaching],
  ['a real model', { ...small, phases: [{ seq: 8192, tokens: 1e9 }] }],
  ['a run where nothing fits', { ...teaching, phases: [{ seq: 2 ** 20, tokens: 1e9 }] }],
])('by name, for %s', (_, scenario) => {
  // The real model's search holds one layout, which leaves nothing to compare.
  const lacking = 'cost_model' in scenario ? 'calibration' : 'compare';
  const views = chartNames.filter((name) => name !== lacking);
  test.each(views)('%s finds every field that it reads', async (view) => {
    const file = await renderChart(view, { call: engine.call, scenario }, options);
    expect(file).toMatch(/^<svg.*<\/svg>\n$/);
    expect(file).not.toMatch(/NaN|undefined|Infinity|null/);
  });
});

test.each(['traffic', 'crossover', 'cluster'])(
  '%s says so where no layout is valid',
  async (view) => {
    const scenario = { ...small, search: { tp: [7] } };
    const { summary } = await drawChart(view, { call: engine.call, scenario }, options);
    expect(summary).toBe('This workload has no valid layout.');
  },
);

test('a saved chart of the teaching speedup says whose figure it is', async () => {
  const file = await renderChart('breakeven', { call: engine.call, scenario: teaching }, options);
  expect(file).toContain('2.62×');
  expect(file).toContain('teaching formula');
});

test('a saved map says so too, but not a real model’s', async () => {
  const caveat = async (scenario: any) =>
    (await drawChart('map', { call: engine.call, scenario }, options)).caveat;
  expect(await caveat(teaching)).toContain('teaching formula');
  expect(await caveat(small)).toBeUndefined();
});

test('an unknown name is bad input', async () => {
  await expect(
    drawChart('toString', { call: engine.call, scenario: teaching }, options),
  ).rejects.toThrow(/^view: "toString" is not one of filling, throughput, /);
});

test('a map searched in bands is the map searched whole, after a coarser draft', async () => {
  const question = { scenario: teaching, axis: 'gpus', pinned: 'tp=8,pp=1' } as const;
  const drafts: any[] = [];
  const work = {
    signal: new AbortController().signal,
    onProgress() {},
    onDraft: (draft: any) => drafts.push(draft.map),
  };
  const { grid, map } = await searchMap(engine, { ...question, costModel: 'teaching' }, work);
  const whole = await engine.call('map', { ...question, seqs: grid.seqs, values: grid.values });
  const named = ({ region, regions, ...amounts }: any) => ({
    ...amounts,
    labels: region.map((index: number) => regions[index]?.label),
  });
  expect(named(map)).toEqual(named(whole));
  const corner = whole.tokens_per_s[0];
  expect(drafts[0].tokens_per_s.slice(0, 5)).toEqual([
    corner,
    corner,
    corner,
    corner,
    whole.tokens_per_s[4],
  ]);
});

test('a layout that no batch suits is not said to be out of memory', async () => {
  const phases = [1024, 8192].map((seq) => ({ seq, tokens: 1e9, batch_tokens: 16384 }));
  const search = { pp: [1], cp: [1], tp: [1, 4] };
  const scenario = { version: 1, cluster: { gpus: 8 }, search, phases };
  const { summary } = await drawChart(
    'throughput',
    { call: engine.call, scenario: { ...scenario, baseline: 'dp=8' } },
    options,
  );
  expect(summary).toMatch(/your layout .* first fails at 8K tokens \(cannot run\)/);
});
