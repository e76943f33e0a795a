import {
  formatCount,
  formatInteger,
  formatPercent,
  formatTokens,
  sentences,
} from '../../charts/format.ts';
import type { PackReport } from '../../engine/types/pack.ts';

/** What a tail means in tokens. */
export function lengthsInWords({ documents, workload, draws }: PackReport): string {
  const { per_step, median, longest, cut_share } = documents;
  const cut = cut_share >= 0.0005 ? formatPercent(cut_share) : 'Under 0.1%';
  return sentences(
    `A step holds about ${formatCount(Number(per_step.toPrecision(2)), 'document')}.`,
    longest > Math.ceil(median)
      ? `Half are under ${formatInteger(median)} tokens, and the longest in ${formatCount(draws, 'drawn step')} has ${formatInteger(longest)}.`
      : `The longest has ${formatCount(longest, 'token')}.`,
    cut_share > 0 && `${cut} are cut to ${formatTokens(workload.seq)}.`,
  );
}
