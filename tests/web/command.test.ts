import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { commands } from '../../web/cli/commands/index.ts';
import { decodeLink, encodeLink } from '../../web/engine/link.ts';
import { load } from '../../web/engine/node.ts';
import { textLimitBytes } from '../../web/engine/text.ts';
import { commandPath, shardshift } from './support/command.ts';
import { teaching } from './support/scenarios.ts';

const folder = mkdtempSync(join(tmpdir(), 'shardshift-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, contents: string | Buffer) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const json = (args: string[], input?: unknown) =>
  JSON.parse(shardshift([...args, '--json'], input).stdout);
const llama = { version: 1, model: 'llama-3.1-8b', cluster: { gpus: 64 } };
const engine = await load();

test('plan prints the teaching figures for people', () => {
  const { status, stdout } = shardshift(['plan', '-'], teaching);
  expect(status).toBe(0);
  expect(stdout).toMatch(/1K +64 +4,048,247 +out of memory +505,941 +8\.00× +dp 32 · tp 2\n/);
  expect(stdout).toContain('Speedup over static-robust: 2.62×');
  const phases = [512, 1024, 2048, 4096, 8192, 16_384].map((seq) => ({ seq, tokens: 1e9 }));
  expect(shardshift(['plan', '-'], { ...teaching, phases }).stdout).toContain('7.78×');
});

test('a file in any encoding, standard input and a link give the same plan as the API', async () => {
  const text = JSON.stringify(teaching);
  const link = shardshift(['link', '-', '--base', 'https://example.org/a/#old'], text).stdout;
  expect(link).toMatch(/^https:\/\/example\.org\/a\/#v1\.[\w.-]+\n$/);
  const plan = await engine.plan(teaching);
  expect(plan.engine_version).toBe(manifest.version);
  expect(await engine.plan(link)).toEqual(plan);
  const utf16 = saved('utf16.json', Buffer.from(`\ufeff${text}`, 'utf16le'));
  for (const source of [saved('v1.0.json', text), utf16, '-', link, saved('link.txt', link)]) {
    expect(json(['plan', source], text)).toEqual(plan);
  }
});

test('the API has a method for each command that prints JSON', () => {
  const names = commands
    .filter(({ options }) => options.some(({ long, hidden }) => long === '--json' && !hidden))
    .map((command) => command.name());
  expect(names).toContain('plan');
  expect(Object.keys(engine)).toEqual(expect.arrayContaining(names));
});

test('version 1 links still plan', async () => {
  for (const { link } of JSON.parse(readFileSync('tests/data/links/version-1.json', 'utf8'))) {
    expect((await engine.plan(link)).totals.adaptive.completed).toBe(true);
  }
});

test('search and explain print what the API gives', async () => {
  const { layouts } = await engine.search(llama, { seq: 8192, top: 3 });
  expect(layouts).toHaveLength(3);
  expect(json(['search', '-', '--seq', '8k', '--top', '3'], llama).layouts).toEqual(layouts);
  expect(shardshift(['search', '-', '--seq', '8k'], llama).stdout).toContain(layouts[0].label);

  const report = await engine.explain(llama, { phase: 0, layout: { tp: 8, pp: 1 } });
  const args = ['explain', '-', '--phase', '0', '--layout', 'tp=8,pp=1'];
  expect(json(args, llama)).toEqual(report);
  expect(shardshift(args, llama).stdout).toContain(report.terms.time[0].label);
});

test('sizing names the fewest GPUs that meet a deadline, as the API does', async () => {
  const run = { ...llama, cluster: { gpus: 8 }, phases: [{ seq: 4096, tokens: 1e10 }] };
  const [curve] = (await engine.sizing(run, { deadline_days: 0.5 })).curves;
  const { gpus, days } = curve.fewest_by_deadline;
  expect(days).toBeLessThanOrEqual(0.5);
  const { stdout } = shardshift(['sizing', '-', '--days', '0.5', '--accelerator', 'H100'], run);
  expect(stdout.replaceAll('\n', ' ')).toContain(curve.text);
  expect(stdout).toMatch(new RegExp(`^ *${gpus} +0\\.\\d+ +[\\d,]+$`, 'm'));
});

test('"nothing fits" is an answer', () => {
  const tooBig = { version: 1, model: 'llama-3.1-405b', cluster: { gpus: 8 } };
  for (const args of [['plan'], ['search', '--seq', '8192']]) {
    const answer = shardshift([...args, '-'], tooBig);
    expect(answer).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('GiB') });
  }
});

test('link keeps the view of a link that it is given', () => {
  const fragment = encodeLink({ scenario: teaching, view: { phase: 3 } });
  expect(decodeLink(shardshift(['link', fragment]).stdout).view).toEqual({ phase: 3 });
});

describe('bad input exits 2 with one line that names the cause', () => {
  const huge = saved('huge.json', '');
  truncateSync(huge, textLimitBytes + 1);
  test.each<[string[], unknown, RegExp]>([
    [['plan', 'missing.json'], '', /scenario: "missing.json" does not exist/],
    [['plan', folder], '', /is a folder/],
    [['plan', huge], '', /over the limit of 32 MiB/],
    [['plan', '-'], '', /scenario/],
    [['plan', '-'], '{\n"version": 1,\n"model": }', /line 3/],
    [['plan', '-'], { version: 1, cluster: { gpus: -8 } }, /cluster\.gpus/],
    [['link', '-'], { version: 1, clutser: {} }, /clutser.*cluster/],
    [['plan', encodeLink({ scenario: teaching }).slice(0, -3)], '', /link: is cut off/],
    [['search', '-', '--seq', 'long'], teaching, /seq/],
    [['search', '-', '--seq', '1', '--phase', '0'], teaching, /--phase.*--seq/],
    [['plan', '-', '--jsno'], teaching, /--jsno.*--json/],
    [['paln'], '', /paln.*plan/],
    [['plan'], '', /scenario/],
    [['serve', '--port', '70000'], '', /--port/],
  ])('%j', (args, input, message) => {
    const { status, stdout, stderr } = shardshift(args, input);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(/^shardshift: .*\n$/);
    expect(stderr).toMatch(message);
  });
});

test('the API names the field of a number that JSON cannot hold', async () => {
  const call = engine.plan({ version: 1, cluster: { gpus: Number.NaN } });
  await expect(call).rejects.toMatchObject({ field: 'cluster.gpus' });
});

test('terminal escapes in a name stay text', () => {
  const { stderr } = shardshift(['plan', 'a\u009b2J\u202e']);
  expect(stderr).toContain('a\\u009b2J\\u202e');
});

test('a long output arrives whole, and a reader may stop early', () => {
  const file = saved('llama.json', JSON.stringify(llama));
  const args = ['search', file, '--seq', '4096', '--json'];
  const { stdout } = shardshift(args);
  expect(stdout.length).toBeGreaterThan(2 ** 18);
  expect(JSON.parse(stdout).layouts.length).toBeGreaterThan(100);
  const command = [process.execPath, commandPath, ...args].map((word) => `'${word}'`).join(' ');
  const piped = execSync(`set -o pipefail; ${command} | head -c 1`, { shell: 'bash' });
  expect(String(piped)).toBe('{');
});

test('serve gives the site to any origin, and nothing outside it', async () => {
  const server = spawn(process.execPath, [commandPath, 'serve', '--port', '0']);
  onTestFinished(() => void server.kill());
  const url = new URL(String(await once(server.stdout, 'data')));
  const response = await fetch(url);
  expect(response.headers.get('Access-Control-Allow-Origin')).toBe('*');
  expect(await response.text()).toBe(readFileSync('dist/site/index.html', 'utf8'));
  for (const path of ['..%2f..%2fpackage.json', '%', 'missing.js']) {
    expect((await fetch(url + path)).status).toBe(404);
  }
  expect(shardshift(['serve', '--port', url.port]).stderr).toMatch(/port: \d+ is in use/);
});

test("a row's config is opened from the table's folder, and one that cannot be is named", () => {
  const config = {
    model_type: 'llama',
    hidden_size: 512,
    intermediate_size: 2048,
    num_hidden_layers: 4,
    num_attention_heads: 8,
    vocab_size: 32000,
  };
  saved('small.json', JSON.stringify(config));
  const job = 'seq,global_batch,dp,step_time_s';
  const predicted = (table: string) => shardshift(['predict', saved('configs.csv', table)]);
  const { stdout } = predicted(`config,note,${job}\nsmall.json,a note,1024,8,8,0.1`);
  expect(stdout).toMatch(
    /^id,step_time_s,peak_memory_gib,reserved_memory_gib,fits,error_band,safe\s+1,.*,1,0\.\d+,1\s*$/,
  );
  const { calibration } = json(['calibrate', join(folder, 'configs.csv')]);
  expect(calibration.jobs[0].model.hidden).toBe(512);
  expect(
    predicted(`layers,hidden,ffn,heads,vocab,${job}\n4,512,2048,8,32000,1024,8,8,`).stdout,
  ).toBe(stdout);

  expect(predicted(`config,${job}\nlost.json,1024,8,8,`).stderr).toMatch(
    /column config: .*lost\.json" does not exist/,
  );
  saved('other.json', JSON.stringify({ ...config, hidden_size: -1 }));
  expect(predicted(`config,${job}\nother.json,1024,8,8,`).stderr).toMatch(
    /row 2, column config: "other\.json": /,
  );
});

test('--plain holds a plan and its export to plain layouts', () => {
  const odd = { ...llama, cluster: { gpus: 96 }, phases: [{ seq: 8192, tokens: 1e10 }] };
  expect(shardshift(['plan', '-'], odd).stdout).toContain('Add --plain');
  const { layout } = json(['plan', '-', '--plain'], odd).phases[0].adaptive;
  expect(layout).toMatchObject({ global_batch: 512, idle_gpus: 0 });
  expect(json(['export', '-', '--plain'], odd).phases[0].layout).toEqual(layout);
});
