// How near the learning controller comes to an optimum that knows a hidden fault, and what its
// decisions cost. BUILD and SEEDS override the preset `release`, and 100.
import { execFileSync } from 'node:child_process';
import { groups, max, mean } from 'd3-array';
import { toMarkdown } from '../../web/charts/table.ts';
import { load } from '../../web/engine/node.ts';
import { report } from './support/report.ts';

const SEEDS = Number(process.env.SEEDS ?? 100);
const OBSERVATIONS = 1_000_000;

const teaching = { version: 1, cost_model: 'teaching' };
const llama8b = { version: 1, model: 'llama-3.1-8b' };
const llama70b = {
  version: 1,
  model: 'llama-3.1-70b',
  cluster: { gpus: 256 },
  phases: [8192, 32768, 131072].map((seq) => ({ seq, tokens: 50e9 })),
};
const experts = {
  version: 1,
  model: 'mixtral-8x7b',
  cluster: { gpus: 64 },
  phases: [4096, 32768].map((seq) => ({ seq, tokens: 50e9 })),
};
const CASES = {
  'teaching, free switches': teaching,
  'teaching, 2 s switches': { ...teaching, switch: { seconds: 2 } },
  'Llama 3.1 8B to 512K': llama8b,
  'Llama 3.1 70B to 128K': llama70b,
  'Mixtral 8x7B to 32K': experts,
};

function native(part, scenario, count) {
  const program = `build/${process.env.BUILD ?? 'release'}/learning_native`;
  const text = JSON.stringify({ ...scenario, controller: { noise: 0.02 } });
  return JSON.parse(execFileSync(program, [part, text, String(count)], { encoding: 'utf8' }));
}

/** A run that stops has no figure, and counts as endless. */
const percents = (trials, key) => trials.map((trial) => 100 * (trial[key] ?? Infinity));
const cell = (trials, key) =>
  [mean, max].map((summary) => summary(percents(trials, key)).toFixed(1)).join(' / ');

function printTable(labels, rows) {
  console.log(`\n${toMarkdown({ columns: labels.map((label) => ({ label })), rows })}`);
}

function faults() {
  const rows = [];
  const byKind = [];
  for (const [name, scenario] of Object.entries(CASES)) {
    const [faulty, sound] = ['faults', 'sound'].map((part) => native(part, scenario, SEEDS));
    console.log(`\n${name}, ${SEEDS} seeds`);
    report('behind the optimum, mean (%)', mean(percents(faulty, 'learning')), { atMost: 5 });
    report('with no fault, mean (%)', mean(percents(sound, 'learning')), { atMost: 1 });
    rows.push([name, cell(faulty, 'open_loop'), cell(faulty, 'learning'), cell(sound, 'learning')]);
    for (const [kind, trials] of groups(faulty, (trial: { kind }) => trial.kind)) {
      const switches = mean(trials, (trial: { switches }) => trial.switches).toFixed(1);
      byKind.push([name, kind, cell(trials, 'open_loop'), cell(trials, 'learning'), switches]);
    }
  }
  printTable(['run', 'fault', 'open loop', 'learning', 'switches'], byKind);
  printTable(['run', 'open loop', 'learning', 'learning, no fault'], rows);
}

function reportMemory({ early_kib, peak_kib, state_bytes, still_runs }) {
  report('a layout still runs at the end', Number(still_runs), { atLeast: 1 });
  report('memory, over that at a tenth', peak_kib / early_kib, { atMost: 1.1 });
  report('memory (MiB)', peak_kib / 1024);
  report('largest state (KiB)', state_bytes / 1024, { atMost: 32 });
}

function speed() {
  for (const [name, scenario] of Object.entries({ llama8b, llama70b, experts })) {
    console.log(`\n${name}: ${OBSERVATIONS} observations of one workload, native`);
    const run = native('known', scenario, OBSERVATIONS);
    report('a decision (µs)', 1e6 * run.decision_seconds);
    report('a search (µs)', 1e6 * run.search_seconds);
    report('decision over search', run.decision_seconds / run.search_seconds, { atMost: 0.01 });
    reportMemory(run);
  }
  console.log(`\nteaching: ${OBSERVATIONS} observations, each of a new length, native`);
  const roomy = { ...teaching, teaching: { activation_bytes_per_token: 1e6 } };
  const run = native('new', roomy, OBSERVATIONS);
  report('a decision (µs)', 1e6 * run.decision_seconds);
  reportMemory(run);
}

async function javascript() {
  console.log('\nllama70b: the JavaScript class, with its JSON');
  const controller = await (await load()).controller(llama70b);
  const seq = llama70b.phases[0].seq;
  const measured = { steps: 10, step_time_s: controller.observe({ seq }).predicted_step_time_s };
  const lines = 20_000;
  const start = process.cpuUsage();
  for (let line = 0; line < lines; line++) controller.observe({ seq, measured });
  report('a decision (µs)', process.cpuUsage(start).user / lines);
}

const parts = { faults, speed, javascript };
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(parts)) await parts[name]();
