import { formatCount } from '../../charts/format.ts';
import type { ImportReport } from '../../engine/types/import.ts';
import type { Phase } from '../../engine/types/scenario.ts';
import { valueAt } from '../state/paths.ts';
import { same } from '../state/rebase.ts';
import type { Report } from '../state/store.ts';

/** What the reader may have set by hand, and a file's summary does not speak of. */
const PARTS = {
  'workload.lengths': 'your lengths by step',
  'workload.batch_ramp': 'your batch ramp',
  'workload.failures': 'your node failures',
  baseline: 'your own layout',
  search: 'your limits on the search',
  switch: 'your switch costs',
};

/** A sentence on what an import has overwritten, or nothing. */
export function replacedBy(
  { scenario: after, kind }: ImportReport,
  { scenario, plan }: Report,
): string {
  if (plan.cost_model === 'teaching' && after.cost_model !== 'teaching') {
    return 'It replaces the teaching scenario.';
  }
  const parts = Object.entries(PARTS)
    .filter(
      ([path]) => valueAt(scenario, path) && !same(valueAt(scenario, path), valueAt(after, path)),
    )
    .map(([, words]) => words);
  if (kind === 'documents') {
    const lost = ({ documents, document_length }: Phase, index: number): boolean =>
      Boolean(documents || document_length) && !same(documents, after.phases?.[index]?.documents);
    if (scenario.phases?.some(lost)) parts.unshift('the documents that you had');
  } else if (
    !scenario.workload?.lengths &&
    (after.workload?.lengths || !same(scenario.phases, after.phases))
  ) {
    parts.unshift(`your ${formatCount(plan.phases.length, 'phase')}`);
  }
  return parts.length > 0 ? `It replaces ${new Intl.ListFormat('en').format(parts)}.` : '';
}
