// The slowest answers of release 1.0.0. Each is a request that the release takes too.
const times = (count, item) => Array.from({ length: count }, (_, index) => item(index));

export const deepseek = {
  version: 1,
  model: 'deepseek-v3',
  cluster: { gpus: 2048 },
  training: { precision: 'fp8', batch_tokens: 62_914_560 },
  phases: [
    { seq: 4096, tokens: 14.8e12 },
    { seq: 32_768, tokens: 62_914_560_000 },
    { seq: 131_072, tokens: 62_914_560_000 },
  ],
  switch: { storage_gb_per_s: 200 },
};

const llama405b = {
  version: 1,
  model: 'llama-3.1-405b',
  cluster: { gpus: 16_384 },
  training: { batch_tokens: 16_777_216 },
  phases: [
    { seq: 8192, tokens: 14.8e12 },
    { seq: 32_768, tokens: 400e9 },
    { seq: 131_072, tokens: 400e9 },
  ],
};

/** Made-up runs of Llama 3.1 8B, within a fifth of a plausible step time. */
const runs = times(2000, (index) => {
  const [tp, pp, seq] = [2 ** (index % 3), 2 ** (index % 2), 2048 * (1 + (index % 4))];
  const batch = 64 * (1 + (index % 25));
  const noise = 1 + ((index * 37) % 41) / 200;
  const layout = { dp: 64 / tp / pp, tp, pp, zero: 1, micro_batch: 1, global_batch: batch };
  return { seq, ...layout, step_time_s: (batch * seq * noise) / 6e5 };
});

async function wholeMap(engine, scenario) {
  const { seqs, values } = await engine.call('map_grid', { scenario, axis: 'gpus' });
  return ['map', { scenario, axis: 'gpus', seqs, values }];
}

/** Each gives a command and its request. */
export const largeJobs = {
  'map, DeepSeek-V3': (engine) => wholeMap(engine, deepseek),
  'map, 405B': (engine) => wholeMap(engine, llama405b),
  'sizing, DeepSeek-V3': () => ['sizing', { scenario: deepseek, deadline_days: 7 }],
  '30 phases, DeepSeek-V3': () => {
    const phases = times(30, (index) => ({ seq: 4096 * (index + 1), tokens: 1e11 }));
    return ['plan', { scenario: { ...deepseek, phases } }];
  },
  'failures, 405B': () => {
    const failing = { workload: { failures: { per_node_day: 0.004 } } };
    return ['plan', { scenario: { ...llama405b, ...failing, switch: { method: 'reshard' } } }];
  },
  '2,000 calibration runs': () => {
    const phases = times(100, (index) => ({ seq: 1024 * (index + 1), tokens: 1e10 }));
    const calibration = { jobs: [{ model: 'llama-3.1-8b', runs }] };
    return ['plan', { scenario: { version: 1, model: 'llama-3.1-8b', phases, calibration } }];
  },
};
