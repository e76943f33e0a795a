import { readFileSync } from 'node:fs';

const file = (name) => readFileSync(`tests/data/import/${name}`, 'utf8');
const log = (name) => readFileSync(`tests/data/logs/${name}`, 'utf8');

const teaching = { version: 1, cost_model: 'teaching' };
const dense = {
  version: 1,
  cluster: { gpus: 16 },
  phases: [
    { seq: 4096, tokens: 2e11 },
    { seq: 131_072, tokens: 2e10, document_length: 8192 },
  ],
};
const moe = {
  version: 1,
  model: 'qwen3-30b-a3b',
  cluster: { accelerator: 'mi300x', gpus: 16 },
  phases: [{ seq: 4096, tokens: 1e10 }],
};
const misfit = { ...dense, model: 'llama-3.1-405b', cluster: { gpus: 8 } };
const noLayout = { ...dense, search: { tp: [3] } };
const failures = {
  ...dense,
  phases: [{ seq: 8192, seconds: 20_000, document_length: 1024 }],
  workload: { failures: { events: [{ at_seconds: 3000, nodes: 1, down_seconds: 6000 }] } },
  switch: { method: 'reshard' },
};
const lengths = { ...dense, workload: { lengths: { trace: '4096x20 65536x20 4096x20' } } };
const ramp = { ...dense, workload: { batch_ramp: { from_tokens: '1M' } }, baseline: 'tp=8' };
const oddBatch = { ...dense, training: { batch_tokens: 499 * 4096, batch_tolerance: 0 } };

const qlora = {
  version: 1,
  cluster: { accelerator: 'rtx-4090', gpus: 1 },
  training: { framework: 'fsdp', method: 'qlora', batch_tokens: '64k' },
  phases: [{ seq: 2048, tokens: 1e7 }],
};

const timedRestart = { ...dense, switch: { method: 'fitted', restart_seconds: 300 } };

const mixed = {
  version: 1,
  cluster: { gpus: 16 },
  training: { batch_tokens: '1M' },
  phases: [{ seq: 65_536, tokens: 1e10, documents: 'long-tail' }],
};

const scenarios = [teaching, dense, moe, misfit, noLayout, failures, lengths, ramp];
const onEach = (rest = {}, some = scenarios) => some.map((scenario) => ({ scenario, ...rest }));
const fitting = [teaching, dense, moe];
const calibrating = { scenario: dense, table: file('runs.csv') };
const cells = { axis: 'gpus', seqs: [4096, 2 ** 22], values: [8, 16] };

