import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { openTabs } from '../../charts/scenes/seen.ts';
import { land } from '../explorer/landing.ts';
import '../fields/choice-field.ts';
import { masthead, mastheadStyles, scenarioActions } from '../explorer/masthead.ts';
import { phaseChoice } from '../fields/controls.ts';
import '../explorer/question.ts';
import { firstScreen } from '../explorer/first-screen.ts';
import type { QuestionSection } from '../explorer/question.ts';
import { type Question, questionsFor } from '../explorer/questions.ts';
import { status, undoButtons } from '../explorer/status.ts';
import { explorerStyles } from '../explorer/styles.ts';
import { taskOf } from '../explorer/tasks.ts';
import { isTyping } from '../import/typing.ts';
import { mount } from '../mount.ts';
import { sharingButtons } from '../share/buttons.ts';
import { isOfflineCopy } from '../share/site-address.ts';
import type { Change } from '../state/store.ts';
import { View } from '../view.ts';

const FIRST_SCREEN = ['filling', 'verdict', 'beside', 'throughput', 'morph', 'ladder', 'watch'];

/** The whole page: the answer first, and then the reader's questions in turn. */
export default class ExplorerView extends View {
  static override styles = [View.styles, mastheadStyles, explorerStyles];

  private editing = false;
  /** Something has been dropped or pasted, so even a learner is shown the box that takes it. */
  private offered = false;
  /** Names the first screen that was last drawn. */
  private screen = '';
  private linkArrives = false;
  private opener: HTMLElement | undefined;
  private reading: Element | undefined;
  private readonly readingLine = new IntersectionObserver(
    (entries) => {
      this.reading = entries.findLast((entry) => entry.isIntersecting)?.target ?? this.reading;
      this.requestUpdate();
    },
    { rootMargin: '-30% 0px -69%' },
  );

  private get sections(): QuestionSection[] {
    return [...this.renderRoot.querySelectorAll<QuestionSection>('ss-question')];
  }

  protected override follow(change: Change): void {
    if (change.kind !== 'settled') this.requestUpdate();
    if (change.kind !== 'answer' || !this.linkArrives) return;
    this.linkArrives = false;
    void this.updateComplete.then(() => this.land());
  }

  protected override updated(): void {
    for (const section of this.sections) this.readingLine.observe(section);
    // The other views redraw only with the answer.
    if (this.store.pending) return;
    const screen = `${taskOf(this.store)} ${Boolean(this.store.view.log)}`;
    if (this.screen && screen !== this.screen) requestAnimationFrame(() => this.recoverFocus());
    this.screen = screen;
  }

  /** A button that leads to another first screen goes with the old one, and the focus with it. */
  private recoverFocus(): void {
    if (!this.store.ownsPage || document.activeElement !== document.body) return;
    this.renderRoot
      .querySelector<HTMLElement>('.doors [aria-current]')
      ?.focus({ preventScroll: true });
  }

  protected override firstUpdated(): void {
    if (!this.store.ownsPage) return;
    const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (arrival?.type === 'navigate') this.land();
    // A link that is pasted over this one loads no page, and unlike Back it brings no state.
    addEventListener('popstate', ({ state }) => {
      this.linkArrives = state === null;
    });
    const offer = (): void => {
      this.offered = true;
      this.requestUpdate();
    };
    addEventListener('drop', offer);
    addEventListener('paste', (event) => isTyping(event) || offer());
  }

  /** A link that names a view or a step of the tour opens at it. */
  private land(): void {
    const { chart, step } = this.store.view;
    if (!chart && !step) return;
    const place = (): Element | null | undefined =>
      this.sections.map((section) => section.placeOf(String(chart))).find(Boolean) ??
      this.renderRoot.querySelector(
        FIRST_SCREEN.includes(String(chart))
          ? `ss-${chart}-view, ss-mount[name="${chart}"]`
          : '.tour',
      );
    land(this, place);
  }

  private async edit(editing: boolean, opener = this.opener): Promise<void> {
    this.editing = editing;
    this.opener = opener;
    this.requestUpdate();
    await this.updateComplete;
    // An edit may have led to another task's first screen, which has a button of its own.
    const back = opener?.isConnected
      ? opener
      : this.renderRoot.querySelector<HTMLElement>('.scenario > button');
    (editing ? this.renderRoot.querySelector<HTMLElement>('aside h2') : back)?.focus({
      preventScroll: true,
    });
  }

