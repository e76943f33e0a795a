// Runs the built command at each limit, where it must finish within 1 GiB, and just past it, where it must
// refuse within a second. Times are the CPU's, start-up included, so that other work on the machine
// does not count. Arguments choose limits by part of their name.
import { spawnSync } from 'node:child_process';
import { commandPath } from '../web/support/command.ts';
import { report } from './support/report.ts';

const usageHook = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

const scenario = (fields: object) => JSON.stringify({ version: 1, ...fields });
const times = <Item>(count: number, item: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => item(index));
const lengthOf = (step: number) => 256 + ((step * 7919) % 30_011);
const onePhase = { phases: [{ seq: 8192, tokens: 1e12 }] };
const shape = { layers: 32, hidden: 4096, ffn: 14_336, heads: 32, head_dim: 128, vocab: 32_000 };
const phases = (count: number) =>
  times(count, (index) => ({ seq: 1024 + 64 * index, tokens: 1e10 }));
const model = (sizes: object) =>
  scenario({ model: { ...shape, ...sizes }, cluster: { gpus: 1024 }, ...onePhase });
const padded = (text: string, bytes: number) => text.padEnd(bytes, ' ');
const config = (extra: string) => `{"model_type": "llama", "extra": ${extra}}`;

/** A file that is filled until its request, as JSON, has that many bytes. */
function requestOf(file: string, filler: string, bytes: number): string {
  const room = bytes - JSON.stringify({ file }).length;
  const width = JSON.stringify(filler).length - 2;
  return file + filler.repeat(Math.floor(room / width)) + ' '.repeat(room % width);
}

/** The name, the command, the limit, and the input of a size. */
const limits: [string, string, number, (size: number) => string][] = [
  [
    'GPUs',
    'plan',
    2 ** 18,
    (gpus) =>
      scenario({
        model: 'llama-3.1-405b',
        cluster: { gpus },
        training: { batch_tokens: '256M' },
        ...onePhase,
      }),
  ],
  [
    'GPUs, with experts',
    'plan',
    2 ** 18,
    (gpus) =>
      scenario({
        model: 'deepseek-v3',
        cluster: { gpus },
        training: { batch_tokens: '256M' },
        ...onePhase,
      }),
  ],
  [
    'sequence length',
    'plan',
    2 ** 24,
    (seq) =>
      scenario({
        cluster: { gpus: 4096 },
        training: { batch_tokens: '64M' },
        phases: [{ seq, tokens: 1e12 }],
      }),
  ],
  [
    'tokens a step',
    'plan',
    2 ** 30,
    (batch_tokens) => scenario({ training: { batch_tokens }, ...onePhase }),
  ],
  ['phases', 'plan', 1000, (count) => scenario({ phases: phases(count) })],
  ['phases, exported', 'export', 1000, (count) => scenario({ phases: phases(count) })],
  [
    'phases, in a table',
    'import',
    1000,
    (count) =>
      `seq,tokens\n${phases(count)
        .map(({ seq }) => `${seq},10B\n`)
        .join('')}`,
  ],
  [
    'trace, in a table',
    'import',
    1e6,
    (count) => `step;seq\n${times(count, (step) => `${step};${lengthOf(step)}\n`).join('')}`,
  ],
  [
    'trace, planned',
    'plan',
    1e6,
    (count) => scenario({ workload: { lengths: { trace: times(count, lengthOf) } } }),
  ],
  [
    'trace, simulated',
    'simulate',
    1e6,
    (count) => scenario({ workload: { lengths: { trace: times(count, lengthOf).join(' ') } } }),
  ],
  [
    'documents, in a table',
    'import',
    1e6,
    (count) => `doc_id,tokens\n${times(count, (row) => `${row},${lengthOf(row)}\n`).join('')}`,
  ],
  ['documents, in a JSON list', 'import', 1e6, (count) => JSON.stringify(times(count, lengthOf))],
  [
    'documents, in JSON lines',
    'import',
    1e6,
    (count) => times(count, (row) => `{"length": ${lengthOf(row)}}\n`).join(''),
  ],
  ['layers', 'plan', 1024, (layers) => model({ layers })],
  ['hidden size', 'plan', 2 ** 17, (hidden) => model({ hidden })],
  ['experts', 'plan', 4096, (experts) => model({ experts, top_k: 8, expert_ffn: 256 })],
  ['request size', 'import', 2 ** 25, (bytes) => requestOf(config('0'), ' ', bytes)],
  [
    'request size, of empty rows',
    'import',
    2 ** 25,
    (bytes) => requestOf('seq\n4096', '\n', bytes),
  ],
  ['JSON values', 'import', 1.5e6, (count) => config(`[${times(count - 3, () => '{}')}]`)],
  ['JSON depth', 'import', 32, (depth) => config('['.repeat(depth - 1) + ']'.repeat(depth - 1))],
  [
    'script size',
    'import',
    2 ** 20,
    (bytes) => padded(`${'A=1\n'.repeat(2 ** 18 - 8)}x --seq-length 4096`, bytes),
  ],
];

function run(name: string, input: string) {
  const { status, stderr, output } = spawnSync(
    process.execPath,
    ['--import', usageHook, commandPath, name, '-', '--json'],
    {
      input,
      encoding: 'utf8',
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    },
  );
  const usage = JSON.parse(output[3] || '{}');
  return {
    status,
    stderr,
    mib: usage.maxRSS / 1024,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
  };
}

const wanted = process.argv.slice(2);
for (const [name, verb, limit, input] of limits) {
  if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
  console.log(`${name}: ${verb} at ${limit.toLocaleString('en-US')}`);
  const [at, past] = [run(verb, input(limit)), run(verb, input(limit + 1))];
  report('peak memory, MiB', at.status === 0 ? at.mib : Number.NaN, { atMost: 1024 });
  report('CPU time, s', at.cpuSeconds);
  report('refusal just past it, CPU s', past.status === 2 ? past.cpuSeconds : Number.NaN, {
    atMost: 1,
  });
  console.log(`  ${(at.status === 0 ? past : at).stderr.trim()}`);
}
