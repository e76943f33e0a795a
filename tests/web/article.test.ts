import { readFileSync } from 'node:fs';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import {
  formatCompact,
  formatDuration,
  formatGib,
  formatLength,
  formatSpeedup,
} from '../../web/charts/format.ts';
import { engine } from '../../web/engine/node-engine.ts';

const { document } = parseHTML(readFileSync('web/site/article.html', 'utf8'));
const scenario = JSON.parse(
  document.querySelector('#losses shard-shift')!.getAttribute('scenario')!,
);

const plan = (changes = {}) => engine.call('plan', { scenario: { ...scenario, ...changes } });
const explain = (seq: number, layout: string): Promise<any> =>
  engine.call('explain', { scenario, seq, layout });
const inMs = (seconds: number) => `${(seconds * 1000).toPrecision(3)} ms`;

test('each figure in the prose is the engine’s', async () => {
  const { cluster, teaching } = (await engine.call('scenario', { scenario })).scenario;
  const run = await plan();
  const byTokens = await plan({ phases: run.phases.map(({ seq }) => ({ seq, tokens: 1e9 })) });
  const [short, longer] = [await explain(512, 'tp=1,pp=1'), await explain(1024, 'tp=1,pp=1')];
  const [wide, piped] = [await explain(16_384, 'tp=16,pp=1'), await explain(16_384, 'tp=8,pp=2')];
  const last = run.phases.at(-1)!.adaptive.layout!;

  const mixed = JSON.parse(document.querySelector('#mixed shard-shift')!.getAttribute('scenario')!);
  const [phase] = mixed.phases;
  const pack = (changes = {}) =>
    engine.call('pack', {
      scenario: { ...mixed, phases: [{ ...phase, ...changes }] },
      sample: false,
    });
  const [drawn, corpus] = [await pack(), await pack({ seq: 131_072, documents: 'long-tail' })];

  const stated = [...document.querySelectorAll<HTMLElement>('[data-fact]')];
  expect(Object.fromEntries(stated.map((fact) => [fact.dataset.fact, fact.textContent]))).toEqual({
    gpus: String(cluster.gpus),
    node: String(cluster.gpus_per_node),
    'link-ratio': String(teaching.in_node_bytes_per_s / teaching.inter_node_bytes_per_s),
    state: formatGib(short.memory_gib.state),
    'capacity-gb': `${teaching.capacity_bytes / 1e9} GB`,
    capacity: formatGib(short.capacity_gib),
    'short-copy': formatGib(short.peak_memory_gib),
    'longer-copy': formatGib(longer.peak_memory_gib),
    team: String(last.tp * last.pp),
    'wide-traffic': inMs(wide.time_s.tensor_all_reduce),
    'wide-step': inMs(wide.step_time_s),
    'piped-traffic': inMs(piped.time_s.tensor_all_reduce),
    'piped-bubble': inMs(piped.time_s.pipeline_bubble),
    'piped-step': inMs(piped.step_time_s),
    phases: String(run.phases.length),
    'robust-start': formatCompact(run.phases[0].static_robust.tokens_per_s),
    'adaptive-start': formatCompact(run.phases[0].adaptive.tokens_per_s),
    switches: String(run.totals.adaptive.switches),
    speedup: formatSpeedup(run.speedup),
    'speedup-by-tokens': formatSpeedup(byTokens.speedup),
    'break-even': formatDuration(run.break_even_switch_seconds),
    'mixed-room': formatLength(drawn.workload.seq),
    'mixed-median': formatLength(drawn.documents.median),
    'mixed-tail': String(drawn.documents.sigma),
    'mixed-gain': formatSpeedup(drawn.gain!.expected),
    'corpus-over-packed': formatSpeedup(corpus.gain_over_packed!.expected),
    'corpus-over-balanced': formatSpeedup(corpus.gain!.expected),
  });
  expect(run.phases.map((phase) => phase.static_small.fits).lastIndexOf(true)).toBe(0);
  expect(new Set(stated.map((fact) => fact.dataset.fact + fact.textContent)).size).toBe(
    new Set(stated.map((fact) => fact.dataset.fact)).size,
  );
  expect(wide.step_time_s / piped.step_time_s).toBeCloseTo(2, 1);
});
