import { describe, expect, test, vi } from 'vitest';
import { controls, rangeOf, setControl, shownValue } from '../../web/components/fields/controls.ts';
import { sliderStops } from '../../web/components/fields/slider-stops.ts';
import { joinGroup } from '../../web/components/state/group.ts';
import { Latest, retryAll } from '../../web/components/state/latest.ts';
import { badInput } from '../../web/engine/errors.ts';
import { answered, storeOf } from './support/stores.ts';

const teaching = { version: 1, cost_model: 'teaching' };
const real = { version: 1, cluster: { gpus: 8 }, phases: [{ seq: 4096, tokens: 1e9 }] };

async function pair(name: string) {
  const stores = [await storeOf(teaching), await storeOf(real)];
  for (const store of stores) joinGroup(name, store);
  return stores;
}

describe('a group of a teaching figure and a real one', () => {
  test.each([
    ['memory', 'teaching.capacity_bytes', 1e9, 'cluster.accelerator.memory_gib'],
    ['network', 'teaching.inter_node_bytes_per_s', 1e9 / 8, 'cluster.inter_node_gbit_per_gpu'],
    ['switch', 'switch.seconds', 1, 'switch.startup_seconds'],
    ['seq', 'phases[5].seq', 1, 'phases[0].seq'],
  ] as const)('moves %s in both, from either', async (name, taught, scale, modelled) => {
    const [toy, job] = await pair(name);
    setControl(name, toy, 128 * scale);
    await answered(toy, job);
    expect(job.resolved(modelled)).toBe(128);
    job.set(modelled, 256);
    await answered(toy, job);
    expect(toy.resolved(taught)).toBe(256 * scale);
    expect([shownValue(name, toy), shownValue(name, job)]).toEqual([256, 256]);
  });

  test('passes on typed text once it is a number, and never a mistake', async () => {
    const [toy, job] = await pair('typed');
    job.set('cluster.inter_node_gbit_per_gpu', 'fast');
    await answered(toy, job);
    expect([Boolean(job.problem), toy.scenario]).toEqual([true, teaching]);
    job.set('cluster.inter_node_gbit_per_gpu', '1,600');
    await answered(toy, job);
    expect(toy.resolved('teaching.inter_node_bytes_per_s')).toBe(200e9);
  });

  test('leaves alone a member that has no such control', async () => {
    const [toy, job] = await pair('menus');
    job.set('model', 'gpt2');
    job.set('price.per_gpu_hour', 3);
    expect(toy.scenario).toEqual(teaching);
  });

  test('repeats the length and the phase for a member that starts later', async () => {
    const [early, late] = [await storeOf(teaching), await storeOf(teaching)];
    joinGroup('late', early);
    for (const [phase, seq] of [
      [1, 4096],
      [0, 6144],
    ]) {
      early.setView({ phase });
      setControl('seq', early, seq);
    }
    expect(early.scenario.phases?.[0].seq).toBe(192);
    joinGroup('late', late);
    expect([late.scenario, late.view]).toEqual([early.scenario, early.view]);
  });
});

describe('a slider reaches the scenario’s own value', () => {
  test.each([
    ['gpus', { gpus: 512 }, { min: 16, max: 128 }, 512],
    ['gpus', { gpus: 8 }, { min: 16, max: 128 }, 8],
    ['gpus', { gpus: 4 }, undefined, 4],
    ['memory', { gpus: 8, accelerator: { memory_gib: 141 } }, undefined, 141],
    ['network', { gpus: 8, inter_node_gbit_per_gpu: 10 }, undefined, 10],
  ] as const)('%s of %j within %j', async (name, cluster, bounds, own) => {
    const store = await storeOf({ ...real, cluster });
    const stops = sliderStops(rangeOf(store, name, bounds)!);
    expect(stops).toContain(own);
    expect(stops).toEqual(stops.toSorted((a, b) => a - b));

    store.set(controls[name](store).path, stops[2]);
    await answered(store);
    expect(sliderStops(rangeOf(store, name, bounds)!)).toEqual(stops);
  });
});

test('one retry asks again every question that failed through no fault of its input', async () => {
  let online = false;
  const bad = vi.fn(() => Promise.reject(badInput('gpus', 'must be at least 1')));
  const answers = [1, 2, 3].map(() => new Latest<string>(() => {}));
  answers[0].ask(bad);
  for (const answer of answers.slice(1)) {
    answer.ask(async () => (online ? 'answered' : Promise.reject(new Error('no network'))));
  }
  const settled = () => vi.waitUntil(() => answers.every(({ pending }) => !pending));
  await settled();
  online = true;
  retryAll();
  await settled();
  expect(answers.map(({ result }) => result)).toEqual([undefined, 'answered', 'answered']);
  expect(bad).toHaveBeenCalledOnce();
});
