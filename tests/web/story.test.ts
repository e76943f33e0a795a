import { readFileSync } from 'node:fs';
import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import { factsOf, TEACHING } from '../../web/components/story/facts.ts';
import { ARTICLE_FINDINGS, STEPS } from '../../web/components/story/steps.ts';
import { engine } from '../../web/engine/node-engine.ts';
import { catalog } from './support/stores.ts';
import { Claims, expectReads, lengthOf, sweep } from './support/sweep.ts';

// Each check reads a finding as a reader would, and holds it to the engine's figures. It shares no
// code with the sentences, and gives the kind of thing that it read, so that a sweep shows its reach.

type Check = (claims: Claims, at: { scenario: any; plan: any }) => Promise<string> | string;

const team = ({ layout }: any) => layout.tp * layout.pp;
const taught = (await engine.call('plan', { scenario: TEACHING })).speedup!;

const memory: Check = async (claims, { scenario }) => {
  const { phases, teaching } = (await engine.call('scenario', { scenario })).scenario as any;
  const whole = teaching.state_bytes + teaching.activation_bytes_per_token * phases[0].seq;
  const [seq, needs, has] = claims.take(
    /At (\S+) tokens a whole copy needs (\S+) GiB, and a GPU has (\S+) GiB/,
  );
  expect(lengthOf(seq)).toBe(phases[0].seq);
  expectReads(needs, whole / 2 ** 30);
  expectReads(has, teaching.capacity_bytes / 2 ** 30);
  const [best] = (await engine.call('search', { scenario, phase: 0 })).layouts;
  if (whole <= teaching.capacity_bytes) {
    claims.take(`It fits, and the fastest layout is ${best.label}`);
    return 'fits';
  }
  claims.take(`The fastest layout that fits is ${best.label}:`);
  const [copies, each] = claims.take(
    /(\d+) cop(?:y|ies), each shared by a team of GPUs that hold (\S+) GiB apiece/,
  );
  expect(Number(copies)).toBe(best.layout!.dp);
  expectReads(each, whole / team(best) / 2 ** 30);
  return 'shared';
};

const nodeEdge: Check = async (claims, { scenario, plan }) => {
  const [node, widest] = claims
    .take(/With (\d+) GPUs in a node, tp climbs to (\d+), and/)
    .map(Number);
  const layouts = plan.phases.map(({ adaptive }: any) => adaptive.layout);
  expect(node).toBe(scenario.cluster?.gpus_per_node ?? 8);
  expect(layouts.map(({ tp }: any) => tp).toSorted((a: number, b: number) => b - a)[0]).toBe(
    widest,
  );
  const [first] =
    claims.find(/pp first appears at (\S+) tokens/) ?? claims.take('pp is never needed');
  expect(plan.phases[layouts.findIndex(({ pp }: any) => pp > 1)]?.seq).toBe(
    first && lengthOf(first),
  );

  const phase = layouts.findIndex(({ tp }: any) => tp === widest);
  const { axes } = await engine.call('placement', { scenario, phase, layout: layouts[phase] });
  const crosses = axes.some(({ axis, crosses_nodes }) => axis === 'tp' && crosses_nodes);
  claims.take(
    crosses ? 'On this network, tp crosses the node’s edge' : 'So tp stays inside a node',
  );
  return crosses ? 'crosses' : 'stays';
};

const staticLosses: Check = (claims, { plan: { phases, totals, verdict } }) => {
  if (!totals.static_robust.completed) {
    claims.take(verdict.text);
    return 'nothing completes';
  }
  const [stop] =
    claims.find(/Static-small runs out of memory at (\S+) tokens/) ??
    claims.take('Static-small fits to the end');
  expect(phases.find((phase: any) => !phase.static_small.fits)?.seq).toBe(stop && lengthOf(stop));
  const [held, slow, needed, fast] = claims.take(
    /Static-robust gives each copy (\d+) GPUs? and starts at (\S+) tokens a second, where (\d+) GPUs? to a copy would give (\S+)\./,
  );
  const { static_robust: robust, adaptive } = phases[0];
  expect([held, needed].map(Number)).toEqual([team(robust), team(adaptive)]);
  expectReads(slow, robust.tokens_per_s);
  expectReads(fast, adaptive.tokens_per_s);
  const [gain] = claims.take(/Adapting trains (\S+)× its tokens, by the teaching formula/);
  expectReads(gain, totals.adaptive.tokens / totals.static_robust.tokens);
  return 'gains';
};

