import { html } from 'lit';
import { openTabs } from '../../charts/scenes/seen.ts';
import type { Store } from '../state/store.ts';
import { term } from '../wording/term.ts';
import { hasDocuments, showsSwitching } from './first-screen.ts';
import { type Task, taskOf } from './tasks.ts';

/** Whom a part of the page is for. A link that names one of its views shows it to anyone. */
interface Audience {
  /** Every task, if left out. */
  tasks?: Task[];
  when?(store: Store): boolean;
}

export interface Tab extends Audience {
  /** The first names the tab in a link. */
  views: [string, ...string[]];
  label: string;
}

export interface Question extends Audience {
  title: string;
  /** For the bar. */
  short: string;
  lead?: unknown;
  views: string[];
  /** One at a time, under the views. */
  tabs: Tab[];
}

const hasManyGpus = ({ report }: Store): boolean =>
  Boolean(report?.plan.phases.some(({ gpus }) => gpus > 1));

/** Until a running job has been described, the scenario is only a stand-in for it. */
const isDescribed = (store: Store): boolean =>
  taskOf(store) !== 'watch' || Boolean(store.report?.plan.yours);

/** A log's advice is from where it ends. A plan from the first step would be a second answer. */
const isPlanned = (store: Store): boolean =>
  isDescribed(store) && !(taskOf(store) === 'watch' && store.view.log);

const WINS: Question = {
  title: 'What wins?',
  short: 'What wins',
  lead: html`Shardshift scores every ${term('layout')} of every ${term('phase')}, and keeps the
    fastest that is ${term('safe')} on memory. Choose a phase here, and everything below follows it.`,
  when: isPlanned,
  views: ['table'],
  tabs: [
    { label: 'Layouts', views: ['layouts', 'breakdown'] },
    { label: 'Map', views: ['map'], tasks: ['learn', 'plan'] },
    { label: 'Cluster size', views: ['sizing'], tasks: ['tune', 'plan'] },
    {
      label: 'Mixed lengths',
      views: ['packing', 'packing-gain'],
      tasks: ['tune', 'plan'],
      when: (store) => !hasDocuments(store),
    },
    { label: 'Fine-tuning', views: ['ladder'], tasks: [] },
  ],
};

const WHY: Question = {
  title: 'Why?',
  short: 'Why',
  lead: html`Every way of splitting saves memory and costs time. A ${term('switch')} comes when
    the old layout stops fitting, or another starts to cost less.`,
  tasks: ['learn', 'tune', 'plan'],
  views: ['why'],
  tabs: [
    { label: 'The cluster', views: ['cluster'], tasks: ['learn', 'plan'], when: hasManyGpus },
    { label: 'Memory', views: ['filling'], tasks: ['plan'] },
    { label: 'The layers', views: ['layers'], tasks: ['plan'] },
    { label: 'Compare two', views: ['compare'], when: hasManyGpus },
    { label: 'Formulas', views: ['formulas'] },
    { label: 'Traffic', views: ['traffic'], tasks: ['learn', 'plan'], when: hasManyGpus },
  ],
};

const WORTH: Question = {
  title: 'Is switching worth it?',
  short: 'Worth it',
  when: (store) => showsSwitching(store) && isPlanned(store),
  views: ['worth'],
  tabs: [
    { label: 'Timeline', views: ['timeline'] },
    { label: 'Break-even', views: ['breakeven'] },
  ],
};

const LAUNCH: Question = {
  title: 'How do I launch it?',
  short: 'Launch',
  tasks: ['tune', 'plan', 'watch'],
  when: isPlanned,
  views: ['launch'],
  tabs: [],
};

const TRUST: Question = {
  title: 'Can I trust it?',
  short: 'Trust',
  when: isDescribed,
  views: ['caveats'],
  tabs: [
    { label: 'The record', views: ['accuracy'] },
    {
      label: 'Calibrate to your cluster',
      views: ['calibration'],
      tasks: ['tune', 'plan', 'watch'],
    },
  ],
};

/** Where nothing switches, "What wins?" has no table of phases, and "Why?" no switch to explain. */
const OF_ONE_LAYOUT: Question[] = [
  {
    ...WINS,
    lead: html`Shardshift scores every ${term('layout')}, and keeps the fastest that is ${term('safe')} on memory.`,
    views: [],
  },
  { ...WHY, lead: 'Every way of saving memory costs time.', views: [] },
];

/** The views that a task's first screen has already. */
const ON_FIRST_SCREEN: Partial<Record<Task, string>> = { learn: 'filling', tune: 'ladder' };

/** The explorer's depth, in the order that a visitor asks for it. */
export function questionsFor(store: Store): Question[] {
  const task = taskOf(store);
  const linked = openTabs(store.view).filter((name) => name !== ON_FIRST_SCREEN[task]);
  const shows = ({ tasks, when }: Audience, views: string[]): boolean =>
    views.some((name) => linked.includes(name)) ||
    ((tasks?.includes(task) ?? true) && (when?.(store) ?? true));
  const [wins, why] = showsSwitching(store) ? [WINS, WHY] : OF_ONE_LAYOUT;
  const launchesFirst = task === 'tune' || task === 'watch';
  return (launchesFirst ? [LAUNCH, wins, why, WORTH, TRUST] : [wins, why, WORTH, LAUNCH, TRUST])
    .filter((question) =>
      shows(question, [...question.views, ...question.tabs.flatMap(({ views }) => views)]),
    )
    .map((question) => ({
      ...question,
      tabs: question.tabs.filter((tab) => shows(tab, tab.views)),
    }));
}
