import { html, nothing, type TemplateResult } from 'lit';
import { documentsPhase } from '../../charts/scenes/documents.ts';
import { openTabs, teaches } from '../../charts/scenes/seen.ts';
import { define } from '../define.ts';
import { mount } from '../mount.ts';
import type { Report, Store } from '../state/store.ts';
import ControlsView from '../views/controls.ts';
import FillingView from '../views/filling.ts';
import MorphView from '../views/morph.ts';
import ThroughputView from '../views/throughput.ts';
import VerdictView from '../views/verdict.ts';
import {
  degreesCaption,
  lead,
  morphCaption,
  teachingCaveats,
  throughputCaption,
} from './captions.ts';
import { type Task, taskOf } from './tasks.ts';

// The first screen comes with the explorer's own code, so that it appears whole.
define('ss-filling-view', FillingView);
define('ss-verdict-view', VerdictView);
define('ss-throughput-view', ThroughputView);
define('ss-morph-view', MorphView);
define('ss-controls-view', ControlsView);

const OF_SWITCHING = ['throughput', 'morph', 'why', 'worth', 'timeline', 'breakeven'];

const linksToSwitching = ({ view }: Store): boolean =>
  openTabs(view).some((name) => OF_SWITCHING.includes(name));

/** The work changes over the run. A resolved `workload` is always there, for its seed. */
function workloadMoves({ resolved }: Report): boolean {
  const { phases, workload } = resolved.scenario;
  return (
    phases.length > 1 || Boolean(workload?.lengths ?? workload?.batch_ramp ?? workload?.failures)
  );
}

/** A real run of one phase has no switch to show, unless a link names a view of one. */
export function showsSwitching(store: Store): boolean {
  const { report } = store;
  if (!report || linksToSwitching(store) || teaches(report)) return true;
  if (workloadMoves(report)) return !report.plan.verdict.one_phase;
  // With documents, what adapts is within the step. Else the one switch is from the user's layout.
  return !hasDocuments(store) && !report.plan.verdict.one_phase && taskOf(store) !== 'tune';
}

/** Over one workload, a chart of the phases would hold one point. */
function showsPhases(store: Store): boolean {
  const { report } = store;
  const hasSeveral = !report || teaches(report) || workloadMoves(report);
  return linksToSwitching(store) || (hasSeveral && showsSwitching(store));
}

const OF_DOCUMENTS = ['packing', 'packing-gain'];

export function hasDocuments({ report, view }: Store): boolean {
  return report !== undefined && documentsPhase({ ...report, view }) !== undefined;
}

/** Their views stand on the first screen, unless the reader has them open in their tab. */
function documentCharts(store: Store): unknown {
  const inTab = openTabs(store.view).some((name) => OF_DOCUMENTS.includes(name));
  return hasDocuments(store) && !inTab ? OF_DOCUMENTS.map((name) => mount(name, store)) : nothing;
}

/** What the explorer lends to a first screen. */
export interface Parts {
  /** The examples, and the button that opens the form. */
  scenario: unknown;
  /** A link that leads to the box for files. */
  toFiles(words: string): unknown;
  toTour: unknown;
}

/** What stands above the box for the visitor's own files. The box stays when the task changes. */
export interface FirstScreen {
  above: unknown;
  files: { title: string; shown: boolean };
}

const verdict = (store: Store): TemplateResult =>
  html`<ss-verdict-view .store=${store} .eager=${true}></ss-verdict-view>`;

const controls = (store: Store, names: string): TemplateResult =>
  html`<ss-controls-view .store=${store} .eager=${true} .defaults=${names}></ss-controls-view>`;

const opening = (words: unknown, actions: unknown = nothing): TemplateResult =>
  html`<div class="opening"><p class="prose lead">${words}</p>${actions}</div>`;

const isTeaching = ({ report }: Store): boolean => !report || teaches(report);

function charts(store: Store): TemplateResult {
  const compares = store.report?.scenario.beside && !isTeaching(store);
  const ofSwitching = html`
    <div><ss-throughput-view .store=${store} .eager=${true}></ss-throughput-view>${throughputCaption}</div>
    <div><ss-morph-view .store=${store} .eager=${true}></ss-morph-view>${morphCaption}</div>`;
  return html`<div class="charts">
    ${compares ? mount('beside', store) : nothing} ${showsPhases(store) ? ofSwitching : nothing}
    ${documentCharts(store)}
  </div>`;
}

const SCREENS: Record<Task, (store: Store, parts: Parts) => FirstScreen> = {
  learn: (store, { scenario, toTour }) => ({
    above: html`${opening(html`${lead} ${toTour}`)}
      <ss-filling-view .store=${store} .eager=${true}></ss-filling-view>${isTeaching(store) ? degreesCaption : nothing}
      <div class="opening second"><h2>Over a whole run</h2>${scenario}</div>
      ${verdict(store)} ${controls(store, 'memory gpus gpus_per_node')} ${charts(store)}
      ${isTeaching(store) ? teachingCaveats : nothing}`,
    files: { title: 'Your own files', shown: false },
  }),
  tune: (store, { scenario, toFiles }) => ({
    above: html`${opening(html`Choose a model and a GPU, or ${toFiles('bring your own recipe')}.`, scenario)}
      ${verdict(store)} ${controls(store, 'model accelerator method gpus seq tokens')} ${charts(store)}
      ${mount('ladder', store)}`,
    files: { title: 'Your own recipe', shown: true },
  }),
  plan: (store, { scenario, toFiles }) => ({
    above: html`${opening(html`Choose a model and a cluster, or ${toFiles('bring your own files')}.`, scenario)}
      ${verdict(store)} ${controls(store, `model accelerator gpus seq${showsPhases(store) ? '' : ' tokens'}`)}
      ${charts(store)}`,
    files: { title: 'Your own files', shown: true },
  }),
  watch: (store, { scenario }) => ({
    // The plan's verdict is from the start of the run, and a log's from where it is now.
    above: html`${opening(store.view.log ? 'Would a restart pay, from where the log ends?' : 'Bring the job’s log or its launch script, and see whether a restart would pay.', scenario)}
      ${store.report?.plan.yours && !store.view.log ? verdict(store) : nothing} ${mount('watch', store)}`,
    files: { title: 'Its log or launch script', shown: true },
  }),
};

/** The visitor's answer, with the controls that move it. */
export function firstScreen(store: Store, parts: Parts): FirstScreen {
  return SCREENS[taskOf(store)](store, parts);
}