const realGain: Check = (claims, { plan: { totals, verdict } }) => {
  claims.take(verdict.text);
  if (!totals.static_robust.completed) return 'no static layout';
  const [real, order, toy] = claims.take(
    /The speedup, (\S+)×, is (less than|more than|the same as) the (\S+)× with which the teaching formula began/,
  );
  expectReads(real, totals.static_robust.seconds / totals.adaptive.seconds);
  expectReads(toy, taught);
  expect(order).toBe(
    ['less than', 'the same as', 'more than'][Math.sign(Number(real) - Number(toy)) + 1],
  );
  return order;
};

const thrashing: Check = async (claims, { scenario }) => {
  const { policies } = await engine.call('simulate', { scenario });
  claims.take('Against a controller that knows the future,');
  for (const name of ['greedy', 'hysteresis', 'payback'] as const) {
    const said = new RegExp(`${name} makes (\\S+) switch(?:es)? and (.+?)\\.(?!\\d)`, 'i');
    const [switches, standing] = claims.take(said);
    expect(Number(switches.replaceAll(',', ''))).toBe(policies[name].switches);
    const slower = policies.optimal.tokens / policies[name].tokens;
    const [, times, percent = 0] = /([\d,.]+)×|([\d.]+)%/.exec(standing) ?? [];
    const read = times ? Number(times.replaceAll(',', '')) : 1 + Number(percent) / 100;
    if (Number.isFinite(slower)) expect(read / slower, standing).toBeCloseTo(1, 1);
  }
  return policies.greedy.switches > 20 ? 'thrashes' : 'calm';
};

const lostNode: Check = async (claims, { scenario, plan: { totals, switches } }) => {
  const { failures } = (await engine.call('scenario', { scenario })).scenario.workload as any;
  const [{ at_seconds, nodes }] = failures.events;
  const sinceCheckpoint = at_seconds % failures.checkpoint_seconds;
  expect(sinceCheckpoint).toBeGreaterThan(0);
  expect(totals.adaptive.stall_seconds).toBeGreaterThan(sinceCheckpoint);
  expectReads(claims.take(/The failure undoes (.+?) of work/)[0], sinceCheckpoint);

  const [trained, holding] = claims.take(
    /It trains (\S+) tokens, where a job that holds its first layout trains (\S+)\./,
  );
  expectReads(trained, totals.adaptive.tokens);
  expectReads(holding, totals.static_small.tokens);
  const move = switches.find((change: any) => change.after.gpus === 64 - 8 * nodes);
  if (!move) {
    claims.take('Here the plan waits');
    return 'waits';
  }
  const [stall] = claims.take(
    new RegExp(
      `The plan goes on with ${64 - 8 * nodes} GPUs as ${move.to_label}, after a restart of (.+?)\\.(?!\\d)`,
    ),
  );
  expectReads(stall, move.seconds - sinceCheckpoint);
  return 'goes on';
};

const mixedLengths: Check = async (claims, { scenario }) => {
  const { packed, balanced, dynamic } = (await engine.call('pack', { scenario, sample: false }))
    .strategies as any;
  const [arriving, traffic, idle, dealt, regrouped, overPacked, overBalanced] = claims.take(
    /Packed trains (\S+) tokens a second, and loses (\d+)% of its time to traffic(?: and (\d+)% to waiting)?\. Balanced trains (\S+)\. Dynamic trains (\S+), which is (\S+)× as fast as packed and (\S+)× as fast as balanced/,
  );
  expectReads(arriving, packed.tokens_per_s);
  expectReads(dealt, balanced.tokens_per_s);
  expectReads(regrouped, dynamic.tokens_per_s);
  expect([Number(traffic), Number(idle ?? 0)]).toEqual(
    [packed.shares.traffic, packed.shares.idle].map((share) => Math.round(100 * share)),
  );
  expectReads(overPacked, dynamic.tokens_per_s / packed.tokens_per_s);
  expectReads(overBalanced, dynamic.tokens_per_s / balanced.tokens_per_s);
  return Number(overBalanced) > 1.1 ? 'gains' : 'gains little';
};

async function sweepFinding(
  { finding, needs }: (typeof ARTICLE_FINDINGS)[string],
  scenario: any,
  controls: string,
  check: Check,
) {
  const kinds = new Set<string>();
  // A real model's plan on thousands of GPUs is slow, so its controls move one at a time.
  for await (const at of sweep(scenario, controls, check !== realGain)) {
    const claims = new Claims(finding(await factsOf(at, needs, engine.call)));
    kinds.add(await check(claims, at));
    claims.expectAllChecked();
  }
  return [...kinds];
}

