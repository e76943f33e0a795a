import {
  formatCompact,
  formatCount,
  formatDuration,
  formatGib,
  formatPercent,
  formatSpeedup,
  formatTokens,
} from '../../charts/format.ts';
import type { Layout } from '../../engine/types/layout.ts';
import type { Facts } from './facts.ts';

// Each finding stands beside a live figure, in the tour or the article, and follows from its report.

const teamOf = ({ tp, pp }: Layout): number => tp * pp;

export function memory({ plan, unsplit }: Facts): string {
  const best = plan.phases[0]?.adaptive;
  if (!unsplit || !best) return '';
  const need = `At ${formatTokens(unsplit.seq)} a whole copy needs ${formatGib(unsplit.peak_memory_gib)}, and a GPU has ${formatGib(unsplit.capacity_gib)}.`;
  if (unsplit.fits) return `${need} It fits, and the fastest layout is ${best.label}.`;
  if (!best.fits) return `${need} Even shared among every GPU, it does not fit.`;
  const copies = formatCount(best.layout?.dp ?? 1, 'copy', 'copies');
  return `${need} The fastest layout that fits is ${best.label}: ${copies}, each shared by a team of GPUs that hold ${formatGib(best.peak_memory_gib)} apiece.`;
}

export function nodeEdge({ plan }: Facts): string {
  const fitting = plan.phases.filter(({ adaptive }) => adaptive.fits);
  if (fitting.length === 0) return plan.verdict.text;
  const widest = Math.max(...fitting.map(({ adaptive }) => adaptive.layout?.tp ?? 1));
  const piped = fitting.find(({ adaptive }) => (adaptive.layout?.pp ?? 1) > 1);
  const climb = `With ${formatCount(plan.gpus_per_node, 'GPU')} in a node, tp climbs to ${widest}`;
  const stages = piped ? `pp first appears at ${formatTokens(piped.seq)}` : 'pp is never needed';
  const edge =
    widest > plan.gpus_per_node
      ? 'On this network, tp crosses the node’s edge.'
      : 'So tp stays inside a node.';
  return `${climb}, and ${stages}. ${edge}`;
}

export function staticLosses({ plan }: Facts): string {
  const [{ static_robust: robust, adaptive }] = plan.phases;
  if (plan.speedup === null || !robust.layout || !adaptive.layout) return plan.verdict.text;
  const stop = plan.phases.find((phase) => !phase.static_small.fits);
  const small = stop
    ? `Static-small runs out of memory at ${formatTokens(stop.seq)}.`
    : 'Static-small fits to the end.';
  const [held, best] = [robust, adaptive].map((result) => formatCompact(result.tokens_per_s));
  const start = `Static-robust gives each copy ${formatCount(teamOf(robust.layout), 'GPU')} and starts at ${held} tokens a second, where ${formatCount(teamOf(adaptive.layout), 'GPU')} to a copy would give ${best}.`;
  return `${small} ${start} Adapting trains ${formatSpeedup(plan.speedup)} its tokens, by the teaching formula.`;
}

export function realGain({ plan, teaching }: Facts): string {
  if (plan.speedup === null || !teaching?.speedup) return plan.verdict.text;
  const [real, taught] = [plan.speedup, teaching.speedup].map((ratio) => formatSpeedup(ratio));
  const order = plan.speedup < teaching.speedup ? 'less than' : 'more than';
  return `${plan.verdict.text} The speedup, ${real}, is ${real === taught ? 'the same as' : order} the ${taught} with which the teaching formula began.`;
}

export function thrashing({ run }: Facts): string {
  if (!run) return '';
  const { policies } = run;
  const record = (name: 'greedy' | 'hysteresis' | 'payback'): string =>
    `${formatCount(policies[name].switches, 'switch', 'switches')} and ${policies[name].standing}`;
  return `Against a controller that knows the future, greedy makes ${record('greedy')}. Hysteresis makes ${record('hysteresis')}. Payback makes ${record('payback')}.`;
}

export function lostNode({ plan }: Facts): string {
  const { adaptive, static_small: held } = plan.totals;
  const move = plan.switches.find((change) => change.after.gpus < change.before.gpus);
  const choice = move
    ? `The plan goes on with ${formatCount(move.after.gpus, 'GPU')} as ${move.to_label}, after a restart of ${formatDuration(move.stall_seconds)}.`
    : 'Here the plan waits.';
  return `The failure undoes ${formatDuration(adaptive.lost_work_seconds)} of work. ${choice} It trains ${formatCompact(adaptive.tokens)} tokens, where a job that holds its first layout trains ${formatCompact(held.tokens)}.`;
}

export function mixedLengths({ packed: report }: Facts): string {
  if (!report) return '';
  const { packed, balanced, dynamic } = report.strategies;
  if (!packed?.shares || !balanced?.shares) return report.text;
  const [arriving, dealt] = [packed, balanced].map(({ tokens_per_s }) =>
    formatCompact(tokens_per_s),
  );
  const [traffic, idle] = [packed.shares.traffic, packed.shares.idle].map((share) =>
    formatPercent(share, 0),
  );
  const waiting = idle === formatPercent(0, 0) ? '' : ` and ${idle} to waiting`;
  const fixed = `Packed trains ${arriving} tokens a second, and loses ${traffic} of its time to traffic${waiting}. Balanced trains ${dealt}.`;
  if (!dynamic || !report.gain || !report.gain_over_packed)
    return `${fixed} Dynamic does not run here.`;
  const [overPacked, overBalanced] = [report.gain_over_packed, report.gain].map(({ expected }) =>
    formatSpeedup(expected),
  );
  return `${fixed} Dynamic trains ${formatCompact(dynamic.tokens_per_s)}, which is ${overPacked} as fast as packed and ${overBalanced} as fast as balanced.`;
}
