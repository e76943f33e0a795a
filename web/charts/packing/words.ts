import type { PackResult, PackStrategy, TimeShares } from '../../engine/types/pack.ts';
import type { Range } from '../../engine/types/plan.ts';
import { formatNumber, formatPercent, formatSpeedup } from '../format.ts';

/** From the plainest to the most adaptive, each with what it does. */
export const STRATEGIES: Record<PackStrategy, string> = {
  padded: 'one document to a sequence',
  packed: 'sequences filled as documents come',
  balanced: 'documents dealt to even the work',
  dynamic: 'each takes the GPUs that it needs',
};

export const STRATEGY_NAMES = Object.keys(STRATEGIES) as PackStrategy[];

export const SHARE_LABELS: Record<keyof TimeShares, string> = {
  work: 'work',
  padding: 'padding',
  traffic: 'cp traffic',
  idle: 'idle',
  update: 'update',
};

const WASTES = ['padding', 'traffic', 'idle'] as const;

/** "padding 2%, idle 31%": whichever of them would not read 0%. */
export function wasteWords(shares: TimeShares): string {
  const shown = WASTES.filter((waste) => shares[waste] >= 0.005);
  return shown
    .map((waste) => `${SHARE_LABELS[waste]} ${formatPercent(shares[waste], 0)}`)
    .join(', ');
}

export function formatTail(sigma: number): string {
  return `σ ${formatNumber(sigma)}`;
}

/** "1.31× (1.22× to 1.40×)", with the worst and the best drawn step. */
function gainWords({ low, expected, high }: Range): string {
  const [from, gain, to] = [low, expected, high].map((ratio) => formatSpeedup(ratio));
  return from === to ? gain : `${gain} (${from} to ${to})`;
}

/** Each gain, with the strategy that it is over. Published gains are over packed. */
export const BASELINES = { gain_over_packed: 'packed', gain: 'balanced' } as const;
export type GainKey = keyof typeof BASELINES;
export const GAIN_KEYS = Object.keys(BASELINES) as GainKey[];

export function gainsInWords(gains: Record<GainKey, Range | null>): string[] {
  return GAIN_KEYS.flatMap((key) => {
    const gain = gains[key];
    return gain ? `${gainWords(gain)} as fast as ${BASELINES[key]}` : [];
  });
}

export function whyItDoesNotRun(result: PackResult | null, unavailable: string | null): string {
  if (!result) return unavailable ?? 'The framework does not have it.';
  return result.layout ? 'No layout fits in memory.' : 'It has no valid layout.';
}
