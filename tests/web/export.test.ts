import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { engine } from '../../web/engine/node-engine.ts';
import type { ExportTarget } from '../../web/engine/types/export.ts';
import type { Scenario } from '../../web/engine/types/scenario.ts';
import { builtChunks, checkMegatron } from './support/megatron-check.ts';

const small = { layers: 30, hidden: 2048, ffn: 8192, heads: 16, vocab: 32_000 };
const job = (changes: object): Scenario => ({
  version: 1,
  model: small,
  phases: [{ seq: 4096, tokens: 1e10 }],
  ...changes,
});
const exported = (changes: object, to?: ExportTarget) =>
  engine.call('export', { scenario: job(changes), ...(to && { to }) });
const launch = async (changes: object, to?: ExportTarget) =>
  (await exported(changes, to)).phases[0];
const after = (args: string[], flag: string) => args[args.indexOf(flag) + 1];
const sum = (counts: number[]) => counts.reduce((total, count) => total + count);

describe('cases that users have hit', () => {
  test.each([
    [30, 4, 1],
    [80, 16, 2],
    [126, 8, 2],
  ])('%i layers on pp %i with vpp %i are all trained', async (layers, pp, vpp) => {
    const { args } = await launch({
      model: { ...small, layers },
      search: { pp: [pp], vpp: [vpp] },
    });
    const chunks = builtChunks(args, layers);
    expect([chunks.length, sum(chunks)]).toEqual([pp * vpp, layers]);
  });

  test('2 KV heads at tp 8 are replicated in memory, with a note on the version', async () => {
    const withKv = (kv_heads: number) => ({
      model: { ...small, kv_heads },
      search: { tp: [8], pp: [1], cp: [1], zero: [0] },
    });
    expect((await launch(withKv(2))).warnings.join()).toMatch(/replicated.*0\.15/);
    const [two, eight, sixteen] = await Promise.all(
      [2, 8, 16].map(async (kv) => {
        const report = await engine.call('explain', { scenario: job(withKv(kv)), phase: 0 });
        return report.memory_gib.weights;
      }),
    );
    expect(two).toBeCloseTo(eight, 9);
    expect(two).toBeLessThan(sixteen);
  });

  test('pp 1 has no flag for a split, and asks to remove any', async () => {
    const { args, remove } = await launch({ search: { pp: [1] } });
    expect(args.join(' ')).not.toMatch(/decoder-|account-for|parallel-layout|virtual/);
    expect(remove).toContain('--decoder-last-pipeline-num-layers');
  });

  test('a length of 50,341 is not offered at tp 4, and the nearest that works is named', async () => {
    const request = { scenario: job({}), seq: 50_341 };
    const { layouts } = await engine.call('search', request);
    expect(new Set(layouts.map(({ layout }) => layout?.tp))).toEqual(new Set([1]));
    await expect(engine.call('explain', { ...request, layout: 'tp=4' })).rejects.toThrow('50,340');
  });

  test('sliding-window layers are counted over the window', async () => {
    const attention = async (window: number) => {
      const scenario = job({ model: { ...small, window } });
      const layout = 'dp=8,tp=8,recompute=full,micro_batch=1';
      return (await engine.call('explain', { scenario, seq: 65_536, layout })).time_s.attention;
    };
    expect((await attention(4096)) / (await attention(0))).toBeLessThan(0.2);
  });
});

