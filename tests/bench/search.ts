// The search's cost a layout, natively and in WASM; what pruning saves; and how both scale.
import { execFileSync, spawnSync } from 'node:child_process';
import { engine } from '../../web/engine/node-engine.ts';
import { report } from './support/report.ts';

const NATIVE = 'build/release/search_native';

const cases = [
  { model: 'llama-3.1-8b', gpus: 64, seq: 8192, batch_tokens: 4194304, large: false },
  { model: 'llama-3.1-405b', gpus: 16384, seq: 8192, batch_tokens: 16777216, large: true },
  { model: 'deepseek-v3', gpus: 2048, seq: 4096, batch_tokens: 62914560, large: true },
];

function requestFor({ model, gpus, seq, batch_tokens }, exhaustive) {
  const scenario = { version: 1, model, cluster: { gpus }, training: { batch_tokens } };
  return { scenario, seq, top: 10, exhaustive };
}

function native(request, repeats) {
  return JSON.parse(
    execFileSync(NATIVE, [JSON.stringify(request), String(repeats)], { encoding: 'utf8' }),
  );
}

function instructions(request) {
  const flags = [
    '--tool=callgrind',
    '--toggle-collect=measured_search',
    '--callgrind-out-file=/dev/null',
  ];
  const run = spawnSync('valgrind', [...flags, NATIVE, JSON.stringify(request), '1'], {
    encoding: 'utf8',
  });
  const counted = /Collected : (\d+)/.exec(run.stderr ?? '');
  if (!counted) throw new Error('Counting instructions needs valgrind on PATH.');
  return Number(counted[1]);
}

async function wasmSeconds(request, repeats) {
  let least = Number.POSITIVE_INFINITY;
  for (let repeat = 0; repeat < repeats; repeat++) {
    least = Math.min(least, (await engine.call('search', request)).seconds);
  }
  return least;
}

for (const job of cases) {
  const repeats = job.large ? 3 : 60;
  const exhaustive = native(requestFor(job, true), repeats);
  const pruned = native(requestFor(job, false), repeats);
  const wasm = await wasmSeconds(requestFor(job, true), repeats);
  console.log(`\n${job.model} on ${job.gpus} GPUs: ${exhaustive.evaluated} layouts`);
  report('exhaustive, native (ms)', exhaustive.seconds * 1000);
  report('exhaustive, WASM over native', wasm / exhaustive.seconds, { atMost: 1.5 });
  report('pruned top ten, native (ms)', pruned.seconds * 1000);
  report(
    'exhaustive over pruned',
    exhaustive.seconds / pruned.seconds,
    job.large ? { atLeast: 5 } : {},
  );

  const tenfold = native(requestFor({ ...job, gpus: 10 * job.gpus }, true), job.large ? 2 : 20);
  const growth = tenfold.evaluated / exhaustive.evaluated;
  report('ten times the GPUs: layouts, times', growth);
  // A tenth is allowed for the noise of timing.
  report('ten times the GPUs: time, times', tenfold.seconds / exhaustive.seconds, {
    atMost: 1.1 * growth,
  });
  report('ten times the GPUs: memory, times', tenfold.peak_kib / exhaustive.peak_kib, {
    atMost: Math.max(growth, 1.1),
  });
}

console.log('\nNative instructions a layout, in an exhaustive search');
for (const job of cases) {
  const request = requestFor(job, true);
  report(job.model, instructions(request) / native(request, 1).evaluated, { atMost: 1000 });
}
