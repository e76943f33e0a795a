import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import type { Drawing } from '../../../web/charts/chart.ts';
import {
  movedBytesChart,
  trafficAfterChart,
  trafficBeforeChart,
} from '../../../web/charts/network/traffic.ts';
import { panelsOf, seenOf, sharedViews } from '../../../web/charts/registry.ts';
import { engine } from '../../../web/engine/node-engine.ts';

const { document } = parseHTML('<html></html>');
const options = { width: 320, theme: 'light', document } as const;

const teaching = { version: 1, cost_model: 'teaching' };
const real = {
  version: 1,
  model: 'smollm3-3b',
  search: { cp: [1], vpp: [1], tp: [1, 2], pp: [1, 2] },
};
const timed = [{ seq: 8192, seconds: 21_600 }];
const counted = [{ seq: 4096, tokens: 1e9 }];
const small = { ...real, model: 'qwen3-0.6b', training: { batch_tokens: 16_384 } };
const mixed = (seq: number, median = 256) => [
  { seq, tokens: 1e9, documents: { median, sigma: 1 } },
];
const losing = (outage: object) => ({ workload: { failures: { events: [outage] } } });

const scenarios: Record<string, object> = {
  'every node lost for a while': {
    ...teaching,
    phases: timed,
    ...losing({ at_seconds: 7500, nodes: 8, down_seconds: 7200 }),
  },
  'every node lost for good': {
    ...teaching,
    phases: timed,
    ...losing({ at_seconds: 7500, nodes: 8 }),
  },
  'every node lost at the start': {
    ...teaching,
    phases: timed,
    ...losing({ at_seconds: 1, nodes: 8 }),
  },
  'all nodes but one lost': {
    ...teaching,
    phases: [{ seq: 512, seconds: 9000 }],
    ...losing({ at_seconds: 100, nodes: 7 }),
  },
  'the only node lost, in a run of tokens': {
    ...real,
    cluster: { gpus: 8 },
    phases: counted,
    ...losing({ at_seconds: 100, down_seconds: 600 }),
  },
  'one GPU': { ...real, cluster: { gpus: 1, gpus_per_node: 1 }, phases: counted },
  'one token': { ...teaching, cluster: { gpus: 1 }, phases: [{ seq: 1, tokens: 1 }] },
  'a switch longer than the run': { ...teaching, switch: { seconds: 1e7 } },
  'nothing fits': { ...teaching, cluster: { gpus: 8 }, phases: [{ seq: 2 ** 20, tokens: 1e9 }] },
  'only the last phase fits': { ...teaching, phases: [{ seq: 2 ** 20, tokens: 1e9 }, ...counted] },
  'no valid layout': { ...real, cluster: { gpus: 8 }, search: { tp: [7] }, phases: counted },
};

/** Everything that a drawing shows or says: its marks, its table and a spread of its tips. */
function expectSound({ svg, title, summary, note = '', table, targets }: Drawing) {
  const count = targets?.count ?? 0;
  const tips = [0, 0.3, 0.5, 0.99].flatMap((share) =>
    count > 0 ? Object.values(targets!.at(Math.floor(share * count))).flat() : [],
  );
  const cells = table().rows.flat();
  const shown = [svg.outerHTML, title, summary, note, ...tips, ...cells].join('\n');
  expect(
    shown.match(/.{0,40}(NaN|undefined|Infinity|null|(width|height)="-)/)?.[0],
  ).toBeUndefined();
  expect(
    shown.match(
      /(?<![\d.,]|[a-z] )\b1 (GPU|node|token|day|phase|cell|stage|switche|step)s\b|(on|of|at) 1 [A-Za-z]+s\b(?!\/)/,
    )?.[0],
  ).toBeUndefined();
}

test.each(Object.entries(scenarios))(
  'with %s, every chart draws real numbers',
  async (name, scenario: any) => {
    const seen = await seenOf({ call: engine.call, scenario });
    // The published runs are no part of a scenario, and only a layout can be broken down.
    const skipped = ['accuracy', ...(name === 'no valid layout' ? ['breakdown'] : [])];
    const panels = [];
    for (const view of Object.keys(sharedViews).filter((view) => !skipped.includes(view)))
      panels.push(...(await panelsOf(view, seen, engine.call)));
    expect(panels.length).toBeGreaterThanOrEqual(9);
    for (const { chart, report, selection } of panels)
      expectSound(chart(report, { ...options, selection }));
  },
);

test.each(
  Object.entries({
    'documents on one GPU': {
      ...small,
      cluster: { gpus: 1, gpus_per_node: 1 },
      phases: mixed(2048),
    },
    'documents that fit nowhere': {
      ...small,
      cluster: { gpus: 2 },
      phases: mixed(2 ** 22, 2 ** 21),
    },
    'documents with no dynamic groups': {
      ...small,
      training: { ...small.training, framework: 'fsdp' },
      cluster: { gpus: 2 },
      phases: mixed(2048),
    },
  }),
)('with %s, their charts draw real numbers', async (_, scenario: any) => {
  const seen = await seenOf({ call: engine.call, scenario });
  for (const view of ['packing', 'packing-gain']) {
    const [{ chart, report }] = await panelsOf(view, seen, engine.call);
    expect(report.phase).toBe(0);
    expectSound(chart(report, options));
  }
});

test('each switch of a run that loses its nodes draws real numbers', async () => {
  const scenario: any = scenarios['all nodes but one lost'];
  const { switches } = await engine.call('plan', { scenario });
  expect(switches).not.toEqual([]);
  for (const ends of switches) {
    const report = await engine.call('switch_traffic', { scenario, switch: ends });
    for (const chart of [trafficBeforeChart, trafficAfterChart, movedBytesChart])
      expectSound(chart(report, options));
  }
});
