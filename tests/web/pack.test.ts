import { expect, test } from 'vitest';
import { load } from '../../web/engine/node.ts';
import { shardshift as command } from './support/command.ts';

const shardshift = await load();

/** A long tail on a slow network, where a ring across nodes hurts. */
function scenarioOf(phase: object = {}, rest: object = {}): any {
  return {
    version: 1,
    cluster: { gpus: 32, inter_node_gbit_per_gpu: 100 },
    search: { pp: [1] },
    phases: [{ seq: 524_288, tokens: 1e10, documents: { median: 2048, sigma: 1.3 }, ...phase }],
    ...rest,
  };
}
const scenario = scenarioOf();
const report = await shardshift.pack(scenario);
const { dynamic, balanced } = report.strategies;

test('a drawn step holds the batch, and each strategy places each document once, within memory', () => {
  const { lengths, placements } = report.sample;
  expect(lengths.reduce((a, b) => a + b)).toBe(report.workload.batch_tokens);
  for (const [name, placed] of Object.entries(placements)) {
    const result = report.strategies[name];
    expect(placed.map((each) => each.document)).toEqual([...lengths.keys()]);
    const held = new Map<string, number>();
    for (const { document, ranks, round } of placed) {
      for (const key of ranks.map((rank) => `${round} ${rank}`)) {
        held.set(key, (held.get(key) ?? 0) + lengths[document] / ranks.length);
      }
    }
    expect(Math.max(...held.values())).toBeLessThanOrEqual(result.tokens_per_rank + 1e-6);
    expect(result.tokens_per_s).toBeLessThanOrEqual(report.bound_tokens_per_s);
    expect(result.spread.low).toBeLessThan(result.spread.high);
  }
});

test('a seed gives the same draws, and another gives others', async () => {
  expect(await shardshift.pack(scenario)).toEqual(report);
  const other = await shardshift.pack(scenarioOf({}, { workload: { seed: 2 } }));
  expect(other.sample.lengths).not.toEqual(report.sample.lengths);
});

test('a plan agrees with pack to the digit, and says where the gain comes from', async () => {
  const plan = await shardshift.plan(scenario);
  const [phase] = plan.phases;
  expect(phase.adaptive).toMatchObject({ packing: 'dynamic', tokens_per_s: dynamic.tokens_per_s });
  for (const held of [phase.static_robust, phase.static_small]) {
    expect(held).toMatchObject({ packing: 'balanced', tokens_per_s: balanced.tokens_per_s });
  }
  expect(plan.within_step[0].gain).toEqual(report.gain);
  expect(plan.speedup).toBeCloseTo(report.gain.expected, 9);
  expect(plan.verdict.kind).toBe('switch');
  expect(plan.verdict.text).toMatch(/comes from within the step.*drawn steps/);
  const { layouts } = await shardshift.search(scenario, { seq: 524_288, top: 1 });
  expect(layouts[0].packing).toBe('dynamic');
});

test('a gain inside the error is called none, and the answer names the plan’s own layout', async () => {
  const slight = scenarioOf({ seq: 131_072, documents: 'long-tail' }, { cluster: { gpus: 64 } });
  const { verdict, phases } = await shardshift.plan(slight);
  expect(verdict).toMatchObject({ kind: 'stay_put', stay_reason: 'inside_error', one_phase: true });
  expect(verdict.text).toContain(phases[0].adaptive.label);
  expect(verdict.text).toContain('no clear gain');
});

test('the curve gains nothing without a tail, and passes through pack', async () => {
  const curve = await shardshift.call('pack_curve', { scenario, points: 2, max_sigma: 1.3 });
  expect(curve.points[0].gain.expected).toBeLessThan(1.005);
  expect(curve.points[1]).toEqual(curve.current);
  expect(curve.current.gain).toEqual(report.gain);
});

test('sequences are no longer than the documents need, and the scenario keeps its own', async () => {
  const short = scenarioOf({ documents: { lengths: [900, 3000] } });
  const packed = await shardshift.pack(short, { sample: false });
  expect(packed.workload.seq).toBe(8192);
  expect(packed.notes.join()).toContain('planned with sequences of 8,192');
  const resolved = await shardshift.call('scenario', { scenario: short });
  expect(resolved.scenario.phases).toEqual(short.phases);
});

