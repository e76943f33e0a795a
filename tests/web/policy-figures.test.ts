// The six policies, on estimates that are the truth with fresh noise, keep their figures. A change to
// a fitted constant moves those of the real models; `vitest -u` records them again.
import { expect, test } from 'vitest';
import { engine } from '../../web/engine/node-engine.ts';

const teaching = { cost_model: 'teaching' };
const outage = { events: [{ at_seconds: 300, nodes: 2, down_seconds: 400 }] };
const small = {
  model: 'llama-3.1-8b',
  cluster: { gpus: 16 },
  phases: [4096, 65536].map((seq) => ({ seq, tokens: 2e8 })),
};

const runs = {
  curriculum: teaching,
  'near tie': { ...teaching, phases: [{ seq: 1024, tokens: 2e9 }] },
  lengths: {
    ...teaching,
    workload: { lengths: { median: 2048, longest: 32768, steps: 40_000, run_steps: 800 } },
  },
  outage: { ...teaching, phases: [{ seq: 4096, seconds: 2000 }], workload: { failures: outage } },
  megatron: small,
  deepspeed: { ...small, training: { framework: 'deepspeed' } },
  fsdp: { ...small, training: { framework: 'fsdp' } },
};
const switches = {
  fixed: { seconds: 3 },
  restart: { method: 'restart', startup_seconds: 8 },
  reshard: { method: 'reshard' },
};

test('each policy gives the figures that are on record', async () => {
  const lines = [];
  let seed = 0;
  for (const [name, run] of Object.entries(runs)) {
    for (const [method, switching] of Object.entries(switches)) {
      const controller = { seed: ++seed, noise: seed % 2 ? 0.05 : 0.2 };
      const scenario = { version: 1, ...run, switch: switching, controller };
      const { policies } = await engine.call('simulate', { scenario: JSON.stringify(scenario) });
      for (const [policy, { tokens, seconds, stall_seconds, switches }] of Object.entries(
        policies,
      )) {
        const figures = [tokens, seconds, stall_seconds].map((figure) => figure.toPrecision(9));
        lines.push([name, method, policy, ...figures, switches].join(','));
      }
    }
  }
  await expect(
    `run,switch,policy,tokens,seconds,stall_seconds,switches\n${lines.join('\n')}\n`,
  ).toMatchFileSnapshot('../data/control/policy-figures.csv');
});