test('random Megatron exports pass its rules and import back to the same layout', async () => {
  const one = (...values: unknown[]) => fc.constantFrom(...values.map((value) => [value]));
  const scenarios = fc.record({
    model: fc.oneof(
      fc.constantFrom('llama-3.1-8b', 'qwen3-30b-a3b', 'gemma2', 'gpt2', 'smollm3-3b'),
      fc
        .record({ layers: fc.integer({ min: 8, max: 61 }), kv_heads: fc.constantFrom(2, 16) })
        .map((shape) => ({ ...small, ...shape })),
    ),
    cluster: fc.record({
      accelerator: fc.constantFrom('h100-sxm', 'b200', 'gb200'),
      gpus: fc.constantFrom(16, 48, 64, 96),
    }),
    training: fc.record({
      precision: fc.constantFrom('bf16', 'fp16', 'fp8'),
      overlap: fc.boolean(),
      batch_tokens: fc.constantFrom('4M', 3e6),
    }),
    phases: fc.array(
      fc.record({ seq: fc.constantFrom(2048, 10_000, 32_768), tokens: fc.constant(1e11) }),
      { minLength: 1, maxLength: 2 },
    ),
    search: fc.oneof(
      fc.record({
        pp: one(2, 3, 4, 8),
        vpp: one(1, 2, 3),
        tp: one(1, 2, 4),
        cp: one(1, 2),
        zero: one(0, 1),
      }),
      fc.record({ zero: one(1, 2, 3), pp: one(1), recompute: one('none', 'selective', 'full') }),
    ),
  });
  const seen = new Set<string>();
  for (const changes of await fc.sample(scenarios, { numRuns: 120, seed: 6 })) {
    const scenario = job(changes);
    const { model } = await engine.call('scenario', { scenario });
    for (const phase of (await exported(changes)).phases.filter(({ fits }) => fits)) {
      checkMegatron(phase, model.shape as never, changes.cluster.accelerator !== 'h100-sxm');
      const back = await engine.call('import', { file: phase.files['layout.sh'], scenario });
      expect({ ...phase.layout, idle_gpus: 0 }).toMatchObject(back.layout as object);
      expect(back.comparison?.results[0].layout).toMatchObject(back.layout as object);
      for (const word of phase.args) seen.add(word);
    }
  }
  expect([...seen]).toEqual(
    expect.arrayContaining([
      '--pipeline-model-parallel-layout',
      '--decoder-last-pipeline-num-layers',
      '--account-for-loss-in-pipeline-split',
      '--num-virtual-stages-per-pipeline-rank',
      '--use-megatron-fsdp',
      '--cp-comm-type',
      '--moe-grouped-gemm',
    ]),
  );
}, 120_000);

test('each phase takes over at the step where the one before stops', async () => {
  const phases = [
    { seq: 4096, tokens: 1000 * 2 ** 22 },
    { seq: 65_536, tokens: 50.5 * 2 ** 22 },
  ];
  const [first, second] = (await exported({ model: 'llama-minimal', phases })).phases;
  expect([first.first_step, first.last_step, second.first_step, second.last_step]).toEqual([
    1, 1000, 1001, 1051,
  ]);
  expect(after(first.args, '--exit-interval')).toBe('1000');
  expect(second.args).not.toContain('--exit-interval');
  expect(second.checkpoint.join()).toContain('step 1,000');
  expect(second.warnings.join()).toContain('max_position_embeddings of 2,048');
});

test('a launch warns when memory is tight', async () => {
  const search = {
    tp: [1],
    pp: [1],
    cp: [1],
    micro_batch: [1],
    zero: [1],
    shard_group: [64],
    recompute: ['none'],
  };
  const roomy = await launch({ search });
  const { required_memory_gib } = await engine.call('explain', {
    scenario: job({ search }),
    phase: 0,
  });
  const accelerator = { like: 'h100-sxm', memory_gib: required_memory_gib + 0.2 };
  const tight = await launch({ search, cluster: { accelerator } });
  expect(roomy.warnings).toEqual([]);
  expect(tight.warnings.join()).toMatch(/Memory is tight/);
});

test('a batch ramp has a launch for each stage', async () => {
  const { phases } = await exported({ workload: { batch_ramp: { from_tokens: '1M', stages: 2 } } });
  const batches = phases.map(({ args }) => Number(after(args, '--global-batch-size')));
  expect([batches[0], batches.at(-1), batches.length]).toEqual([256, 1024, 3]);
});

test('torchtitan counts its batch in tokens, and leaves cp out of its shard degree', async () => {
  const search = {
    tp: [2],
    pp: [2],
    cp: [2],
    vpp: [2],
    zero: [3],
    shard_group: [8],
    micro_batch: [2],
  };
  const { args, files } = await launch({
    training: { framework: 'torchtitan' },
    search: { ...search, stage_layers: [15, 15] },
  });
  expect(args.join(' ')).toContain('shard_degree 4 --parallelism.data_parallel_replicate_degree 2');
  expect(after(args, '--training.num_tokens_per_microbatch_per_dp_rank')).toBe('8192');
  expect(after(args, '--training.num_tokens_per_train_step')).toBe('4194304');
  expect(after(args, '--parallelism.num_pp_microbatches')).toBe('64');
  expect(after(args, '--parallelism.pipeline_parallel_layers_per_stage')).toBe('8');
  expect(args).toContain('--training.disable_cuda_graphs');
  expect(files['layout.py']).toContain('config.parallelism.fsdp_reshard_after_forward = "always"');
});

