// Made-up reports of mixed documents, fixed here so that a refit moves no snapshot.

const NAMES = ['padded', 'packed', 'balanced', 'dynamic'];
const SECONDS = { padded: 90, packed: 9, balanced: 7.5, dynamic: 6 };
const around = (expected: number) => ({ low: expected * 0.95, expected, high: expected * 1.04 });

/** Each group of ranks runs `each` documents, then pads, sends and waits. */
function step(name: string, ranks: number, each: number) {
  const seconds = SECONDS[name];
  const shown = Math.min(seconds, 10);
  const group = name === 'dynamic' ? 1 : Math.min(4, ranks);
  const blocks: object[] = [];
  for (let row = 0; row < ranks; row += group) {
    let start_s = 0;
    const add = (kind: string, width: number, tokens = 0, documents = tokens && 1) => {
      const end_s = start_s + width * shown;
      const size = { row, rows: group, ranks: group };
      blocks.push({
        kind,
        start_s,
        end_s,
        ...size,
        documents,
        tokens,
        longest: tokens / (documents || 1),
      });
      start_s = end_s;
    };
    const work = name === 'padded' ? 0.02 : 0.85 - (0.3 * row) / ranks;
    for (let at = 0; at < each; at += 1) {
      add('documents', work / each, 2 ** (17 - 3 * (at % 4)), at === 2 ? 16 : 1);
    }
    if (name === 'padded') add('padding', 0.88);
    if (group > 1) add('traffic', 0.1);
  }
  const whole = { row: 0, rows: ranks, ranks, documents: 0, tokens: 0, longest: 0 };
  if (seconds <= 10)
    blocks.push({ kind: 'update', start_s: seconds * 0.97, end_s: seconds, ...whole });
  return { seconds, ranks, gpus_per_rank: 1, rows: ranks, blocks };
}

function strategy(name: string, fits: boolean) {
  const tokens_per_s = fits ? 4e6 / SECONDS[name] : 0;
  const padding = name === 'padded' ? 0.6 : 0;
  return {
    layout: { dp: 2, tp: 1, pp: 1 },
    label: 'dp 2 · cp 4 · ZeRO 1',
    fits,
    tokens_per_s,
    required_memory_gib: 61,
    spread: fits ? around(tokens_per_s) : null,
    shares: fits ? { work: 0.72 - padding, padding, traffic: 0.1, idle: 0.15, update: 0.03 } : null,
  };
}

export function packed(gpus: number, each: number, running = NAMES): any {
  const lacks = (name: string) => running.length > 0 && !running.includes(name);
  const byName = (value) => Object.fromEntries(NAMES.map((name) => [name, value(name)]));
  const regroups = running.includes('dynamic');
  return {
    workload: { gpus, seq: 131_072 },
    draws: 9,
    strategies: byName((name) => (lacks(name) ? null : strategy(name, running.includes(name)))),
    unavailable: lacks('dynamic') ? 'Only Megatron can regroup its ranks within a step.' : null,
    gain: regroups ? around(1.25) : null,
    gain_over_packed: regroups ? around(1.5) : null,
    text: 'No layout fits.',
    picture: {
      seconds: 10,
      steps: byName((name) => (running.includes(name) ? step(name, gpus, each) : null)),
    },
  };
}

export function gainCurve(gains: (number | null)[]): any {
  const points = gains.map((gain, at) => ({
    sigma: at / 2,
    gain: gain && around(gain),
    gain_over_packed: gain && around(gain * (1 + at / 20)),
    tokens_per_s: { padded: 4e4, packed: 4e5, balanced: 5e5, dynamic: gain && gain * 5e5 },
  }));
  return { phase: 0, points, current: points[Math.floor(points.length / 2)], unavailable: null };
}
