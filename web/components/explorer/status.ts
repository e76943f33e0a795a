import { html, nothing, type TemplateResult } from 'lit';
import { problemWords } from '../fields/problem-words.ts';
import { planningLine } from '../frame/frame-parts.ts';
import type { Store } from '../state/store.ts';
import { undoOnPage } from './tasks.ts';

function link(label: string, act: () => void): TemplateResult {
  return html`<button class="link" @click=${act}>${label}</button>`;
}

function message(store: Store): unknown {
  const { problem, answer, history } = store;
  if (answer.slow || answer.cancelled) {
    const undoes = answer.cancelled && history.peek(-1);
    return html`<div class="working">${planningLine(store)}
      ${undoes ? link('Undo the edit', () => store.undo()) : nothing}</div>`;
  }
  const { current } = history;
  if (problem?.field) {
    return html`<p>${problemWords(store, problem)}<br>The page shows the last good answer.
      ${link('Undo', () => store.undoProblem())}</p>`;
  }
  if (current?.notice) {
    const dismiss = (): void => {
      current.notice = undefined;
      store.setView({});
    };
    return html`<p class="told" role="status">${current.notice}
      ${link('Undo the edit', () => store.undo())} · ${link('Dismiss', dismiss)}</p>`;
  }
  return nothing;
}

/** Says when the page shows an older answer than the scenario asks for, or an edit did more. */
export function status(store: Store): TemplateResult {
  return html`<div class="status">${message(store)}</div>`;
}

/** Where the engine refuses an edit, the status line has the Undo, for that edit alone. */
export function undoButtons(store: Store): TemplateResult {
  const { history, problem } = store;
  return html`<span class="undo">
    <button class="link" ?hidden=${Boolean(problem?.field)} ?disabled=${!history.peek(-1)} @click=${() => undoOnPage(store)}>Undo</button>
    <button class="link" ?disabled=${!history.peek(1)} @click=${() => undoOnPage(store, -1)}>Redo</button></span>`;
}
