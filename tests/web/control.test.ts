import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, expect, test } from 'vitest';
import { Controller, load } from '../../web/engine/node.ts';
import { commandPath, shardshift } from './support/command.ts';

const engine = await load();
const folder = mkdtempSync(join(tmpdir(), 'shardshift-control-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(name, text, mode = 0o644) {
  writeFileSync(join(folder, name), text, { mode });
  return join(folder, name);
}

const scenario = { version: 1, cost_model: 'teaching', switch: { seconds: 1 } } as const;
const scenarioFile = fileOf('teaching.json', JSON.stringify(scenario));
const frozen = readFileSync('tests/data/control/state-version-1.json', 'utf8');

/** What a job with slow NVLink says to a controller that it follows, and what it hears. */
async function conversation() {
  const truth = { ...scenario, teaching: { in_node_bytes_per_s: 20e9 } };
  const controller = await engine.controller(scenario);
  const lines = [];
  let report = {};
  for (let line = 0; line < 16; line++) {
    const seq = line < 12 ? 4096 : 8192;
    const said = { seq, ...report };
    const heard = controller.observe(said);
    lines.push({ said, heard, state: controller.state() });
    const { step_time_s } = await engine.explain(truth, { seq, layout: heard.layout });
    report = { measured: { seq, steps: 2000, step_time_s: step_time_s * (line === 9 ? 7 : 1) } };
  }
  return lines;
}

test('the class learns, and goes on from the state of any line', async () => {
  const lines = await conversation();
  expect(lines.at(-1).heard.finding).toMatchObject({ factor: expect.closeTo(15, -0.5) });
  expect(lines[10].heard).toMatchObject({ action: 'stay', measured: 'outlier' });
  for (const [index, { state }] of lines.slice(0, -1).entries()) {
    const observations = lines.slice(index + 1).map(({ said }) => said);
    expect(await engine.call('control', { scenario, state, observations })).toEqual({
      answers: lines.slice(index + 1).map(({ heard }) => heard),
      state: lines.at(-1).state,
    });
  }
  const controller = await engine.controller(scenario);
  expect(controller).toBeInstanceOf(Controller);
  expect(() => controller.observe({ seq: Number.NaN })).toThrow(/^seq: /);
});

test('the command answers each line at once, and survives being killed', async () => {
  const lines = await conversation();
  const args = [commandPath, 'control', scenarioFile, '--state', join(folder, 'killed.state')];
  for (const part of [lines.slice(0, 2), lines.slice(2, 11), lines.slice(11)]) {
    const child = spawn(process.execPath, args);
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    try {
      for (const { said, heard } of part) {
        child.stdin.write(`${JSON.stringify(said)}\n`);
        expect(JSON.parse((await answers.next()).value)).toEqual(heard);
      }
    } finally {
      child.kill('SIGKILL');
      await once(child, 'close');
    }
  }
  expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
}, 60_000);

test('a bad line gets an error that names its field, and changes nothing', () => {
  const bad = [
    ['', 'line'],
    [' \r', 'line'],
    ['{"seq": ', 'line'],
    ['[4096]', 'line'],
    [`{"seq": 4096${' '.repeat(3e6)}}`, 'line'],
    ['{}', 'seq'],
    ['{"seq": -1}', 'seq'],
    ['{"seq": 4096, "gpu": 8}', 'gpu'],
    ['{"seq": 4096, "gpus": 0.5}', 'gpus'],
    ['{"seq": 4096, "measured": 3}', 'measured'],
    ['{"seq": 4096, "measured": {"steps": 5}}', 'measured.step_time_s'],
    ['{"seq": 4096, "measured": {"steps": 0, "step_time_s": 1}}', 'measured.steps'],
    ['{"seq": 4096, "out_of_memory": true, "running": "tp=7"}', 'running'],
    ['{"seq": 4096, "out_of_memory": "perhaps"}', 'out_of_memory'],
  ];
  const input = ['\ufeff{"seq": "4k"}\r', ...bad.map(([line]) => line), '{"seq": 4096}'].join('\n');
  const { status, stdout } = shardshift(['control', scenarioFile], input);
  const answers = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(status).toBe(0);
  expect(answers.slice(1, -1).map(({ error }) => error?.field)).toEqual(
    bad.map(([, field]) => field),
  );
  expect(answers.at(-1)).toMatchObject({ action: 'stay', layout: answers[0].layout });
});

test('a state of version 1 opens with all that it had learnt', async () => {
  const spelt = { ...scenario, cluster: { gpus: '64' }, switch: { seconds: 30 } };
  const controller = await engine.controller(JSON.stringify(spelt), { state: frozen });
  expect(controller.observe({ seq: 8192 })).toMatchObject({
    action: 'stay',
    layout: { dp: 8, tp: 1, pp: 8 },
    finding: { factor: expect.closeTo(15, -0.5) },
  });
});

test('a state that is damaged, foreign or newer is refused and left as it is', async () => {
  const refused = [
    ['', /is empty/],
    [frozen.slice(0, 500), /is damaged/],
    [frozen.replace('"tp":4', '"tp":2'), /checksum/],
    [frozen.replace('state":1', 'state":2'), /version 2/],
    [JSON.stringify(scenario), /not a controller's state/],
    ['[]', /not a controller's state/],
  ] as const;
  for (const [state, cause] of refused) {
    await expect(engine.controller(scenario, { state })).rejects.toThrow(cause);
  }
  const other = { ...scenario, cluster: { gpus: 32 } };
  await expect(engine.controller(other, { state: frozen })).rejects.toThrow(/another cluster/);

  const file = fileOf('cut.state', frozen.slice(0, 500));
  expect(shardshift(['control', scenarioFile, '--state', file], '{"seq": 4096}\n')).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('state: is damaged'),
  });
  expect(readFileSync(file, 'utf8')).toBe(frozen.slice(0, 500));
});

test("the manual's Python loop runs", () => {
  const page = readFileSync('docs/reference/live-control.md', 'utf8');
  for (const [, name, code] of page.matchAll(/^```(?:json|python) (\S+)\n(.*?)^```$/gms)) {
    fileOf(name, code);
  }
  fileOf('npx', `#!/bin/sh\nshift\nexec '${process.execPath}' '${commandPath}' "$@"\n`, 0o755);
  fileOf('my_job.py', readFileSync('tests/web/support/stand-in-job.py'));
  const { status, stdout, stderr } = spawnSync('python3', ['loop.py'], {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, PATH: `${folder}:${process.env.PATH}` },
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^Start: .*\ntrained 8192\n/);
  expect(stdout).toMatch(/ran out of memory.*\ntrained 65536\n/);
}, 60_000);
