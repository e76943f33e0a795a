import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { ProgressBar } from '../../web/cli/progress-bar.ts';
import { Latest } from '../../web/components/state/latest.ts';
import { isAborted, load } from '../../web/engine/node.ts';
import { commandPath } from './support/command.ts';
import { answered, storeOf } from './support/stores.ts';

afterEach(() => vi.useRealTimers());

const api = await load();
const phases = [4096, 16_384, 65_536].map((seq) => ({ seq, tokens: 1e9 }));
const scenario: any = { version: 1, model: 'llama-3.1-8b', cluster: { gpus: 8 }, phases };
const endless: any = {
  version: 1,
  model: 'deepseek-v3',
  cluster: { gpus: 2048 },
  phases: Array.from({ length: 1000 }, (_, i) => ({ seq: 4096 + 64 * i, tokens: 1e9 })),
};
const table = 'seq,gpus,dp,tp,micro_batch,global_batch,step_time_s\n4096,8,4,2,1,64,4';

test.each<[any, object, string, number?]>([
  ['plan', {}, 'phases searched', 3],
  ['export', {}, 'phases searched', 3],
  ['simulate', {}, 'stretches simulated', 3],
  ['switch_curve', { points: 5 }, 'switch costs planned', 5],
  ['map', { axis: 'gpus', seqs: [4096, 8192], values: [8, 16] }, 'cells searched', 4],
  ['sizing', { most_gpus: 8 }, 'cluster sizes planned'],
  ['ladder', { phase: 0 }, 'methods tried'],
  ['search', { phase: 0, top: 1 }, 'factorisations searched'],
  ['compare', { phase: 0, layouts: ['tp=2', 'tp=4'] }, 'layouts tuned', 2],
  ['predict', { table }, 'runs predicted', 1],
  ['calibrate', { table }, 'steps: read, fit, suggest', 3],
])('%s counts its units, in a fraction that rises to 1', async (command, request, units, total) => {
  const reports: any[][] = [];
  await api.call(command, { scenario, ...request }, { onProgress: (...all) => reports.push(all) });
  const fractions = reports.map(([fraction]) => fraction);
  const stages = reports.flatMap(([, stage]) => stage ?? []);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
  expect(stages).toContainEqual(expect.objectContaining({ units, ...(total && { total }) }));
  expect(stages.filter((stage) => stage.done > stage.total)).toEqual([]);
});

test('in Node, a signal stops a call that has started, and the next gives the same answer', async () => {
  const stopper = new AbortController();
  const onProgress = (_: number, stage: unknown) => stage && setTimeout(() => stopper.abort());
  await expect(api.plan(endless, { signal: stopper.signal, onProgress })).rejects.toSatisfy(
    isAborted,
  );
  const { signal } = new AbortController();
  expect(await api.plan(scenario, { signal })).toEqual(await api.plan(scenario));
});

test('a cancelled plan keeps the edit and the answer before it, and can be run again', async () => {
  const store = await storeOf(scenario);
  const before = store.report;
  store.set('cluster.gpus', 16);
  store.answer.cancel();
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect([store.get('cluster.gpus'), store.pending, store.problem]).toEqual([16, false, undefined]);
  expect(store.report).toBe(before);
  store.answer.askAgain();
  await answered(store);
  expect([store.report?.plan.phases[0].gpus, store.answer.cancelled]).toEqual([16, false]);
});

test('a wait is slow after a second with no answer, however many questions it takes', async () => {
  vi.useFakeTimers();
  const latest = new Latest<number>(() => {});
  const taking = (ms: number) => (signal: AbortSignal) =>
    new Promise<number>((resolve, reject) => {
      setTimeout(resolve, ms, ms);
      signal.addEventListener('abort', reject);
    });
  const slowAfter = async (ms: number) => {
    const seen = new Set<boolean>();
    for (let asked = 0; asked < 15; asked += 1) {
      latest.ask(taking(ms));
      await vi.advanceTimersByTimeAsync(100);
      seen.add(latest.slow);
    }
    await vi.runAllTimersAsync();
    return [seen.has(true), latest.slow, latest.result];
  };
  expect(await slowAfter(300)).toEqual([false, false, 300]);
  expect(await slowAfter(5000)).toEqual([true, false, 5000]);
});

test('the bar of a terminal waits a second, fits its line, and is erased', async () => {
  vi.useFakeTimers();
  const written: string[] = [];
  const bar = new ProgressBar({ columns: 50, write: (text: any) => written.push(text) > 0 });
  bar.report(0.25, { done: 1200, total: 3000, units: 'phases searched' });
  await vi.advanceTimersByTimeAsync(990);
  expect(written).toEqual([]);
  await vi.advanceTimersByTimeAsync(20);
  bar.end();
  await vi.advanceTimersByTimeAsync(1000);
  expect(written).toEqual([
    '\r\x1b[K█████░░░░░░░░░░░░░░░  1 s  1,200 of 3,000 phases ',
    '\r\x1b[K',
  ]);
});

const asTerminal = ['--import', 'data:text/javascript,process.stderr.isTTY=true', commandPath];
const env = { ...process.env, TERM: 'xterm' };

test('on a terminal, a quick command prints only its answer and ends', () => {
  const input = JSON.stringify(scenario);
  const run = (...start: string[]) => {
    const { status, stdout, stderr } = spawnSync('node', [...start, 'plan', '-'], { input, env });
    return [status, String(stdout), String(stderr).replace(/^\r.*\[K/s, '')];
  };
  expect(run(...asTerminal)).toEqual(run(commandPath));
});

test('Ctrl-C erases the bar, and the command dies of it', async () => {
  const command = spawn('node', [...asTerminal, 'plan', '-'], { env });
  command.stdin.end(JSON.stringify(endless));
  let drawn = '';
  command.stderr.setEncoding('utf8').on('data', (text) => {
    drawn += text;
    if (/\d of [\d,]+ \w/.test(drawn) && !command.killed) command.kill('SIGINT');
  });
  expect(await once(command, 'close')).toEqual([null, 'SIGINT']);
  expect(drawn.endsWith('\r\x1b[K')).toBe(true);
});
