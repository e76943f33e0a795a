import { html, nothing, type TemplateResult } from 'lit';
import { documentsPhase } from '../../charts/scenes/documents.ts';
import { openTabs } from '../../charts/scenes/seen.ts';
import { define } from '../define.ts';
import { mount } from '../mount.ts';
import type { Store } from '../state/store.ts';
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

/** A real run of one phase has no switch to show, unless a link names a view of one. */
export function showsSwitching(store: Store): boolean {
  const { report, view } = store;
  if (!report || openTabs(view).some((name) => OF_SWITCHING.includes(name))) return true;
  const { plan, resolved } = report;
  const { phases, workload } = resolved.scenario;
  // What adapts is then within the step, whether or not that pays.
  if (hasDocuments(store) && phases.length === 1 && !workload) return false;
  const moves = !plan.verdict.one_phase && (phases.length > 1 || Boolean(workload));
  return taskOf(store) === 'learn' || (taskOf(store) === 'plan' ? !plan.verdict.one_phase : moves);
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

function charts(store: Store): TemplateResult {
  const compares = store.report?.scenario.beside && store.report.plan.capabilities.real_job;
  const ofSwitching = html`
    <div><ss-throughput-view .store=${store} .eager=${true}></ss-throughput-view>${throughputCaption}</div>
    <div><ss-morph-view .store=${store} .eager=${true}></ss-morph-view>${morphCaption}</div>`;
  return html`<div class="charts">
    ${compares ? mount('beside', store) : nothing} ${showsSwitching(store) ? ofSwitching : nothing}
    ${documentCharts(store)}
  </div>`;
}

const SCREENS: Record<Task, (store: Store, parts: Parts) => FirstScreen> = {
  learn: (store, { scenario, toTour }) => ({
    above: html`${opening(html`${lead} ${toTour}`)}
      <ss-filling-view .store=${store} .eager=${true}></ss-filling-view>${store.report?.plan.capabilities.real_job ? nothing : degreesCaption}
      <div class="opening second"><h2>Over a whole run</h2>${scenario}</div>
      ${verdict(store)} ${controls(store, 'memory gpus gpus_per_node')} ${charts(store)}
      ${store.report?.plan.capabilities.real_job ? nothing : teachingCaveats}`,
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
      ${verdict(store)} ${controls(store, `model accelerator gpus seq${showsSwitching(store) ? '' : ' tokens'}`)}
      ${charts(store)}`,
    files: { title: 'Your own files', shown: true },
  }),
  watch: (store, { scenario }) => ({
    // The plan's verdict is from the start of the run, and a log's from where it is now.
    above: html`${opening('Bring the job’s log or its launch script, and see whether a restart would pay.', scenario)}
      ${store.report?.plan.yours && !store.view.log ? verdict(store) : nothing} ${mount('watch', store)}`,
    files: { title: 'Its log or launch script', shown: true },
  }),
};

/** The visitor's answer, with the controls that move it. */
export function firstScreen(store: Store, parts: Parts): FirstScreen {
  return SCREENS[taskOf(store)](store, parts);
}