  private editButton(label: string, style = ''): TemplateResult {
    return html`<button class=${style} aria-expanded=${this.editing}
      @click=${({ currentTarget }: Event) => this.edit(!this.editing, currentTarget as HTMLElement)}>${label}</button>`;
  }

  private editor(): TemplateResult {
    return html`<aside aria-labelledby="editor-title"
      @keydown=${({ key }: KeyboardEvent) => key === 'Escape' && this.edit(false)}>
      <div class="row"><h2 id="editor-title" tabindex="-1">The scenario</h2>${undoButtons(this.store)}
        <button @click=${() => this.edit(false)}>Done</button></div>
      ${mount('editor', this.store)}
    </aside>`;
  }

  private toFiles(): void {
    const box = this.renderRoot.querySelector<HTMLElement>('.files');
    box?.scrollIntoView({ block: 'center' });
    box?.focus({ preventScroll: true });
  }

  private async startTour(): Promise<void> {
    const { view } = this.store;
    // The tour is now where a link lands, and the tabs stay as they are.
    const tabs = openTabs(view);
    this.store.setView({
      step: view.step ?? 1,
      chart: undefined,
      tabs: tabs.length > 0 ? tabs : undefined,
    });
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>('.tour')?.focus({ preventScroll: true });
    this.renderRoot.querySelector('.tour')?.scrollIntoView();
  }

  private tour(): unknown {
    const { store } = this;
    if (store.view.step) {
      return html`<section class="tour" tabindex="-1" aria-label="The tour">${mount('story', store)}</section>`;
    }
    if (taskOf(store) !== 'learn') return nothing;
    return html`<div class="next">
      <h2>Step by step</h2>
      <p class="prose">A few short steps build the idea from nothing. Each is a live figure that you can
        disturb.</p>
      <div class="row"><button @click=${this.startTour}>Take the tour</button>
        <a href="article.html" ?hidden=${!store.ownsPage || isOfflineCopy()}>Or read it as an article</a></div>
    </div>`;
  }

  private opening(): TemplateResult {
    const { store } = this;
    const { above, files } = firstScreen(store, {
      scenario: scenarioActions(store, this.editButton('Edit the scenario')),
      toFiles: (words) => html`<button class="link" @click=${this.toFiles}>${words}</button>`,
      toTour: html`<button class="link" @click=${this.startTour}>Start with the tour →</button>`,
    });
    return html`${above}
      <section class="next files" tabindex="-1" aria-labelledby="files" ?hidden=${!files.shown && !this.offered}>
        <h2 id="files">${files.title}</h2>
        <ss-mount name="import" .store=${store} .eager=${true}></ss-mount>
      </section>`;
  }

  private bar(questions: Question[]): TemplateResult {
    const { sections } = this;
    return html`<nav aria-label="Questions" ?hidden=${questions.length === 0}>
      <div class="links">${questions.map(
        (
          { short },
          index,
        ) => html`<button class="link" aria-current=${Boolean(this.reading) && sections[index] === this.reading}
          @click=${() => this.sections[index]?.reveal()}>${short}</button>`,
      )}</div>
      <div class="tools">${this.report.plan.phases.length > 1 ? phaseChoice(this.store, true) : nothing} ${this.editButton('Edit')}</div>
    </nav>`;
  }

  protected draw(): TemplateResult {
    const { store } = this;
    const questions = questionsFor(store);
    return html`<div class=${this.editing ? 'editing' : ''}>
      <div class="article">
        ${masthead(store, sharingButtons(store))} ${this.opening()} ${this.tour()} ${this.bar(questions)}
        ${repeat(
          questions,
          ({ short }) => short,
          (question) => html`<ss-question .store=${store} .question=${question}></ss-question>`,
        )}
        <footer>
          <span>Engine ${store.catalog.engine_version}. Every figure is computed in your browser.</span>
        </footer>
      </div>
      ${this.editing ? this.editor() : nothing} ${status(store)}
    </div>`;
  }
}
