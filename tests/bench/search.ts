// The search's cost a layout, natively and in WASM; what pruning saves; and how both scale.
import { execFileSync, spawnSync } from 'node:child_process';
import { least, median } from 'd3-array';
import { engine } from '../../web/engine/node-engine.ts';
import { report } from './support/report.ts';

const NATIVE = 'build/release/search_native';

const cases = [
  { model: 'llama-3.1-8b', gpus: 64, seq: 8192, batch_tokens: 4194304, large: false, repeats: 20 },
  {
    model: 'llama-3.1-405b',
    gpus: 16384,
    seq: 8192,
    batch_tokens: 16777216,
    large: true,
    repeats: 4,
  },
  {
    model: 'deepseek-v3',
    gpus: 2048,
    seq: 4096,
    batch_tokens: 62914560,
    large: true,
    repeats: 1,
    // With every option, an exhaustive search is too slow to repeat.
    search: { etp: 1, dispatcher: 'deepep', ep_overlap: false, recompute: ['none', 'full'] },
  },
];

function requestFor({ model, gpus, seq, batch_tokens, search = undefined }, exhaustive) {
  const scenario = { version: 1, model, cluster: { gpus }, training: { batch_tokens }, search };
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

async function wasm(request, repeats) {
  let seconds = Number.POSITIVE_INFINITY;
  for (let repeat = 0; repeat < repeats; repeat++) {
    seconds = Math.min(seconds, (await engine.call('search', request)).seconds);
  }
  return { seconds };
}

/** They take turns, so that a slow spell of the machine meets them all. */
async function inRounds(count, runs) {
  const rounds = [];
  while (rounds.length < count) {
    const round = {};
    for (const [name, run] of Object.entries<any>(runs)) round[name] = await run();
    rounds.push(round);
  }
  return rounds;
}

for (const job of cases) {
  const larger = { ...job, gpus: 10 * job.gpus };
  const rounds = await inRounds(5, {
    exhaustive: () => native(requestFor(job, true), job.repeats),
    inWasm: () => wasm(requestFor(job, true), job.repeats),
    tenfold: () => native(requestFor(larger, true), job.repeats),
    pruned: () => native(requestFor(job, false), 10),
    prunedTenfold: () => native(requestFor(larger, false), 10),
  });
  const fastest = (name) => least(rounds, (round) => round[name].seconds)[name];
  const ratio = (a, b) => median(rounds, (round) => round[a].seconds / round[b].seconds);
  const [exhaustive, tenfold] = ['exhaustive', 'tenfold'].map(fastest);
  console.log(`\n${job.model} on ${job.gpus} GPUs: ${exhaustive.evaluated} layouts`);
  report('exhaustive, native (ms)', exhaustive.seconds * 1000);
  report('exhaustive, WASM over native', ratio('inWasm', 'exhaustive'), { atMost: 1.5 });
  report('pruned top ten, native (ms)', fastest('pruned').seconds * 1000);
  report('exhaustive over pruned', ratio('exhaustive', 'pruned'), job.large ? { atLeast: 5 } : {});
  if (job.search) {
    const whole = native(requestFor({ ...job, search: undefined }, false), 10);
    report('pruned, with every option (ms)', whole.seconds * 1000);
  }

  // Only a layout that fits is timed, so those set the work.
  const fitting = (of) => native(requestFor(of, true), 0);
  const growth = fitting(larger) / fitting(job);
  report('ten times the GPUs: layouts, times', tenfold.evaluated / exhaustive.evaluated);
  report('ten times the GPUs: those that fit, times', growth);
  // A tenth is allowed for the noise of timing.
  report('ten times the GPUs: time, times', ratio('tenfold', 'exhaustive'), {
    atMost: 1.1 * growth,
  });
  report('ten times the GPUs: memory, times', tenfold.peak_kib / exhaustive.peak_kib, {
    atMost: Math.max(growth, 1.1),
  });
  report('ten times the GPUs: pruned, native (ms)', fastest('prunedTenfold').seconds * 1000);
}

console.log('\nNative instructions a layout, in an exhaustive search');
for (const job of cases) {
  const request = requestFor(job, true);
  report(job.model, instructions(request) / native(request, 1).evaluated, { atMost: 600 });
}
