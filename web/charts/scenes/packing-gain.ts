import type { PackCurve, PackCurveRequest } from '../../engine/types/pack.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { formatTokens } from '../format.ts';
import { GAIN_TITLE, packingGainChart } from '../packing/gain.ts';
import { documentsPhase } from './documents.ts';
import { noDocumentsPanel } from './packing.ts';
import type { Panel, Scene } from './scene.ts';
import type { Seen } from './seen.ts';
import { subjectOf } from './subject.ts';

export type GainRequest = PackCurveRequest & { scenario: Scenario; phase: number };

export function gainRequest(seen: Seen): GainRequest | undefined {
  const phase = documentsPhase(seen);
  return phase === undefined ? undefined : { scenario: seen.scenario, phase };
}

export function gainPanel(seen: Seen, report: PackCurve): Panel<PackCurve> {
  // An answer may outlast its phase, until the next arrives.
  const { gpus, seq } = seen.plan.phases[report.phase] ?? seen.plan.phases[0];
  const subject = subjectOf(seen, {
    gpus: [gpus],
    detail: `documents of up to ${formatTokens(seq)}`,
  });
  return { name: 'packing-gain', chart: packingGainChart, report, subject };
}

export const scene: Scene = async (seen, call) => {
  const request = gainRequest(seen);
  return [
    request
      ? gainPanel(seen, await call('pack_curve', request))
      : noDocumentsPanel(seen, 'packing-gain', GAIN_TITLE),
  ];
};
