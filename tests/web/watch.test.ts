import { spawn } from 'node:child_process';
import {
  appendFileSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { importFiles } from '../../web/engine/import-files.ts';
import { engine } from '../../web/engine/node-engine.ts';
import { commandPath, shardshift } from './support/command.ts';
import { argumentDump, iterations } from './support/logs.ts';

const fixture = (name) => readFileSync(`tests/data/logs/${name}`, 'utf8');
const imported = (file, options = {}) => importFiles(engine, [{ file }], options);
const watched = (log, scenario = { version: 1 }) => engine.call('watch', { scenario, log });
const runsOf = ({ calibration }) => calibration.jobs.flatMap(({ runs }) => runs);
const job = {
  version: 1,
  phases: [{ seq: 8192, tokens: 1e11 }],
  baseline: { tp: 8, pp: 1, cp: 1, zero: 1, micro_batch: 1, recompute: 'none' },
};
const folder = mkdtempSync(join(tmpdir(), 'shardshift-watch-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a Megatron log gives the job, its layout, its restart and a calibration', async () => {
  // With srun's labels it looks like YAML.
  const { kind, scenario, total_params, watch, log, warnings } = await imported(
    fixture('megatron.log').replace(/^/gm, '0: '),
  );
  expect([kind, total_params]).toEqual(['log', 8_030_261_248]);
  expect(scenario).toMatchObject({
    cluster: { gpus: 64 },
    phases: [{ seq: 8192, tokens: 20_000 * 512 * 8192 }],
    baseline: { dp: 8, tp: 8, zero: 1, micro_batch: 1, global_batch: 512 },
    switch: { method: 'fitted', restart_seconds: 300 },
  });
  expect(runsOf(scenario).map((run) => Math.round(run.step_time_s))).toEqual([14]);
  expect(watch.slowdown).toMatchObject({ first_step: 27, ended_at_step: null });
  expect(warnings.join()).toContain('1 line could not be read');
  expect(JSON.stringify(log)).not.toContain('someone');
  const again = await imported(log, { scenario });
  expect(again.scenario.calibration).toEqual(scenario.calibration);
});

test('the advice is safe under the peak of memory that the log reports', async () => {
  const { scenario, watch } = await imported(fixture('megatron.log'));
  const { layout } = watch.advice;
  expect((await engine.call('explain', { scenario, seq: 8192, layout })).safe).toBe(true);
});

test('a torchtitan log gives its GPU, and a step from its rate', async () => {
  const { scenario, assumed } = await imported(fixture('torchtitan.log'));
  expect(scenario.cluster).toEqual({ accelerator: 'h200-sxm', gpus: 8 });
  expect(assumed).toEqual([]);
  const [run] = runsOf(scenario);
  expect(run).toMatchObject({ dp: 8, micro_batch: 2, recompute: 'full', peak_memory_gib: 31.5 });
  expect(run.step_time_s).toBeCloseTo((2 * 8192) / 7000, 3);
});

test.each(['trainer_state.json', 'wandb.csv', 'tensorboard.csv'])(
  '%s calibrates the scenario’s job, and is refused with none',
  async (name) => {
    const table = fixture(name);
    const { runs, warnings } = await engine.call('calibrate', { table, scenario: job });
    expect(runs).toHaveLength(1);
    expect(runs[0].measured_s).toBeCloseTo(11, 1);
    expect(runs[0].label).toContain('tp 8');
    expect(warnings.join()).toContain('does not state its job');
    await expect(engine.call('calibrate', { table })).rejects.toThrow('Give a scenario');
  },
);

test('a script beside a log that states no job gives it one', async () => {
  const script = readFileSync('tests/data/import/pretrain.sh', 'utf8');
  const alone = await imported(script);
  const both = await importFiles(engine, [{ file: fixture('wandb.csv') }, { file: script }]);
  expect(both.scenario.baseline).toEqual(alone.scenario.baseline);
  expect(both.watch.assumes_layout).toBe(false);
  expect(runsOf(both.scenario)[0].tp).toBe(alone.layout.tp);
});

test('the advice counts the restart against the steps that are left', async () => {
  const early = await watched(argumentDump() + iterations(1, 30, 11));
  expect(early.slowdown).toBeNull();
  const { action, layout, alternative, flags } = early.advice;
  expect(action).toBe('switch');
  expect(layout.global_batch).toBe(512);
  expect(alternative.saved_seconds).toBeCloseTo(
    19_970 * 11 * (1 - 1 / alternative.speedup) - alternative.switch_seconds,
    -3.5,
  );
  expect(flags.text).toContain(`--tensor-model-parallel-size ${layout.tp}`);
  const late = await watched(argumentDump() + iterations(19_960, 19_990, 11));
  expect(late.advice).toMatchObject({ action: 'stay', flags: null, remaining_steps: 10 });
});

test('a layout that ran out of memory is not advised again', async () => {
  const log = argumentDump() + iterations(1, 30, 11);
  const { layout } = (await watched(log)).advice;
  const failed = argumentDump({
    tensor_model_parallel_size: layout.tp,
    pipeline_model_parallel_size: layout.pp,
    context_parallel_size: layout.cp,
    micro_batch_size: layout.micro_batch,
  });
  const { advice, launches } = await watched(`${failed}torch.OutOfMemoryError: CUDA\n${log}`);
  expect(launches[0]).toMatchObject({ out_of_memory: true, layout });
  expect(advice.layout).not.toEqual(layout);
});

test('a peak above the prediction widens the margin, and one past the GPU is refused', async () => {
  const withPeak = (gib) =>
    `${argumentDump() + iterations(1, 30, 11)}(after 1 iterations) memory (MB) | max allocated: ${gib * 1024} |\n`;
  const unsafe = async (gib) => {
    const { scenario } = await watched(withPeak(gib));
    const layout = 'tp=2,pp=1,cp=1,zero=1,micro_batch=2,recompute=none';
    return !(await engine.call('explain', { scenario, phase: 0, layout })).safe;
  };
  expect([await unsafe(5), await unsafe(40)]).toEqual([false, true]);
  const { advice, text } = await watched(withPeak(120));
  expect(advice).toBeNull();
  expect(text).toContain('Name the kind of GPU');
});

test('watch follows a log through growth, rotation and truncation', async () => {
  const [scenario, path] = ['job.json', 'train.log'].map((name) => join(folder, name));
  writeFileSync(scenario, '{"version": 1}');
  const slow = iterations(31, 60, 15);
  writeFileSync(path, argumentDump() + iterations(1, 30, 11) + slow.slice(0, 120));
  const args = [commandPath, 'watch', scenario, path, '--json', '--interval', '0.02'];
  const child = spawn(process.execPath, args);
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async (wanted) => {
    for (;;) {
      const report = JSON.parse((await lines.next()).value);
      if (wanted(report)) return report;
    }
  };
  expect(await next(() => true)).toMatchObject({ step: 30, slowdown: null });
  appendFileSync(path, slow.slice(120));
  expect((await next(({ slowdown }) => slowdown)).slowdown.first_step).toBe(31);
  renameSync(path, `${path}.1`);
  writeFileSync(path, iterations(61, 90, 11));
  expect((await next(({ slowdown }) => slowdown.ended_at_step)).slowdown.ended_at_step).toBe(61);
  // It is rewritten longer than it was.
  writeFileSync(path, argumentDump({ tensor_model_parallel_size: 4 }) + iterations(91, 150, 9));
  const { launches, lines: counts } = await next(({ launches }) => launches.length === 2);
  expect(launches.map(({ layout }) => layout.tp)).toEqual([8, 4]);
  expect(counts.unreadable).toBe(0);
});

test('watch --once prints the advice and the flags, from UTF-16 too', () => {
  const path = join(folder, 'windows.log');
  writeFileSync(path, `\uFEFF${fixture('megatron.log')}`, 'utf16le');
  const { status, stdout } = shardshift(['watch', '-', path, '--once'], { version: 1 });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Step 40 of 20,000\. Switch to/);
  for (const words of ['lasting slowdown', '--tensor-model-parallel-size', 'line 111']) {
    expect(stdout.replaceAll('\n', ' ')).toContain(words);
  }
  const other = shardshift(['watch', '-', 'package.json', '--once'], { version: 1 });
  expect([other.status, other.stderr]).toEqual([2, expect.stringContaining('is not a log')]);
});
