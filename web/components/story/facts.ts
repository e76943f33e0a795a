import type { Call } from '../../charts/scenes/scene.ts';
import type { ExplainReport } from '../../engine/types/explain.ts';
import type { PackReport } from '../../engine/types/pack.ts';
import type { PlanReport } from '../../engine/types/plan.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import type { SimulateReport } from '../../engine/types/simulate.ts';

export const TEACHING: Scenario = { version: 1, cost_model: 'teaching' };

/** What the engine says of a figure's scenario. Every number in a finding comes from here. */
export interface Facts {
  plan: PlanReport;
  /** The layout that gives each GPU a whole copy. */
  unsplit?: ExplainReport;
  /** The plan of the teaching formula as it comes, to set a real gain beside. */
  teaching?: PlanReport;
  run?: SimulateReport;
  /** The ways to place the documents of the first phase that has any. */
  packed?: PackReport;
}

export type Need = Exclude<keyof Facts, 'plan'>;

/** They are gathered together, so that a sentence never mixes two scenarios' answers. */
export async function factsOf(
  { scenario, plan }: { scenario: Scenario; plan: PlanReport },
  need: Need | undefined,
  call: Call,
): Promise<Facts> {
  switch (need) {
    case 'unsplit': {
      const request = { scenario, phase: 0, layout: { tp: 1, pp: 1 }, matrix: false };
      return { plan, unsplit: await call('explain', request) };
    }
    case 'teaching':
      return { plan, teaching: await call('plan', { scenario: TEACHING, break_even: false }) };
    case 'run':
      return { plan, run: await call('simulate', { scenario, timeline: true }) };
    case 'packed':
      return { plan, packed: await call('pack', { scenario, sample: false }) };
    default:
      return { plan };
  }
}
