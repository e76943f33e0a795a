import type { PackReport, PackRequest } from '../../engine/types/pack.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { formatTokens } from '../format.ts';
import { PACKING_TITLE, packingChart } from '../packing/packing.ts';
import { formatTail } from '../packing/words.ts';
import { documentsPhase, whyUnmixable } from './documents.ts';
import { emptyPanel } from './empty.ts';
import type { Panel, Scene } from './scene.ts';
import type { Seen } from './seen.ts';
import { subjectOf } from './subject.ts';

export type PackingRequest = PackRequest & { scenario: Scenario; phase: number };

export function packingRequest(seen: Seen): PackingRequest | undefined {
  const phase = documentsPhase(seen);
  return phase === undefined ? undefined : { scenario: seen.scenario, phase, sample: false };
}

export function packingPanel(seen: Seen, report: PackReport): Panel<PackReport> {
  const { workload, documents } = report;
  const detail = `documents of up to ${formatTokens(workload.seq)} with a tail of ${formatTail(documents.sigma)}`;
  const subject = subjectOf(seen, { gpus: [workload.gpus], detail });
  return { name: 'packing', chart: packingChart, report, subject };
}

const NO_DOCUMENTS =
  'Every sequence of a step has the same length here. Give a phase documents to mix them.';

/** In place of a chart, where no phase has documents. */
export function noDocumentsPanel(seen: Seen, name: string, title: string): Panel {
  return emptyPanel(seen, name, title, whyUnmixable(seen) ?? NO_DOCUMENTS);
}

export const scene: Scene = async (seen, call) => {
  const request = packingRequest(seen);
  return [
    request
      ? packingPanel(seen, await call('pack', request))
      : noDocumentsPanel(seen, 'packing', PACKING_TITLE),
  ];
};