/** Between them, these bring out every key of every report. Add to them, and never edit one. */
export const requests = {
  catalog: [{}],
  scenario: [
    ...onEach({}, [...scenarios, timedRestart]),
    { scenario: { ...dense, training: { memory_margin: 0.1 } } },
  ],
  number: [{ text: '128k' }, { text: '2 min', unit: 's' }],
  baseline: [16, 32, 1].map((gpus) => ({
    previous: { ...dense, baseline: { dp: 2, tp: 8 } },
    scenario: { ...dense, baseline: { dp: 2, tp: 8 }, cluster: { gpus } },
  })),
  plan: [...onEach({}, [...scenarios, timedRestart]), { scenario: mixed }],
  pack: onEach({}, [mixed, { ...mixed, training: { framework: 'fsdp', batch_tokens: '256k' } }]),
  pack_curve: onEach({ points: 2 }, [mixed]),
  switch_curve: onEach({ points: 4 }, [teaching, dense, misfit]),
  simulate: onEach({ timeline: true }, [
    ...scenarios,
    { ...teaching, controller: { fault: { kind: 'gradient', factor: 16 } } },
  ]),
  control: [
    {
      scenario: teaching,
      observations: [
        { seq: 1024 },
        { seq: 0 },
        ...[1, 2].map(() => ({ seq: 1024, measured: { steps: 100, step_time_s: 0.1 } })),
        { seq: 2 ** 24 },
      ],
    },
  ],
  traffic: onEach({ phase: 0 }),
  switch_traffic: [teaching, dense, failures].map((scenario) => async (engine) => ({
    scenario,
    switch: (await engine.call('plan', { scenario })).switches[0],
  })),
  placement: [...onEach({ phase: 0 }), { scenario: moe, phase: 0, layout: 'tp=2,pp=2,cp=2,ep=2' }],
  search: onEach({ phase: 0, top: 2 }),
  layouts: [
    ...onEach({ phase: 0, status: ['fits', 'out_of_memory', 'rejected'] }),
    { scenario: { ...mixed, search: { pp: [1], tp: [4] } }, phase: 0 },
  ],
  advice: onEach({ phase: 0 }, [...fitting, misfit, noLayout, oddBatch]),
  explain: [
    { scenario: mixed, phase: 0 },
    ...onEach({ phase: 0 }, [...fitting, misfit]),
    { scenario: moe, phase: 0, layout: 'tp=2,pp=2,cp=2,ep=2' },
  ],
  compare: onEach({ phase: 0, layouts: ['tp=1', 'tp=8'] }, fitting),
  import: [
    ...['config.json', 'pretrain.sh', 'phases.csv', 'trace.csv', 'runs.csv'].map(file),
    '[512, 77]',
    log('megatron.log'),
  ].map((text) => ({ file: text })),
  export: [
    ...['megatron', 'torchtitan', 'deepspeed', 'accelerate'].map((to) => ({ scenario: ramp, to })),
    { scenario: misfit },
    { scenario: mixed },
  ],
  map_grid: onEach({ axis: 'gpus', size: 4 }, fitting),
  map: onEach({ ...cells, phases: [0], pinned: 'tp=2' }, fitting),
  map_ties: [
    async (engine) => {
      const request = { scenario: dense, ...cells };
      return { ...request, map: await engine.call('map', request) };
    },
  ],
  memory_curve: onEach({}, [teaching, dense, noLayout]),
  map_cell: onEach({ axis: 'gpus', seq: 2048, value: 32 }, fitting),
  sizing: onEach({ deadline_days: 1000, most_gpus: 32 }, [dense, misfit]),
  ladder: onEach({}, [
    qlora,
    { ...qlora, search: { tp: [3] } },
    { ...qlora, phases: [{ seq: 4096, tokens: 1e8, document_length: 1024 }] },
  ]),
  predict: [{ table: file('runs.csv') }],
  table_configs: [{ table: 'config,seq,global_batch,dp\nconfig.json,1024,8,8' }],
  calibrate: [calibrating, { scenario: dense }, { log: log('torchtitan.log') }],
  read_log: [{ text: log('megatron.log') }, { text: log('torchtitan.log'), at_end: true }],
  watch: ['megatron.log', 'torchtitan.log', 'wandb.csv'].map((name) => ({
    scenario: { ...dense, cluster: { gpus: 64 } },
    log: log(name),
  })),
  accuracy: [{}],
  layers: onEach({ phase: 0 }, [dense, moe, noLayout]),
  pipeline: onEach({ phase: 0, layout: 'pp=2' }, fitting),
};

/** The results of each command's requests. */
export async function repliesOf(engine): Promise<Record<string, unknown[]>> {
  const replies = {};
  for (const [command, all] of Object.entries(requests)) {
    replies[command] = [];
    for (const request of all) {
      const made = typeof request === 'function' ? await request(engine) : request;
      replies[command].push(await engine.call(command, made));
    }
  }
  return replies;
}

// A launch's variables and files are its data, and change with the layout that wins.
const KEYED_BY_DATA = /\.(env|files|scripts)$/;

/** Each key of a value and of all within it, as in "plan.phases[].adaptive.fits". */
export function keyPaths(value, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keyPaths(item, `${path}[]`));
  if (!value || typeof value !== 'object' || KEYED_BY_DATA.test(path)) return [path];
  return [path, ...Object.keys(value).flatMap((key) => keyPaths(value[key], `${path}.${key}`))];
}
