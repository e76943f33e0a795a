import type { LadderReport, LadderRequest } from '../../engine/types/ladder.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { LADDER_TITLE, ladderChart } from '../ladder/ladder.ts';
import { emptyPanel } from './empty.ts';
import type { Panel, Scene } from './scene.ts';
import { phaseOf, type Seen, teaches } from './seen.ts';
import { subjectOf } from './subject.ts';

/** Undefined for the teaching formula, which has one way to train. */
export function ladderRequest(seen: Seen): (LadderRequest & { scenario: Scenario }) | undefined {
  return teaches(seen) ? undefined : { scenario: seen.scenario, phase: phaseOf(seen) };
}

export function ladderPanel(seen: Seen, report: LadderReport): Panel<LadderReport> {
  const subject = subjectOf(seen, { gpus: [report.gpus] });
  return { name: 'ladder', chart: ladderChart, report, subject };
}

export function teachingPanel(seen: Seen): Panel {
  const reason = 'The teaching formula has one way to train. Open a real run to compare them.';
  return emptyPanel(seen, 'ladder', LADDER_TITLE, reason);
}

export const scene: Scene = async (seen, call) => {
  const request = ladderRequest(seen);
  return [request ? ladderPanel(seen, await call('ladder', request)) : teachingPanel(seen)];
};
