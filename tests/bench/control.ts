// How near each policy comes to the optimum, and what planning and simulating cost.
import { execFileSync } from 'node:child_process';
import { toMarkdown } from '../../web/charts/table.ts';
import { engine } from '../../web/engine/node-engine.ts';
import { report } from './support/report.ts';

const SEEDS = 100;
const PRESETS = ['llama-405b', 'deepseek-v3', 'smollm3', 'long-tail', 'spot-cluster'];

const { examples } = await engine.call('catalog', {});
const preset = (name) => examples.find((example) => example.name === name).scenario;

function native(program, args, input = '') {
  return JSON.parse(
    execFileSync(`build/${process.env.BUILD ?? 'release'}/${program}`, args, {
      input,
      encoding: 'utf8',
    }),
  );
}

function timed(command, request, repeats = 1) {
  const run = native('command_native', [command, String(repeats)], JSON.stringify(request));
  if (run.error) throw new Error(run.error);
  return run;
}

function policyCell({ completed, mean, worst }) {
  const percent = (lag) => (100 * lag).toFixed(lag < 1 ? 1 : 0);
  if (completed === 0) return 'stops';
  const stops = completed < SEEDS ? `, stops on ${SEEDS - completed}` : '';
  return `${percent(mean)} / ${percent(worst)}${stops}`;
}

function policyTable() {
  const rows = [];
  let names = [];
  for (const name of PRESETS) {
    for (const method of ['reshard', 'restart']) {
      const scenario = preset(name);
      const settings = { switch: { ...scenario.switch, method }, controller: { noise: 0.05 } };
      const text = JSON.stringify({ ...scenario, ...settings });
      const { gap, policies } = native('policies_native', [text, String(SEEDS)]);
      const { mean, worst, completed } = policies.payback;
      const least = Math.min(...Object.values(policies).map((policy: { least }) => policy.least));
      console.log(`\n${name}, ${method}, ${SEEDS} seeds`);
      report('payback completes', completed, { atLeast: SEEDS });
      report('payback behind optimal, mean (%)', 100 * mean, { atMost: 5 });
      report('payback behind optimal, worst (%)', 100 * worst, { atMost: 10 });
      report('most that a policy beats optimal by (%)', -100 * least, { atMost: 1e-8 });
      report('optimality gap', gap, { atMost: 0 });
      names = Object.keys(policies);
      rows.push([name, method, ...Object.values(policies).map(policyCell)]);
    }
  }
  const columns = ['workload', 'switch', ...names].map((label) => ({ label }));
  console.log(`\nPercent behind optimal, mean / worst\n${toMarkdown({ columns, rows })}`);
}

/** A new length at every step, which is the most work that a trace of that size can be. */
function traceOf(steps) {
  const scenario = preset('long-tail');
  return {
    ...scenario,
    workload: { lengths: { ...scenario.workload.lengths, steps, run_steps: 1 } },
  };
}

function scaling() {
  console.log('\nsimulate, with its timeline, on 10,000 and 100,000 steps');
  const [small, large] = [10_000, 100_000].map((steps) =>
    timed('simulate', { scenario: traceOf(steps), timeline: true }, 3),
  );
  report('100,000 steps, native (s)', large.seconds);
  report('ten times the steps: time, times', large.seconds / small.seconds, { atMost: 12 });
  report('ten times the steps: memory, times', large.peak_kib / small.peak_kib, { atMost: 12 });
}

function limits() {
  const phases = Array.from({ length: 1000 }, (_, index) => ({
    seq: 128 * (index + 1),
    tokens: 1e9,
  }));
  const cases = {
    '1,000 different phases': { version: 1, phases },
    '1,000,000 steps': traceOf(1_000_000),
    '405B on 131,072 GPUs, resharding': {
      ...preset('llama-405b'),
      cluster: { gpus: 131_072 },
      switch: { method: 'reshard' },
    },
  };
  for (const [name, scenario] of Object.entries(cases)) {
    console.log(`\n${name}`);
    for (const [command, options] of [
      ['plan', {}],
      ['simulate', { timeline: true }],
    ] as const) {
      const { seconds, peak_kib, gap } = timed(command, { scenario, ...options });
      report(`${command}, native (s)`, seconds);
      report(`${command}, memory (MiB)`, peak_kib / 1024, { atMost: 1024 });
      report(`${command}, optimality gap (%)`, 100 * gap);
    }
  }
}

async function planSpeed() {
  console.log('\nplan in WASM, the least of several calls (ms)');
  for (const name of ['llama-8b-long-context', ...PRESETS]) {
    const onSlider = !PRESETS.includes(name);
    let least = Number.POSITIVE_INFINITY;
    for (let repeat = onSlider ? 40 : 3; repeat > 0; repeat--) {
      const start = performance.now();
      await engine.call('plan', { scenario: preset(name) });
      least = Math.min(least, performance.now() - start);
    }
    report(name, least, onSlider ? { atMost: 15 } : {});
  }
}

const parts = { planSpeed, scaling, limits, policyTable };
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(parts)) await parts[name]();
