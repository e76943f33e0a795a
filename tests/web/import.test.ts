import { afterAll, describe, expect, test } from 'vitest';
import { listen } from '../../web/cli/static-server.ts';
import { fetchHubConfig, hubName } from '../../web/engine/hub.ts';
import { decodeLink, encodeLink } from '../../web/engine/link.ts';
import { engine } from '../../web/engine/node-engine.ts';
import type { Scenario } from '../../web/engine/types/scenario.ts';
import { shardshift } from './support/command.ts';
import { mockHub, sample } from './support/imports.ts';

const bring = (file: string | object, scenario: Scenario = { version: 1 }) =>
  engine.call('import', { file, scenario });

test('a script fills in the whole job, and is compared with the best layout', async () => {
  const report = await bring(sample('pretrain.sh'), {
    version: 1,
    cluster: { accelerator: 'h200-sxm' },
  });
  expect(report.total_params).toBe(70_553_706_496);
  expect(report.scenario).toMatchObject({
    cluster: { accelerator: 'h200-sxm', gpus: 128 },
    training: { framework: 'megatron', precision: 'bf16', batch_tokens: 512 * 8192 },
    phases: [{ seq: 8192, tokens: 10_000 * 512 * 8192 }],
    baseline: { dp: 4, tp: 8, pp: 4, zero: 1, recompute: 'full', stage_layers: [20, 20, 20, 20] },
  });
  expect(report.unresolved).toEqual(['$1', 'MASTER_ADDR', 'CHECKPOINTS']);
  expect(report.ignored).toContain('--lr');
  expect(report.comparison?.why).toMatch(/faster.*recomputation/);
});

test('a script that Megatron would reject is read, with the reason', async () => {
  const report = await bring('x.py --tensor-model-parallel-size 3 --seq-length 6144', {
    version: 1,
    cluster: { gpus: 48 },
  });
  expect([report.comparison, report.scenario.baseline]).toEqual([null, undefined]);
  expect(report.warnings[0]).toContain('tp 3 does not divide 32 heads');
});

test('each kind of file changes only its own part of a scenario', async () => {
  let scenario: Scenario = { version: 1, cluster: { gpus: 16 } };
  for (const [file, kind] of [
    ['trace.csv', 'trace'],
    ['config.json', 'config'],
    ['phases.csv', 'phases'],
    ['runs.csv', 'runs'],
  ]) {
    const report = await bring(sample(file), scenario);
    expect(report.kind).toBe(kind);
    scenario = report.scenario;
  }
  expect(Object.keys(scenario).sort()).toEqual([
    'calibration',
    'cluster',
    'model',
    'phases',
    'version',
  ]);
  expect(scenario.phases).toHaveLength(3);
  expect((await bring(JSON.stringify(scenario))).scenario).toEqual(scenario);
  expect((await bring(scenario.model as object)).model).toEqual(scenario.model);
});

test.each(['config.json', 'phases.csv', 'pretrain.sh'])(
  '%s is read inside a code fence',
  async (file) => {
    expect(await bring(`\`\`\`text\n${sample(file)}\`\`\`\n`)).toEqual(await bring(sample(file)));
  },
);

test('a config leaves the teaching formula, and drops a layout that no longer applies', async () => {
  const config = JSON.parse(sample('config.json'));
  expect(
    (await bring(config, { version: 1, cost_model: 'teaching' })).scenario.cost_model,
  ).toBeUndefined();
  const report = await bring(config, { version: 1, baseline: { pp: 16 } });
  expect(report.scenario.baseline).toBeUndefined();
  expect(report.warnings.join()).toContain('12 layers');
});

test('the command reads UTF-16, and refuses what it does not know with status 2', () => {
  const saved = Buffer.from(
    `\ufeffPlan\r\n\r\n${sample('phases.csv').toUpperCase().replaceAll(',', '\t')}`,
    'utf16le',
  );
  const print = (input: unknown) => shardshift(['import', '-', '--scenario'], input);
  expect(JSON.parse(print(saved).stdout).phases).toEqual(
    JSON.parse(print(sample('phases.csv')).stdout).phases,
  );
  expect(print('Dear team,')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('file: is not'),
  });
});

const hub = await listen(mockHub, 0);

describe('the Hub', () => {
  afterAll(() => hub.close());

  test('a name or the address of a page names a model, and nothing else does', () => {
    for (const text of [
      ' acme/tiny-1.5b\n',
      'https://huggingface.co/acme/tiny-1.5b/blob/main/config.json',
    ]) {
      expect(hubName(text)).toBe('acme/tiny-1.5b');
    }
    for (const text of [
      '4096',
      '../x',
      'a/b/c',
      'a/..',
      'a b',
      '--seq-length',
      'https://example.org/a/b',
    ]) {
      expect(hubName(text)).toBeUndefined();
    }
  });

  test('a config is fetched through its redirect', async () => {
    expect(await fetchHubConfig('acme/tiny', hub.url)).toBe(sample('config.json'));
  });

  test.each([
    ['huggingface.co/echo', '/echo/resolve/main'],
    ['https://huggingface.co/echo/tree/v2', '/echo/resolve/v2'],
    ['https://hf.co/echo/a/tree/v1.0/text_encoder/', '/echo/a/resolve/v1.0/text_encoder'],
    ['https://huggingface.co/echo/a/blob/3f2a/lm/config.json?x=1', '/echo/a/resolve/3f2a/lm'],
    ['https://huggingface.co/echo/a/tree/refs/pr/4', '/echo/a/resolve/refs%2Fpr%2F4'],
    ['https://huggingface.co/echo/a/tree/refs%2Fpr%2F4', '/echo/a/resolve/refs%2Fpr%2F4'],
    ['https://huggingface.co/echo/a/discussions/3', '/echo/a/resolve/main'],
    ['echo/a@step-100', '/echo/a/resolve/step-100'],
  ])('%s keeps its revision and folder', async (typed, folder) => {
    expect(await fetchHubConfig(typed, hub.url)).toBe(`${folder}/config.json`);
  });

  test('a missing revision is named', async () => {
    await expect(fetchHubConfig('acme/tiny@gone', hub.url)).rejects.toThrow('commit named gone');
  });

  test.each([
    ['acme/disabled', 'has disabled'],
    ['acme/gated', 'is gated'],
    ['acme/missing', 'no public model'],
    ['acme/weights-only', 'no config.json'],
    ['acme/private', 'gated, private or missing'],
    ['acme/busy', 'status 503'],
    ['acme/cut-off', 'could not be reached'],
  ])('%s gets a clear message', async (name, cause) => {
    await expect(fetchHubConfig(name, hub.url)).rejects.toThrow(new RegExp(`^${name}: .*${cause}`));
  });
});

test('many lengths of documents give a scenario that fits a link and is planned', async () => {
  const lengths = Array.from({ length: 20_000 }, (_, row) => 1 + ((row * 7919) % 30_011));
  const { scenario } = await bring(JSON.stringify(lengths), {
    version: 1,
    model: 'qwen3-0.6b',
    cluster: { gpus: 4 },
    phases: [{ seq: 32_768, tokens: 1e9 }],
  });
  const link = encodeLink({ scenario });
  expect(link.length).toBeLessThan(2000);
  const { documents, strategies } = await engine.call('pack', {
    scenario: decodeLink(link).scenario,
    sample: false,
  });
  expect(documents.median / 15_006).toBeCloseTo(1, 1);
  expect(strategies.balanced!.fits).toBe(true);
});