test("DeepSpeed's batch sizes multiply up, and Accelerate's degrees do", async () => {
  const search = { tp: [1], pp: [1], cp: [4], zero: [3], shard_group: [64], micro_batch: [2] };
  const deepspeed = await launch({ training: { framework: 'deepspeed' }, search });
  expect(JSON.parse(deepspeed.files['ds_config.json'])).toMatchObject({
    train_batch_size: 'auto',
    train_micro_batch_size_per_gpu: 2,
    gradient_accumulation_steps: 32,
    sequence_parallel_size: 4,
    zero_optimization: { stage: 3 },
  });
  const { files } = await launch({
    training: { framework: 'fsdp' },
    search: { ...search, shard_group: [32] },
  });
  expect(files['accelerate.yaml']).toMatch(
    /num_processes: 64.*fsdp_version: 2.*replicate_size: 2\n.*shard_size: 8\n.*cp_size: 4/s,
  );
});

test('a layout that the target cannot express is refused, and the best that it can is offered', async () => {
  const report = await exported(
    { search: { zero: [1, 3], pp: [1], cp: [1], tp: [2] } },
    'accelerate',
  );
  expect(report.refused[0].text).toMatch(
    /ZeRO 1 is refused: .*no sequence parallelism.*best that it can express/,
  );
  expect(report.phases[0].layout).toMatchObject({ tp: 2, zero: 3, sequence_parallel: false });
  for (const to of ['accelerate', 'deepspeed'] as const) {
    await expect(exported({ search: { pp: [2] } }, to)).rejects.toThrow(
      /^search: .*pipeline.*best that it can express is dp/,
    );
  }
});

describe('a refused switch is never offered again as the best', () => {
  const phases = [2048, 131_072].map((seq) => ({ seq, tokens: 1e10 }));
  const run = { model: 'llama-3.1-8b', cluster: { gpus: 8 }, phases };

  test.each(['megatron', 'deepspeed'])(
    'on %s, where a later phase fits nowhere',
    async (framework) => {
      const training = { framework };
      const whole = await exported({ ...run, training });
      const cut = await exported({
        ...run,
        training,
        phases: [...phases, { seq: 2 ** 22, tokens: 1e9 }],
      });
      expect(cut.phases.map(({ label }) => label)).toEqual([
        ...whole.phases.map(({ label }) => label),
        'no layout',
      ]);
      expect(cut.completes).toBe(false);
      expect(cut.refused.map(({ reason }) => reason)).toContainEqual(
        expect.stringMatching(/cannot load/),
      );
      for (const { label, text } of cut.refused) expect(text).not.toContain(`express is ${label},`);
    },
  );

  test('where no layouts can load each other', async () => {
    const report = await exported({
      training: { framework: 'deepspeed' },
      search: { zero: [1], pp: [1], tp: [1], cp: [2], idle_gpus: [0] },
      phases: [16, 8].map((gpus) => ({ seq: 4096, tokens: 1e9, gpus })),
      cluster: { gpus: 16 },
    });
    expect(report.completes).toBe(false);
    expect(report.refused.map(({ text }) => text)).toEqual([
      expect.stringMatching(/cannot load it from .* needs a converter of your own\.$/),
    ]);
  });
});

test('there is nothing to launch where nothing fits, or under the teaching formula', async () => {
  expect(await launch({ model: 'llama-3.1-405b', cluster: { gpus: 8 } })).toMatchObject({
    fits: false,
    args: [],
    files: {},
  });
  await expect(exported({ cost_model: 'teaching' })).rejects.toThrow(/^cost_model/);
});

test.each(['megatron', 'torchtitan', 'deepspeed', 'accelerate'] as const)(
  "a user's text reaches nothing that %s runs",
  async (to) => {
    const name = 'x; rm -rf $HOME';
    const named = await exported({ name, model: { ...small, name } }, to);
    expect(named.model_name).toBe(name);
    expect(named.phases).toEqual((await exported({}, to)).phases);
  },
);

test('a shell reads layout.sh as exactly the arguments', async () => {
  const { args, files } = await launch({ search: { pp: [4], vpp: [3] } });
  const script = `${files['layout.sh']}\nprintf '%s\\n' "\${LAYOUT_ARGS[@]}"`;
  expect(args.join()).toContain('|');
  expect(execFileSync('bash', ['-c', script], { encoding: 'utf8' }).trim().split('\n')).toEqual(
    args,
  );
});