test.each([
  [{ training: { framework: 'torchtitan' } }, 'only Megatron'],
  [{ training: { cuda_graphs: 'layer' } }, 'CUDA graphs'],
  [{ model: 'qwen3.5-9b' }, 'linear-attention'],
  [{ model: 'gpt-oss-20b' }, 'windows or sinks'],
])('dynamic is null, with the reason, for %j', async (rest, reason) => {
  const lacking = await shardshift.pack(scenarioOf({ seq: 16_384 }, rest), { sample: false });
  expect(lacking.strategies.dynamic).toBeNull();
  expect(lacking.strategies.balanced.fits).toBe(true);
  expect(lacking.unavailable).toContain(reason);
  await expect(shardshift.plan(scenarioOf({ packing: 'dynamic' }, rest))).rejects.toThrow(
    new RegExp(`phases\\[0\\].packing.*${reason}`),
  );
});

test.each([
  [{ documents: undefined }, 'phases[0].documents: is missing'],
  [{ documents: {} }, 'exactly one of'],
  [{ documents: { median: 100 } }, 'documents.sigma: is missing'],
  [{ documents: 'long-tale' }, 'long-tail'],
  [{ documents: { lengths: [] } }, 'documents.lengths: is an empty list'],
  [{ documents: { lengths: [5, 0] } }, 'documents.lengths[1]'],
  [{ documents: { histogram: [[9, 5, 1]] } }, 'histogram[0]: ends at 5'],
  [{ documents: { histogram: [[1, 5, 0]] } }, 'counts no document'],
  [{ documents: { lengths: [2] } }, 'more than the limit of 500,000 documents'],
  [{ document_length: 512 }, 'cannot go with documents'],
])('%j is refused', (phase, message) =>
  expect(shardshift.pack(scenarioOf(phase))).rejects.toThrow(message),
);

test.each([
  ['dynamic', '--dynamic-context-parallel'],
  ['hybrid', '--hybrid-context-parallel'],
])('an export of %s, read back, keeps its packing and its speed', async (packing, flag) => {
  const asked = scenarioOf({ packing });
  const [launch] = (await shardshift.export(asked)).phases;
  const { dp, cp, micro_batch } = launch.layout;
  const flagValue = (name: string) => Number(launch.args[launch.args.indexOf(name) + 1]);
  expect(launch.args).toEqual(expect.arrayContaining([flag, '--calculate-per-token-loss']));
  expect(launch.args).not.toContain('--tp-comm-overlap');
  expect(flagValue('--max-seqlen-per-dp-cp-rank')).toBe((micro_batch * 524_288) / cp);
  expect(flagValue('--micro-batch-size')).toBe(1);
  const samples = packing === 'dynamic' ? report.documents.per_step : 8;
  expect(Math.abs(flagValue('--global-batch-size') - samples)).toBeLessThanOrEqual(dp / 2);

  const script = launch.files['layout.sh'];
  const back = await shardshift.import(script, { scenario });
  expect(back.scenario.phases[0]).toMatchObject({ packing, documents: { median: 2048 } });
  expect(back.scenario.phases[0].tokens / 1e10).toBeCloseTo(1, 2);
  expect(back.comparison.results[0].tokens_per_s).toBe(launch.tokens_per_s);
  const bare = await shardshift.import(script, { scenario: scenarioOf({ documents: undefined }) });
  expect(bare.warnings.join()).toContain(`a packing of ${packing}`);
});

test('another target gets fixed groups, and is told of the loader that they need', async () => {
  const [launch] = (await shardshift.export(scenario, { to: 'torchtitan' })).phases;
  expect(launch.packing).toBe('balanced');
  expect(launch.warnings.join()).toContain('a data loader of your own');
});

test('the command prints the same report, and a table for people', () => {
  expect(JSON.parse(command(['pack', '-', '--json'], scenario).stdout)).toEqual(report);
  const { stdout } = command(['pack', '-', '--phase', '0'], scenario);
  expect(stdout).toContain(dynamic.label);
  expect(stdout).toMatch(/^padded .*^packed .*^balanced .*^dynamic /ms);
});
