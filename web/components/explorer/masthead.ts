import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import '../fields/choice-field.ts';
import type { Store } from '../state/store.ts';
import { openTask, TASKS, type Task, taskOf, taskOfScenario } from './tasks.ts';

const mark = html`<svg viewBox="0 0 24 24" width="20" height="20" aria-hidden="true" fill="currentColor">
  <path class="dp" d="M1 1h6v22H1zM9 1h6v13H9zM17 1h6v4h-6z"/>
  <path class="tp" d="M9 16h6v7H9zM17 7h6v9h-6z"/><path class="pp" d="M17 18h6v5h-6z"/></svg>`;

const TASK_NAMES = Object.keys(TASKS) as Task[];

function examples(store: Store): TemplateResult {
  const options = TASK_NAMES.flatMap((task) =>
    store.catalog.examples
      .filter(({ scenario }) => taskOfScenario(scenario) === task)
      .map(({ name, label }) => ({ value: name, label, group: TASKS[task].label })),
  );
  const written = JSON.stringify(store.scenario);
  const shown = store.catalog.examples.find(({ scenario }) => JSON.stringify(scenario) === written);
  const open = ({ detail }: CustomEvent<string>): void => {
    const example = store.catalog.examples.find(({ name }) => name === detail);
    if (example) store.replace(example.scenario);
  };
  return html`<ss-choice compact label="Example" other="Your scenario" .options=${options}
    .value=${live(shown?.name)} @change=${open}></ss-choice>`;
}

/** The examples, and the button that opens the form. A running job has no use for an example. */
export function scenarioActions(store: Store, edit: unknown): TemplateResult {
  return html`<div class="actions scenario">${taskOf(store) === 'watch' ? nothing : examples(store)}${edit}</div>`;
}

/** The name, the buttons that share the scenario, and a door for each kind of visitor. */
export function masthead(store: Store, sharing: unknown): TemplateResult {
  const open = taskOf(store);
  const door = (task: Task): TemplateResult =>
    html`<div><button aria-current=${task === open ? 'page' : nothing} aria-describedby=${task}
      @click=${() => openTask(store, task)}>${TASKS[task].label}</button>
      <small id=${task}>${TASKS[task].question}</small></div>`;
  return html`<header>
    ${store.ownsPage ? html`<h1>${mark}Shardshift</h1>` : nothing}
    <div class="actions sharing">${sharing}</div>
    <div class="doors" role="group" aria-label="What you came for">${TASK_NAMES.map(door)}</div>
  </header>`;
}

export const mastheadStyles = css`
  header { display: flex; flex-wrap: wrap; gap: 4px 8px; align-items: center;
    justify-content: space-between; margin-bottom: 16px; padding-top: 12px; }
  h1 { display: flex; gap: 9px; align-items: center; margin: 0 auto 0 0;
    font: 700 22px/1.3 var(--ss-serif); letter-spacing: -0.01em; }
  .actions { display: flex; gap: 8px; align-items: center; }
  .actions ss-choice { flex: 1 1 auto; width: 230px; }
  .actions button { flex: none; }
  .doors { display: flex; flex: 1 1 100%; border-bottom: 1px solid var(--ss-rule); }
  .doors > div { position: relative; flex: 1 1 0; margin-bottom: -1px; padding: 4px 12px 8px 0;
    border-bottom: 2px solid transparent; }
  .doors > :has([aria-current]) { border-color: var(--ss-ink); }
  .doors button { display: block; min-height: 24px; padding: 0; border: 0; color: var(--ss-accent);
    font-weight: 600; text-align: left; }
  /* The question under a door's name can be pressed too. */
  .doors button::after { position: absolute; inset: 0; content: ''; }
  .doors button:hover { text-decoration: underline; text-underline-offset: 3px; }
  .doors [aria-current] { color: var(--ss-ink); }
  .doors small { color: var(--ss-muted); font-size: 13px; }
  @container (width < 700px) {
    header { margin-bottom: 12px; padding-top: 8px; }
    .doors { justify-content: space-between; column-gap: 8px; font-size: 13.5px; }
    .doors > div { flex: 0 1 auto; padding: 7px 0; }
    .doors small { display: none; }
  }
`;
