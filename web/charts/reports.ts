/** The engine calls behind each chart, where there is no view to make them. */

import type { PlanReport } from '../engine/types/plan.ts';
import type { LayoutAtWorkload } from '../engine/types/traffic.ts';
import type { Subject } from './registry.ts';
import type { TermsReport } from './terms.ts';

export function plan({ call, scenario }: Subject): Promise<PlanReport> {
  return call('plan', { scenario });
}

async function layoutAtPhase(subject: Subject): Promise<LayoutAtWorkload> {
  const { phases } = await plan(subject);
  const phase = subject.phase ?? phases.length - 1;
  const layout = subject.layouts?.[0] ?? phases[phase]?.adaptive.layout ?? {};
  return { scenario: subject.scenario, phase, layout };
}

export async function terms(subject: Subject): Promise<TermsReport> {
  const { layout, ...workload } = await layoutAtPhase(subject);
  const [first, second] = subject.layouts ?? [];
  return first && second
    ? subject.call('compare', { ...workload, layouts: [first, second] })
    : subject.call('explain', { ...workload, layout, matrix: false });
}
