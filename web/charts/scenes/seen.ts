import type { Catalog } from '../../engine/types/catalog.ts';
import type { LayoutRequest } from '../../engine/types/layout.ts';
import type { PlanReport, Workload } from '../../engine/types/plan.ts';
import type { Scenario, ScenarioReport } from '../../engine/types/scenario.ts';
import type { LayoutAtWorkload } from '../../engine/types/traffic.ts';

/**
 * All that the reader has chosen besides the scenario. The link, the snippet and the picture are
 * each made from the whole of it, so a view keeps its settings here, under keys of its own.
 * A link may hold anything under any key, so each is checked where it is read.
 */
export interface ViewState {
  phase?: number | undefined;
  /** Seconds into the run. */
  moment?: number | undefined;
  /** Tokens: where the reader has dragged to on the curve of memory. */
  length?: number | undefined;
  /** The layout chosen from the table, in place of the plan's. */
  layout?: LayoutRequest | undefined;
  pins?: LayoutRequest[] | undefined;
  /** The explorer's tab that was opened last, at which a link lands. */
  chart?: string | undefined;
  /** The other tabs that the reader opened. */
  tabs?: string[] | undefined;
  [key: string]: unknown;
}

/** What a view is a function of. */
export interface Seen {
  scenario: Scenario;
  resolved: ScenarioReport;
  plan: PlanReport;
  view: ViewState;
  catalog: Catalog;
}

/** The selected phase. At first it is the last one, where memory is tightest. */
export function phaseOf({ plan, view }: Pick<Seen, 'plan' | 'view'>): number {
  const last = plan.phases.length - 1;
  return Number.isInteger(view.phase) ? Math.max(0, Math.min(Number(view.phase), last)) : last;
}

/** At most two. */
export function pinsOf({ view }: Pick<Seen, 'view'>): LayoutRequest[] {
  return Array.isArray(view.pins) ? view.pins.slice(-2) : [];
}

export type PhaseRequest = { scenario: Scenario; phase: number } & Partial<
  Pick<Workload, 'gpus' | 'batch_tokens'>
>;

/**
 * The start of a request about the selected phase. After an outage or under a batch ramp, the plan
 * shows the workload that does most of the phase's work, which is not the one that it states.
 */
export function workloadOf(seen: Seen): PhaseRequest {
  const phase = phaseOf(seen);
  const { phases, cluster, training } = seen.resolved.scenario;
  const { gpus, batch_tokens } = seen.plan.phases[phase] ?? {};
  const stated = { gpus: cluster.gpus, batch_tokens: training.batch_tokens, ...phases[phase] };
  return {
    scenario: seen.scenario,
    phase,
    ...(gpus > 0 && gpus !== stated.gpus && { gpus }),
    ...(batch_tokens !== stated.batch_tokens && { batch_tokens }),
  };
}

/** The layout that the reader chose, or else the plan's for the selected phase. */
export function layoutOf(seen: Seen): LayoutRequest {
  return seen.view.layout ?? seen.plan.phases[phaseOf(seen)]?.adaptive.layout ?? {};
}

/** The selected phase and its layout; with no layout where the phase has no valid one. */
export function layoutAtPhase(seen: Seen): LayoutAtWorkload {
  const valid = seen.plan.phases[phaseOf(seen)]?.adaptive.layout;
  return { ...workloadOf(seen), ...(valid && { layout: layoutOf(seen) }) };
}

/** A setting that is one of a list. The first option is the default. */
export function chosen<Value>(
  { view }: Pick<Seen, 'view'>,
  key: string,
  options: readonly { value: Value }[],
): Value {
  return (options.find(({ value }) => value === view[key]) ?? options[0]).value;
}

export function teaches({ plan }: Pick<Seen, 'plan'>): boolean {
  return plan.cost_model === 'teaching';
}

/** The tabs that the reader has opened, with the latest last. */
export function openTabs({ tabs, chart }: ViewState): string[] {
  return [...(Array.isArray(tabs) ? tabs : []), chart].filter((name) => typeof name === 'string');
}

/** The change that opens a tab, and closes the `others` of its row. */
export function withOpenTab(view: ViewState, chart: string, others: string[] = []): ViewState {
  const tabs = openTabs(view).filter((name) => name !== chart && !others.includes(name));
  return { chart, tabs: tabs.length > 0 ? tabs : undefined };
}
