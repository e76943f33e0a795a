import { expect, test } from 'vitest';
import { hostCells } from '../../web/charts/map/regions.ts';
import { questionsFor } from '../../web/components/explorer/questions.ts';
import { openTask, taskOf } from '../../web/components/explorer/tasks.ts';
import { setControl } from '../../web/components/fields/controls.ts';
import { meaningOf } from '../../web/components/wording/symbols.ts';
import { engine } from '../../web/engine/node-engine.ts';
import { answered, catalog, storeOf } from './support/stores.ts';

const example = (wanted) => catalog.examples.find(({ name }) => name === wanted)!.scenario;
const teaching = example('teaching');
const viewsOf = (store) =>
  questionsFor(store).flatMap(({ views, tabs }) => [...views, ...tabs.flatMap((tab) => tab.views)]);

test.each([
  ['teaching', 'learn', ['launch', 'sizing', 'calibration', 'ladder']],
  ['qlora-4090', 'tune', ['map', 'traffic', 'worth', 'timeline', 'compare']],
  ['llama-8b-long-context', 'plan', ['ladder']],
])('%s opens for %s, without %j unless a link names them', async (name, task, spared) => {
  const store = await storeOf(example(name));
  expect(taskOf(store)).toBe(task);
  expect(viewsOf(store).filter((view) => spared.includes(view))).toEqual([]);
  store.setView({ tabs: spared });
  expect(viewsOf(store)).toEqual(expect.arrayContaining(spared));
});

test('an edit never changes the task, and each door keeps its own scenario', async () => {
  const store = await storeOf(example('fine-tune'));
  store.set('cluster.gpus', 128);
  await answered(store);
  const edited = store.scenario;
  for (const task of ['learn', 'watch', 'plan', 'tune'] as const) {
    openTask(store, task);
    await answered(store);
    expect(taskOf(store)).toBe(task);
  }
  expect(store.scenario).toEqual(edited);
});

test.each([
  [
    [512, 1024, 16_384],
    [3, 100, 4096, 2 ** 16],
  ],
  [
    [8192, 8192, 1000, 1001],
    [1, 12, 12_288, 8192],
  ],
])('the length control keeps the order of %j', async (seqs, values) => {
  const store = await storeOf({ ...teaching, phases: seqs.map((seq) => ({ seq, seconds: 60 })) });
  for (const value of values) {
    setControl('seq', store, value);
    await answered(store);
    const now = store.report!.plan.phases.map(({ seq }) => seq);
    expect(Math.max(...now)).toBe(value);
    for (const [a, b] of seqs.flatMap((_, a) => seqs.map((_, b) => [a, b]))) {
      if (seqs[a] <= seqs[b]) expect(now[a]).toBeLessThanOrEqual(now[b]);
    }
  }
  const scale = values.at(-1)! / Math.max(...seqs);
  expect(store.report!.plan.phases.map(({ seq }) => seq)).toEqual(seqs.map((seq) => seq * scale));
});

test.each([
  [teaching, {}],
  [
    { version: 1, training: { mtp_layers: 1 } },
    { tp: 2, pp: 2, cp: 2, vpp: 2 },
  ],
  [{ version: 1, model: 'qwen3.5-9b', training: { framework: 'deepspeed' } }, { zero: 3 }],
  [{ version: 1, model: 'qwen3-30b-a3b' }, { ep: 8 }],
  [{ version: 1, training: { framework: 'fsdp', offload: ['activations', 'optimizer'] } }, {}],
])('every symbol of every formula has a meaning: %j', async (scenario, layout) => {
  const { terms } = await engine.call('explain', { scenario, phase: 0, layout, matrix: false });
  const unexplained = Object.values(terms)
    .flat()
    .flatMap((term) => term.inputs.filter(({ symbol }) => !meaningOf(term, symbol)));
  expect(unexplained).toEqual([]);
});

test('a speck of the map is drawn in the region around it, but never where nothing fits', () => {
  const regions = [...'aaaa', ...'abaa', ...'aaa', ''];
  expect(hostCells(regions, 4).map((host) => regions[host])).toEqual([...'a'.repeat(11), '']);
});