describe('the tour', () => {
  const checks: [Check, string[]][] = [
    [memory, ['fits', 'shared']],
    [nodeEdge, ['stays', 'crosses']],
    [staticLosses, ['gains', 'nothing completes']],
    [realGain, ['less than']],
    [thrashing, ['thrashes', 'calm']],
    [lostNode, ['goes on']],
    [mixedLengths, ['gains', 'gains little']],
  ];

  test.each(STEPS.map((step, index) => [step.title, step, checks[index]] as const))(
    '“%s” is true wherever its controls stand',
    async (_, step, [check, reached]) => {
      // A step of short documents has thousands, and is slow to plan.
      const controls = step.controls.replace('tail', 'tail:1.2..2');
      const kinds = await sweepFinding(step, step.scenario(catalog), controls, check);
      expect(kinds).toEqual(expect.arrayContaining(reached));
    },
  );

  test('the teams grow with the length, as the first step promises, at any memory', async () => {
    const teams = new Map<number, number[]>();
    for await (const { scenario, plan } of sweep(STEPS[0].scenario(catalog), STEPS[0].controls)) {
      const bytes = scenario.teaching?.capacity_bytes;
      if ([512, 8192].includes(plan.phases[0].seq))
        teams.set(bytes, [...(teams.get(bytes) ?? []), team(plan.phases[0].adaptive)]);
    }
    expect(teams.size).toBeGreaterThan(30);
    for (const [short, long] of teams.values()) expect(long).toBeGreaterThan(short);
  });
});

describe('the article', () => {
  const { document } = parseHTML(readFileSync('web/site/article.html', 'utf8'));
  const figureOf = (id: string) => {
    const element = document.querySelector(`#${id} shard-shift`)!;
    return [
      JSON.parse(element.getAttribute('scenario')!),
      element.getAttribute('controls')!,
    ] as const;
  };
  const plansOf = async (id: string) => {
    const plans: any[] = [];
    for await (const { plan } of sweep(...figureOf(id))) plans.push(plan);
    return plans;
  };

  test('has no figure that is not swept here', () => {
    const ids = [...document.querySelectorAll('figure')].map(({ id }) => id);
    expect(ids).toEqual([
      'fill',
      'teams',
      'bill',
      'edge',
      'losses',
      'stall',
      'real',
      'mixed',
      'hill',
    ]);
  });

  test.each([
    ['edge', nodeEdge],
    ['losses', staticLosses],
    ['real', realGain],
  ])('the caption of “%s” is true wherever its controls stand', async (id, check) => {
    const name = document.querySelector(`#${id} output`)!.getAttribute('data-finding')!;
    expect(await sweepFinding(ARTICLE_FINDINGS[name], ...figureOf(id), check)).not.toEqual([]);
  });

  test.each(['teams', 'bill'])(
    'in “%s”, teams fill a node before a second stage, and memory drops as they double',
    async (id) => {
      const best = (await plansOf(id)).map(({ phases }) => phases[0].adaptive);
      for (const [index, now] of best.entries()) {
        expect(now.layout.pp > 1).toBe(team(now) > 8);
        expect(now.layout.tp).toBe(Math.min(8, team(now)));
        expect(now.step_time_s / best[0].step_time_s).toBeLessThan(1.1);
        const before = best[index - 1];
        if (before)
          expect(now.peak_memory_gib < before.peak_memory_gib).toBe(team(now) > team(before));
      }
      expect(best.at(-1).layout.pp).toBe(2);
    },
  );

  test('the mixed documents are the tour’s, and their gain is a hill', async () => {
    const [scenario] = figureOf('mixed');
    expect([figureOf('hill')[0], STEPS.at(-1)!.scenario(catalog)]).toEqual([scenario, scenario]);
    const { points } = await engine.call('pack_curve', { scenario, points: 3 });
    const [none, some, heavy] = points.map(({ gain }) => gain!.expected);
    expect(Math.max(none, heavy)).toBeLessThan(1.02);
    expect(some).toBeGreaterThan(1.1);
  });

  test('memory moves the gap in steps, and in both directions', async () => {
    const gains = (await plansOf('losses')).flatMap(({ speedup }) => speedup ?? []);
    const moves = gains
      .slice(1)
      .map((gain, index) => Math.sign(Math.round(100 * (gain - gains[index]))) + 0);
    expect(new Set(moves)).toEqual(new Set([-1, 0, 1]));
  });

  test('a longer stall gives up switches, and stays put from an hour on', async () => {
    const switches: number[] = [];
    for await (const { scenario, plan } of sweep(...figureOf('stall'))) {
      switches.push(plan.totals.adaptive.switches);
      const { break_even_switch_seconds } = await engine.call('plan', { scenario });
      expect(break_even_switch_seconds! / 3600).toBeCloseTo(1, 1);
      expect(plan.totals.adaptive.switches === 0).toBe(scenario.switch.seconds >= 3600);
    }
    expect(switches).toEqual(switches.toSorted((a, b) => b - a));
  });
});
