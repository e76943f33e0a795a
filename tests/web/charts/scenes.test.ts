import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { panelsOf, renderChart, seenOf, sharedViews } from '../../../web/charts/registry.ts';
import { openTabs, withOpenTab } from '../../../web/charts/scenes/seen.ts';
import { toPicture } from '../../../web/charts/svg-file.ts';
import { queryOf, savedQuery } from '../../../web/components/parts/layout-query.ts';
import { engine } from '../../../web/engine/node-engine.ts';

const { document } = parseHTML('<html></html>');
const options = { width: 358, theme: 'light', document } as const;
const { call } = engine;
const teaching = { version: 1, cost_model: 'teaching' };
const real = {
  version: 1,
  model: 'qwen3-0.6b',
  cluster: { gpus: 8, accelerator: 'l40s' },
  search: { tp: [2], pp: [2], cp: [1], vpp: [1] },
  phases: [{ seq: 8192, tokens: 1e9 }],
};
const pictured = Object.keys(sharedViews).filter((name) => sharedViews[name].scene);

async function pictureOf(name: string, scenario: any, view = {}) {
  const picture = toPicture(
    await panelsOf(name, await seenOf({ call, scenario, view }), call),
    options,
  );
  const lines = [...picture.svg.matchAll(/<text[^>]*>([^<]+)/g)].map(([, line]) => line);
  return { ...picture, words: lines.join(' ') };
}

test.each(pictured.filter((name) => name !== 'accuracy'))(
  'the picture of %s says what it is of',
  async (name) => {
    expect((await pictureOf(name, teaching)).words).toMatch(/The teaching formula.* predicted/);
    const layouts = name === 'compare' ? { pins: ['tp=2,pp=2,zero=0', 'tp=2,pp=2,zero=1'] } : {};
    const { words, description } = await pictureOf(name, real, layouts);
    for (const text of [words, description])
      expect(text).toMatch(/qwen3-0\.6b on .*L40S.* predicted/);
    if (['throughput', 'morph', 'breakdown', 'compare', 'cluster', 'traffic'].includes(name)) {
      expect(words).toMatch(/on 8 × [^,]*L40S[^,]*, dp 2 · tp 2 · pp 2/);
    }
  },
);

test.each([
  ['map', teaching, { map_axis: 'memory_gib' }, /memory/i],
  ['map', teaching, { map_mode: 'pp' }, /The best layout’s pipeline degree/],
  ['map', teaching, { map_mode: 'loss', pins: ['tp=4,pp=8'] }, /holding tp 4 · pp 8/],
  ['sizing', real, { deadline_days: 3 }, /deadline: 3 days/],
  ['sizing', real, { accelerators: ['h100-sxm'] }, /qwen3-0.6b on [^,]*H100/],
  ['traffic', teaching, { switch: 2 }, /switching from dp 32 · tp 2 to dp 16 · tp 4/],
  ['traffic', teaching, { moment: 4000 }, /dp 32 · tp 2 at 1K tokens/],
  ['traffic', teaching, { moment: 4000, policy: 'static_robust' }, /pp 2 at 1K tokens/],
  ['timeline', teaching, { moment: 3600 }, /switching from dp 64 to dp 32 · tp 2/],
  ['compare', teaching, { pins: ['tp=2,pp=16'] }, /against dp 2 · tp 2 · pp 16/],
  ['breakdown', teaching, { phase: 1, layout: 'tp=4,pp=1' }, /dp 16 · tp 4 at 1K tokens/],
])('the picture of %s follows %$', async (name, scenario, view, words) => {
  expect((await pictureOf(name, scenario, view)).words).toMatch(words);
  expect((await pictureOf(name, scenario)).words).not.toMatch(words);
});

test('settings that make no sense, as a link may hold, give the default picture', async () => {
  const view = {
    map_axis: 7,
    map_mode: 'cp',
    accelerators: 'all',
    deadline_days: {},
    switch: 99,
    moment: 'noon',
    pins: 3,
    phase: 'x',
    group_axis: [],
  };
  for (const name of pictured.filter((other) => other !== 'accuracy')) {
    expect((await pictureOf(name, teaching, view)).svg, name).toBe(
      (await pictureOf(name, teaching)).svg,
    );
  }
  expect(
    savedQuery(queryOf({ sort: 'colour', offset: -1, where: 8, status: null }, [])),
  ).toBeUndefined();
});

test('a view of words or a table has no picture, and says so', async () => {
  await expect(renderChart('table', { call, scenario: teaching as any }, options)).rejects.toThrow(
    '"table" is words or a table, and has no picture',
  );
});

test('opening a tab keeps those of other rows open', () => {
  const row = ['map', 'sizing'];
  let view = withOpenTab({}, 'map', row);
  view = withOpenTab(view, 'traffic', ['traffic', 'compare']);
  expect(openTabs(withOpenTab(view, 'sizing', row))).toEqual(['traffic', 'sizing']);
});
